package plot

import (
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"errors"
	"flag"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/querist-al/querist/al/report"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// drawing is a chart's HTML taken apart as a browser would.
type drawing struct {
	live
	html, svg string
	texts     []string // in the still picture
}

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

var chartParts = regexp.MustCompile(`(?s)base64,([^"]*)"><script>.*?currentScript\?\.parentNode,(.*?)\)</script>`)

func draw(t fataler, value any) drawing {
	t.Helper()
	page, err := HTML(value)
	if err != nil {
		t.Fatalf("HTML: %v", err)
	}
	parts := chartParts.FindStringSubmatch(page)
	svg, err := base64.StdEncoding.DecodeString(parts[1])
	d := drawing{html: page, svg: string(svg)}
	if err := errors.Join(err, json.Unmarshal([]byte(parts[2]), &d.live)); err != nil {
		t.Fatalf("the chart does not parse: %v", err)
	}
	for decoder := xml.NewDecoder(strings.NewReader(d.svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return d
		} else if err != nil {
			t.Fatalf("the still picture is not XML: %v", err)
		}
		if text, ok := token.(xml.CharData); ok {
			d.texts = append(d.texts, string(text))
		}
	}
}

// series returns the data of the series of a role, as JSON.
func (d drawing) series(role string) (data []string) {
	for _, part := range d.Parts {
		var s struct {
			ID   string
			Data json.RawMessage
		}
		if json.Unmarshal(part, &s) == nil && strings.Contains(s.ID, role) {
			data = append(data, string(s.Data))
		}
	}
	return data
}

func line(name string, y ...float64) report.Curve {
	x := make([]float64, len(y))
	for i := range x {
		x[i] = float64(i + 1)
	}
	return report.Line(name, x, y)
}

func lines(curves ...report.Curve) XY { return XY{Lines: curves} }

var unit = Range{0, 1}

func TestNamesStayText(t *testing.T) {
	const name = `</script><b x="1">&__f__`
	axis := report.Axis{Name: name}
	xy := XY{
		Title: name, Note: name, X: axis, Y: axis, Lines: []report.Curve{line(name, 1, 2)},
		Points:  []Points{{Name: name + "\x00", X: []float64{0.5}, Y: []float64{0.5}, Labels: []string{name}}},
		Surface: &Surface{X: unit, Y: unit, Classes: []string{name, "b"}, Proba: mat.NewDense(1, 2, []float64{1, 0})},
	}
	bars := Bars{Title: name, Value: name, Category: name, Categories: []string{name}, Groups: []BarGroup{{name, []report.Interval{{}}}}}
	own := charts.NewPie().AddSeries(name, []opts.PieData{{Name: name, Value: 1}})
	own.Title.Title = name
	for _, value := range []any{
		xy, bars, own,
		report.Bars{Title: name, Axis: axis, Names: []string{name}, Values: []report.Interval{{}}},
		report.Confusion{Title: name, Truth: []string{name}, Predicted: []string{name}, Cells: [][]report.Cell{{{Count: 1}}}},
		Timeline{Title: name, Name: name, Frames: []Frame{{name, xy}, {name, xy}}},
		report.Report{Title: name, Blocks: []report.Block{
			report.Text(name), report.Table{Caption: name, Header: []string{name}, Rows: [][]string{{name}}}, report.Curves{Title: name},
		}},
	} {
		d := draw(t, value)
		if strings.Contains(d.html+d.svg, "<b ") || strings.Count(d.html, "</script>") != 1 {
			t.Errorf("%T: a name became markup", value)
		}
		if !slices.Contains(d.texts, name) {
			t.Errorf("%T: the still picture has %q, and not the name", value, d.texts)
		}
	}
}

func TestAnyNumbersDraw(t *testing.T) {
	number := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-2, 2),
		rapid.SampledFrom([]float64{0, 1, 1 + 1e-15, math.NaN(), math.Inf(1), math.Inf(-1), 5e-324, 2e-300, 9e299, -9e299}))
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 4).Draw(t, "n")
		numbers := func(n int) []float64 { return rapid.SliceOfN(number, n, n).Draw(t, "numbers") }
		span := func() Range { return Range{number.Draw(t, "min"), number.Draw(t, "max")} }
		flip := func() bool { return rapid.Bool().Draw(t, "flag") }
		c := report.Curve{X: numbers(n)}
		for range n {
			v := numbers(3)
			c.Y = append(c.Y, report.Interval{Mean: v[0], Low: v[1], High: v[2]})
		}
		xy := XY{
			X: report.Axis{Log: flip()}, Y: report.Axis{Log: flip()}, YRange: span(),
			Lines: []report.Curve{c}, XRules: []Rule{{At: number.Draw(t, "rule")}},
			Points: []Points{{X: numbers(n), Y: numbers(n), Sizes: numbers(n)}},
		}
		surface := &Surface{X: unit, Y: unit, Values: numbers(4), Log: flip(), Diverging: flip(), Limits: span()}
		matrix := report.Confusion{Truth: []string{""}, Predicted: make([]string, n), Cells: [][]report.Cell{nil}}
		for _, share := range c.Y {
			matrix.Cells[0] = append(matrix.Cells[0], report.Cell{Count: rapid.Float64Range(0, 1e15).Draw(t, "count"), Share: share})
		}
		d := draw(t, Row(xy, XY{Surface: surface}, figureOf(matrix), Bars{Categories: make([]string, n), Groups: []BarGroup{{Values: c.Y}}}))
		if bad := regexp.MustCompile(`[ "M]-?NaN|[+-]Inf`).FindString(d.svg); bad != "" {
			t.Fatalf("the still picture holds %q", bad)
		}
	})
}

func TestMissingValuesBreakLineAndBand(t *testing.T) {
	c := line("a", 1, 2, math.NaN(), 4, 5)
	for i := range c.Y {
		c.Y[i].Low, c.Y[i].High = c.Y[i].Mean-1, c.Y[i].Mean+1
	}
	d := draw(t, lines(c))
	if got, want := d.series("line"), []string{"[[1,1],[2,2],[4,null],[4,4],[5,5]]"}; !slices.Equal(got, want) {
		t.Errorf("line = %s, want %s", got, want)
	}
	if got, want := d.series("band"), []string{"[[1,2],[2,3],[2,1],[1,0]]", "[[4,5],[5,6],[5,4],[4,3]]"}; !slices.Equal(got, want) {
		t.Errorf("bands = %s, want %s", got, want)
	}
}

func TestAnAxisOfSharesRunsFrom0To1(t *testing.T) {
	d := draw(t, XY{Y: report.Axis{Share: true}, Lines: []report.Curve{line("a", 0.04, 0.05)}})
	if axes := string(d.Parts[0]); !strings.Contains(axes, `"min":0,"max":1`) {
		t.Errorf("axes = %s", axes)
	}
}

func TestNaNInAUsersChartIsNotDrawn(t *testing.T) {
	own := charts.NewLine().AddSeries("a", []opts.LineData{{Value: 1}, {Value: []float64{2, math.NaN()}}, {Value: math.Inf(1)}})
	if got, want := draw(t, own).series("")[1], `[{"value":1},{"value":[2,"-"]},{"value":"-"}]`; got != want {
		t.Errorf("data = %s, want %s", got, want)
	}
}

func TestFunctionsInAUsersChartAreDropped(t *testing.T) {
	own := charts.NewLine()
	own.Tooltip.Formatter = opts.FuncOpts(`function () { return "ran"; }`)
	if page := draw(t, own).html; strings.Contains(page, "__f__") || !strings.Contains(page, `"formatter":null`) {
		t.Error("the function reached the page")
	}
}

func TestAChangedChartKeepsItsChanges(t *testing.T) {
	chart, err := lines(line("a", 1, 2)).Chart()
	if err != nil {
		t.Fatal(err)
	}
	chart.AddSeries("mine", []opts.LineData{{Value: []int{1, 7}}})
	if d := draw(t, chart); len(d.series("line")) != 1 || !slices.Contains(d.series(""), `[{"value":[1,7]}]`) {
		t.Errorf("series = %s, want ours and the user's", d.series(""))
	}
}

func TestLargeDataGivesASmallChartWithItsSpike(t *testing.T) {
	y := make([]float64, 1_000_000)
	y[123_456] = 7
	c := line("a", y...)
	d := draw(t, XY{Lines: []report.Curve{c}, Points: []Points{{X: c.X, Y: y}}})
	if !strings.Contains(d.series("line")[0], "[123457,7]") || len(d.html) > 200_000 || len(d.Notes) != 1 {
		t.Errorf("%d bytes and notes %q; want the spike, a small page and a note on thinning", len(d.html), d.Notes)
	}
}

func TestFramesShareAxesAndStoreCommonSeriesOnce(t *testing.T) {
	common := line("common", 1, 2)
	timeline := Timeline{Name: "Step", Start: -1, Frames: []Frame{
		{"first", lines(common, line("moving", 0, 1))}, {"last", lines(common, line("moving", 0, 90))},
	}}
	d := draw(t, Row(timeline, lines(common)))
	first, last := d.Frames[0].Panels[0].Parts, d.Frames[1].Panels[0].Parts
	if first[0] != last[0] || first[1] != last[1] || first[2] == last[2] {
		t.Errorf("parts %v and %v: want the same axes and first series, and another second series", first, last)
	}
	if d.Start != 1 || !slices.Contains(d.texts, "Step: last.") {
		t.Errorf("start %d and texts %q, want the last frame", d.Start, d.texts)
	}
	if again := draw(t, Row(timeline, lines(common))); again.html != d.html {
		t.Error("the same figure gave other bytes")
	}
}

func TestNeighbouringCurvesShareALegend(t *testing.T) {
	c := report.Curves{Lines: []report.Curve{line("a", 1, 2)}}
	d := draw(t, report.Report{Blocks: []report.Block{c, c, report.Text("Then:"), c}})
	if charts := strings.Count(d.html, `class="querist-chart"`); charts != 2 || len(d.Frames[0].Panels) != 2 || len(d.Keys) != 1 {
		t.Errorf("%d charts, the first with %d panels and %d keys; want 2, 2 and 1", charts, len(d.Frames[0].Panels), len(d.Keys))
	}
}

func TestACrowdedLabelGivesWayToALowerOne(t *testing.T) {
	d := draw(t, XY{Points: []Points{
		{Name: "a", X: []float64{0, 100}, Y: []float64{0, 100}, Labels: []string{"q10", "q11"}},
		{Name: "b", X: []float64{0.1}, Y: []float64{0}, Labels: []string{"q9"}},
	}})
	if slices.Contains(d.texts, "q10") || !slices.Contains(d.texts, "q9") || !slices.Contains(d.texts, "q11") || !strings.Contains(d.html, "q10") {
		t.Errorf("texts = %q, want q9 and q11 written, and q10 in a tooltip", d.texts)
	}
}

func TestBadFiguresAreExplained(t *testing.T) {
	for want, value := range map[string]any{
		"1 X values but 0 Y":   lines(report.Curve{X: []float64{1}}),
		"as many Y values":     XY{Points: []Points{{X: []float64{1}}}},
		"set X and Y":          XY{Surface: &Surface{Values: []float64{1}}},
		"has 2 values":         XY{Surface: &Surface{X: unit, Y: unit, Values: []float64{1, 2}}},
		"2 classes but names":  XY{Surface: &Surface{X: unit, Y: unit, Proba: mat.NewDense(1, 2, nil)}},
		"linear axes":          XY{X: report.Axis{Log: true}, Surface: &Surface{}},
		"0 values for 1 categ": Bars{Categories: []string{"a"}, Groups: []BarGroup{{}}},
		"1 rows of 0 cells":    report.Confusion{Truth: []string{"a"}},
		"it has 61 classes":    report.Confusion{Predicted: make([]string, 61)},
		"0 values for 2 categ": report.Bars{Names: []string{"a", "b"}},
		"no figures":           Panels{},
		"is nil":               Row(nil),
		"has 0 frames":         Timeline{},
		"number of panels":     Timeline{Frames: []Frame{{Figure: XY{}}, {Figure: Row(XY{}, XY{})}}},
		"cannot draw a int":    3,
	} {
		if _, err := HTML(value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %q", err, want)
		}
	}
}

func TestSave(t *testing.T) {
	dir := t.TempDir()
	echarts := filepath.Join(dir, "echarts.js")
	t.Setenv("QUERIST_ECHARTS", echarts)
	saved := func(name, want string) {
		t.Helper()
		path := filepath.Join(dir, name)
		if err := Save(path, report.Curves{Title: "Saved"}); err != nil {
			t.Fatal(err)
		}
		if content, _ := os.ReadFile(path); !strings.Contains(string(content), want) {
			t.Errorf("%s lacks %q", name, want)
		}
	}
	saved("still.html", "ECharts was not found")
	if err := os.WriteFile(echarts, []byte("library"), 0o666); err != nil {
		t.Fatal(err)
	}
	saved("live.html", "<script>library</script>")
	saved("chart.svg", ">Saved</text>")

	if err := Save(echarts, XY{}); err == nil || !strings.Contains(err.Error(), ".html or .svg") {
		t.Errorf("saving over another kind of file: %v", err)
	}
}

func BenchmarkHTML(b *testing.B) {
	y := make([]float64, 100_000)
	for i := range y {
		y[i] = math.Sin(float64(i))
	}
	for name, f := range map[string]XY{
		"curves": lines(line("a", y[:50]...), line("b", y[50:100]...)),
		"long":   lines(line("a", y...)),
		"points": {Points: []Points{{X: y[1:], Y: y[:len(y)-1]}}},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := HTML(f); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestScatterOfOneColumnIsAnError(t *testing.T) {
	points := Scatter("rows", mat.NewDense(3, 1, nil), Dots)
	if _, err := HTML(XY{Points: []Points{points}}); err == nil || !strings.Contains(err.Error(), "Y values") {
		t.Errorf("error %v", err)
	}
}
