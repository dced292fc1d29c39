package plot

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strings"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
)

// Chart is any go-echarts chart.
type Chart interface {
	Validate()
	JSON() map[string]any
}

// ECharts returns a go-echarts chart as a figure, to save or to put in [Panels]
// or a [Timeline]. Its names stay text and its NaNs are not drawn. JavaScript
// functions in its options are not run, and its still picture is its title alone.
func ECharts(c Chart) Figure { return foreign{c} }

type foreign struct{ chart Chart }

func (f foreign) title() string {
	title, _ := f.chart.JSON()["title"].(opts.Title)
	return title.Title
}

func (f foreign) String() string { return strings.TrimSpace(f.title() + " (chart)") }

func (f foreign) arrange() (*scene, error) {
	return single(&panel{foreign: f.chart, x: &scale{}, y: &scale{}}), nil
}

// options returns a chart's options, and its series apart from them, as JSON.
// go-echarts' own renderer would neither escape names nor report a NaN.
func options(c Chart) (rest json.RawMessage, series []json.RawMessage, err error) {
	c.Validate()
	all := c.JSON()
	list, _ := all["series"].(charts.MultiSeries)
	delete(all, "series")
	for _, s := range list {
		text, err := json.Marshal(s)
		if err != nil {
			s.Data = finite(reflect.ValueOf(s.Data))
			text, err = json.Marshal(s)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("cannot draw the series %q: %w", s.Name, err)
		}
		series = append(series, withoutCode(text))
	}
	if rest, err = json.Marshal(all); err != nil {
		return nil, nil, fmt.Errorf("cannot draw the chart: %w", err)
	}
	return withoutCode(rest), series, nil
}

// code matches an option that go-echarts has marked as a JavaScript function.
var code = regexp.MustCompile(`("(?:formatter|valueFormatter|renderItem|position|color|symbolSize)":)"__f__(?:[^"\\]|\\.)*"`)

// withoutCode blanks such options, which ECharts would otherwise show as text.
func withoutCode(options []byte) []byte { return code.ReplaceAll(options, []byte("${1}null")) }

// finite returns a copy of series data with ECharts' mark for a missing value, "-", in
// place of each NaN and infinity.
func finite(v reflect.Value) any {
	switch v.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.Interface:
		return finite(v.Elem())
	case reflect.Float32, reflect.Float64:
		if math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) {
			return "-"
		}
	case reflect.Slice, reflect.Array:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = finite(v.Index(i))
		}
		return items
	case reflect.Struct: // one of go-echarts' items, such as opts.LineData
		item := reflect.New(v.Type()).Elem()
		item.Set(v)
		if value := item.FieldByName("Value"); value.Kind() == reflect.Interface && !value.IsNil() {
			value.Set(reflect.ValueOf(finite(value)))
		}
		return item.Interface()
	}
	return v.Interface()
}
