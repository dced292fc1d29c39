package plot

import (
	"fmt"
	"strings"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
)

// Chart returns the figure as a go-echarts chart, to change and then show or
// [Save]. Its own Render method does not escape names.
func (f XY) Chart() (*charts.Line, error) {
	c := charts.NewLine()
	return c, fill(&c.RectChart, f)
}

// Chart returns the figure as a go-echarts chart, as [XY.Chart] does.
func (f Bars) Chart() (*charts.Bar, error) {
	c := charts.NewBar()
	return c, fill(&c.RectChart, f)
}

// ownHeading is the height in pixels of ECharts' own title and legend.
const ownHeading = 56

// fill draws a figure of one panel on c, with ECharts' own title and legend in
// place of the page's.
func fill(c *charts.RectChart, f Figure) error {
	s, err := stage(f)
	if err != nil {
		return err
	}
	p := s.frames[0].panels[0]
	p.top += ownHeading
	p.draw(c, s)
	c.Initialization.Width, c.Initialization.Height = px(p.width)+"px", px(p.height+ownHeading)+"px"
	c.Title = opts.Title{Title: p.Title}
	c.Legend = opts.Legend{Show: opts.Bool(true), Type: "scroll", Top: "28"}
	return nil
}

func px(v float64) string { return fmt.Sprintf("%.0f", v) }

// draw sets the axes and series of c. A series' id names its role, by
// which chart.js gives it a tooltip.
func (p *panel) draw(c *charts.RectChart, s *scene) {
	c.Animation = opts.Bool(false)
	c.Legend = opts.Legend{Show: opts.Bool(false)}
	c.Tooltip = opts.Tooltip{Show: opts.Bool(true), Trigger: "item"}
	if len(p.Lines) > 0 && p.Surface == nil && len(p.Points) == 0 {
		c.Trigger = "axis"
	}
	c.GridList = []opts.Grid{{Left: px(p.left), Right: px(p.right), Top: px(p.top), Bottom: px(p.bottom)}}
	x, y := p.axis(p.x, p.xName, int(p.xNameOffset())), p.axis(p.y, p.yName, int(p.left)-lineHeight*len(p.yName)-3)
	c.XAxisList[0] = opts.XAxis{
		Type: x.Type, Name: x.Name, NameLocation: x.NameLocation, NameGap: x.NameGap,
		Min: x.Min, Max: x.Max, MinInterval: x.MinInterval, MaxInterval: x.MaxInterval,
		AxisLabel: x.AxisLabel, AxisLine: x.AxisLine, SplitLine: x.SplitLine,
	}
	c.YAxisList[0] = y
	add := func(role string, series charts.SingleSeries) {
		series.Id = fmt.Sprint("querist-", role, len(c.MultiSeries))
		c.MultiSeries = append(c.MultiSeries, series)
	}
	if p.categorical() {
		c.YAxisList[0] = opts.YAxis{
			Type: "category", Name: y.Name, NameLocation: y.NameLocation, NameGap: y.NameGap,
			Data: p.yLabels(), Inverse: opts.Bool(true), AxisLabel: &opts.AxisLabel{Interval: "0"}, AxisLine: y.AxisLine,
		}
	}
	if p.matrix != nil {
		c.XAxisList[0] = p.matrixAxis()
		add("cells", p.matrix.series())
	}
	if p.bars != nil {
		for _, g := range p.bars.Groups {
			add("bars", p.barSeries(g, s))
		}
	}
	if p.Surface != nil {
		add("surface", surfaceSeries(p.Surface, s))
	}
	strokes := p.strokes()
	for _, line := range strokes {
		for _, outline := range line.bands {
			add("band", bandSeries(line.name, outline, s.colour(line.name), p.bandOpacity()))
		}
	}
	for _, line := range strokes {
		if line.rule {
			add("rule", lineSeries(line, s.colour(line.name)))
		} else {
			add("line", lineSeries(line, s.colour(line.name)))
		}
	}
	for _, g := range p.swarms() {
		add("points", swarmSeries(g, s.colour(g.name)))
	}
}

func (p *panel) axis(s *scale, name []string, offset int) opts.YAxis {
	a := opts.YAxis{
		Type: "value", Name: strings.Join(name, "\n"), NameLocation: "middle", NameGap: offset,
		Min: s.Min, Max: s.Max, MinInterval: s.step, MaxInterval: s.step,
		AxisLine:  &opts.AxisLine{OnZero: opts.Bool(false)},
		SplitLine: &opts.SplitLine{Show: opts.Bool(p.Surface == nil)},
		// ECharts labels both ends, even where they are not round.
		AxisLabel: &opts.AxisLabel{
			ShowMinLabel: opts.Bool(len(s.ticks) > 0 && s.ticks[0] == s.Min),
			ShowMaxLabel: opts.Bool(len(s.ticks) > 0 && s.ticks[len(s.ticks)-1] == s.Max),
		},
	}
	if s.Log {
		a.Type = "log"
	}
	return a
}

// drawSurface stretches a picture over the rectangle that is the series' one
// item. It serves go-echarts' own pages; chart.js runs no code from options.
const drawSurface = `function (p, api) {
	const a = api.coord([api.value(0), api.value(3)]), b = api.coord([api.value(2), api.value(1)]);
	return {type: 'image', style: {image: '%s', x: a[0], y: a[1], width: b[0] - a[0], height: b[1] - a[1]}};
}`

func surfaceSeries(f *Surface, s *scene) charts.SingleSeries {
	shades := f.shades(s)
	picture := f.picture(shades)
	return charts.SingleSeries{
		Type:       "custom",
		RenderItem: opts.FuncOpts(fmt.Sprintf(drawSurface, picture)),
		Data: []any{map[string]any{
			"value": []float64{f.X.Min, f.Y.Min, f.X.Max, f.Y.Max}, "picture": picture, "shades": shades,
		}},
	}
}

// bandSeries fills an outline. ECharts fills from a line to the axis, and the
// parts under the way out and the way back cancel. Unlike the usual stacked
// pair of lines, this holds on log axes and across zero.
func bandSeries(name string, outline []point, colour string, opacity float64) charts.SingleSeries {
	return charts.SingleSeries{
		Name: name, Type: "line", Data: outline, Color: colour, Symbol: "none",
		LineStyle: &opts.LineStyle{Opacity: opts.Float(0)},
		AreaStyle: &opts.AreaStyle{Opacity: opts.Float(float32(opacity)), Origin: "start"},
	}
}

func lineSeries(line stroke, colour string) charts.SingleSeries {
	data := []any{}
	for i, run := range line.runs {
		if i > 0 {
			data = append(data, []any{run[0][0], nil})
		}
		for _, at := range run {
			data = append(data, at)
		}
	}
	style := &opts.LineStyle{Width: float32(line.width())}
	if line.dashed {
		style.Type = "dashed"
	}
	return charts.SingleSeries{
		Name: line.name, Type: "line", Data: data, Color: colour, LineStyle: style,
		Symbol: "circle", SymbolSize: 6, ShowSymbol: opts.Bool(line.knots),
	}
}

func (s stroke) width() float64 {
	if s.dashed {
		return 1.75
	}
	return 2
}

func swarmSeries(g swarm, colour string) charts.SingleSeries {
	data := make([]any, len(g.markers))
	for i, m := range g.markers {
		data[i] = m.at
		if m.size != g.size {
			data[i] = opts.ScatterData{Name: m.label, Value: m.at, SymbolSize: m.size}
		} else if m.label != "" {
			data[i] = opts.ScatterData{Name: m.label, Value: m.at}
		}
	}
	series := charts.SingleSeries{
		Name: g.name, Type: "scatter", Data: data, Color: colour, SymbolSize: g.size,
		ItemStyle: &opts.ItemStyle{Opacity: opts.Float(float32(g.opacity))},
	}
	if g.outlined {
		series.ItemStyle.BorderColor, series.ItemStyle.BorderWidth = "#fff", 1
	}
	if g.labelled {
		series.Label = &opts.Label{Show: opts.Bool(true), Formatter: "{b}", Color: inkOn(colour), FontSize: 9, FontWeight: "bold"}
	}
	return series
}

func (p *panel) barSeries(g BarGroup, s *scene) charts.SingleSeries {
	data := make([]opts.BarData, len(g.Values))
	whiskers := &opts.MarkLines{MarkLineStyle: opts.MarkLineStyle{
		Symbol: []string{"none", "none"}, Label: &opts.Label{Show: opts.Bool(false)},
		LineStyle: &opts.LineStyle{Type: "solid", Width: 1.5, Color: "#555"},
	}}
	for i, v := range g.Values {
		category := p.bars.Categories[i]
		data[i] = opts.BarData{Name: category, Value: "-", ItemStyle: &opts.ItemStyle{Color: s.barColour(g.Name, category)}}
		if p.x.holds(v.Mean) {
			data[i].Value = p.x.round(v.Mean)
		}
		if p.whiskered(v) {
			whiskers.Data = append(whiskers.Data, []map[string]point{
				{"coord": {p.x.round(v.Low), float64(i)}}, {"coord": {p.x.round(v.High), float64(i)}},
			})
		}
	}
	return charts.SingleSeries{
		Name: g.Name, Type: "bar", Data: data, Color: s.barColour(g.Name, ""),
		BarGap: "10%", BarCategoryGap: "35%", MarkLines: whiskers,
	}
}
