package plot

import (
	"cmp"
	_ "embed" // for chart.js
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"html"
	"strings"

	"github.com/go-echarts/go-echarts/v2/charts"

	"github.com/querist-al/querist/al/internal/markup"
)

// chartJS is a function that replaces a still picture with live charts.
//
//go:embed chart.js
var chartJS string

// live is what chart.js needs to draw a scene.
type live struct {
	Font    string            `json:"font"`
	Width   float64           `json:"width"`
	Columns int               `json:"columns"`
	Slider  string            `json:"slider"`
	Start   int               `json:"start"`
	Keys    []key             `json:"keys,omitempty"`
	Ramps   []*ramp           `json:"ramps,omitempty"`
	Notes   []string          `json:"notes,omitempty"`
	Frames  []liveFrame       `json:"frames"`
	Parts   []json.RawMessage `json:"parts"` // options and series, each stored once

	stored map[string]int
}

type liveFrame struct {
	Title  string      `json:"title,omitempty"`
	Label  string      `json:"label,omitempty"`
	Panels []livePanel `json:"panels"`
}

type livePanel struct {
	Title    string               `json:"title,omitempty"`
	Height   float64              `json:"height"`
	Parts    []int                `json:"parts"` // the options, then the series
	LogTicks map[string][]float64 `json:"logTicks,omitempty"`

	// A matrix's classes in full, for its tooltips.
	Truth     []string `json:"truth,omitempty"`
	Predicted []string `json:"predicted,omitempty"`
}

func (l *live) store(part json.RawMessage) int {
	i, ok := l.stored[string(part)]
	if !ok {
		i = len(l.Parts)
		l.stored[string(part)], l.Parts = i, append(l.Parts, part)
	}
	return i
}

func (l *live) panel(p *panel, s *scene) (livePanel, error) {
	out, chart := livePanel{Title: p.Title, Height: p.height}, p.foreign
	if chart == nil {
		c := charts.NewLine()
		if p.matrix != nil {
			c.SetXAxis(p.xLabels)
			out.Truth, out.Predicted = p.matrix.Truth, p.matrix.Predicted
		}
		p.draw(&c.RectChart, s)
		chart, out.LogTicks = c, map[string][]float64{}
		for name, axis := range map[string]*scale{"xAxis": p.x, "yAxis": p.y} {
			if axis.Log {
				out.LogTicks[name] = append([]float64{}, axis.ticks...)
			}
		}
	} else {
		out.Height += ownHeading
	}
	rest, series, err := options(chart)
	out.Parts = append(out.Parts, l.store(rest))
	for _, part := range series {
		out.Parts = append(out.Parts, l.store(part))
	}
	return out, err
}

// figureHTML returns an element that holds the still picture, and a script that
// replaces it. Its mark is a checksum, so it is the same on every run.
func figureHTML(f Figure) (string, error) {
	s, err := stage(f)
	if err != nil {
		return "", err
	}
	l := live{
		Font: font, Width: s.width, Columns: s.columns, Slider: s.slider, Start: s.start,
		Keys: s.keys, Ramps: s.ramps, Notes: s.notes, stored: map[string]int{},
	}
	for _, now := range s.frames {
		out := liveFrame{Title: now.title, Label: now.label, Panels: make([]livePanel, len(now.panels))}
		for i, p := range now.panels {
			if out.Panels[i], err = l.panel(p, s); err != nil {
				return "", err
			}
		}
		l.Frames = append(l.Frames, out)
	}
	spec, err := json.Marshal(l) // which escapes <, so no name can end the script
	if err != nil {
		return "", fmt.Errorf("cannot draw the chart: %w", err)
	}
	return fmt.Sprintf(`<div class="querist-chart" data-chart="%x">%s<script>(%s)("%[1]x",document.currentScript?.parentNode,%[4]s)</script></div>`,
		crc32.ChecksumIEEE(spec), s.image(), markup.Compact(chartJS), spec), nil
}

// Still returns a figure as HTML that holds only its still picture.
func Still(f Figure) (string, error) {
	s, err := stage(f)
	if err != nil {
		return "", err
	}
	return s.image(), nil
}

// image returns the still picture as HTML, in parts if it has several panels.
func (s *scene) image() string {
	img := func(alt, style, picture string) string {
		if picture == "" {
			return ""
		}
		return fmt.Sprintf(`<img alt="%s" style="max-width:100%%%s" src="data:image/svg+xml;base64,%s">`,
			html.EscapeString(alt), style, base64.StdEncoding.EncodeToString([]byte(picture)))
	}
	now := s.frames[s.start]
	if len(now.panels) == 1 {
		return img(cmp.Or(now.title, now.panels[0].Title, "Chart"), "", s.still())
	}
	const alone, inRow = ";display:block;margin:0", ";vertical-align:top;margin:0"
	title, panels, legend := s.stillParts()
	parts := []string{img(now.title, alone, title)}
	for i, p := range now.panels {
		parts = append(parts, img(cmp.Or(p.Title, "Chart"), inRow, panels[i]))
	}
	return strings.Join(parts, "") + img("Legend", alone, legend)
}
