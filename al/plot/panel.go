package plot

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/querist-al/querist/al/report"
)

// panel is one pair of axes with what is on them: an XY's layers, bars, a
// confusion matrix or a user's own chart.
type panel struct {
	XY
	bars    *Bars
	matrix  *confusion
	foreign Chart
	x, y    *scale

	// In pixels: the panel without its title, and the margins of its plot.
	width, height            float64
	left, right, top, bottom float64
	xName, yName             []string // wrapped

	xLabels []string // of a matrix's columns
	slanted bool     // they are too long to be level
}

func (f XY) arrange() (*scene, error) {
	if err := f.check(); err != nil {
		return nil, fmt.Errorf("cannot draw %q: %w", f.Title, err)
	}
	p := &panel{XY: f, x: &scale{Axis: f.X, fixed: f.XRange}, y: &scale{Axis: f.Y, fixed: f.YRange}}
	if s := f.Surface; s != nil {
		p.x.fixed, p.y.fixed = cmp.Or(f.XRange, s.X), cmp.Or(f.YRange, s.Y)
	}
	for _, c := range f.Lines {
		for i, y := range c.Y {
			if p.holds(c.X[i], y.Mean) {
				p.x.add(c.X[i])
				p.y.add(y.Mean, y.High)
				if !f.Y.Log || y.Low > y.Mean/10 { // a low end near 0 would add decades
					p.y.add(y.Low)
				}
			}
		}
	}
	for _, g := range f.Points {
		p.x.add(g.X...)
		p.y.add(g.Y...)
	}
	for _, r := range f.XRules {
		p.x.add(r.At)
	}
	for _, r := range f.YRules {
		p.y.add(r.At)
	}
	return single(p), nil
}

func (f XY) check() error {
	for _, c := range f.Lines {
		if len(c.X) != len(c.Y) {
			return fmt.Errorf("the line %q has %d X values but %d Y values", c.Name, len(c.X), len(c.Y))
		}
	}
	for _, g := range f.Points {
		if n := len(g.X); len(g.Y) != n || g.Labels != nil && len(g.Labels) != n || g.Sizes != nil && len(g.Sizes) != n {
			return fmt.Errorf("the points %q have %d X values, and need as many Y values (and Labels and Sizes, if any)", g.Name, n)
		}
	}
	if f.Surface == nil {
		return nil
	}
	if f.X.Log || f.Y.Log {
		return errors.New("a surface needs linear axes: plot the logarithms themselves")
	}
	return f.Surface.check()
}

func (f Bars) arrange() (*scene, error) {
	p := &panel{XY: XY{Title: f.Title}, bars: &f, x: &scale{Axis: report.Axis{Name: f.Value}}, y: &scale{Axis: report.Axis{Name: f.Category}}}
	p.x.add(0)
	for _, g := range f.Groups {
		if len(g.Values) != len(f.Categories) {
			return nil, fmt.Errorf("cannot draw %q: the group %q has %d values for %d categories", f.Title, g.Name, len(g.Values), len(f.Categories))
		}
		for _, v := range g.Values {
			p.x.add(v.Mean, v.Low, v.High)
		}
	}
	return single(p), nil
}

func (p *panel) holds(x, y float64) bool { return p.x.holds(x) && p.y.holds(y) }

// enter adds the panel's names, scale and remarks to the scene's legend.
func (p *panel) enter(s *scene) {
	if f := p.Surface; f != nil && f.Proba == nil {
		s.ramp(f).values.add(f.Values...)
	} else if f != nil {
		for _, class := range f.Classes {
			s.list(key{Name: class, Glyph: "dot"})
		}
		s.note("Shading: the predicted class, fainter where the model is less sure.")
	}
	for _, c := range p.Lines {
		if dashed(c) {
			s.list(key{Name: c.Name, Glyph: "dash", of: c.Of})
		} else {
			s.list(key{Name: c.Name, Glyph: "line"})
		}
	}
	for _, r := range slices.Concat(p.XRules, p.YRules) {
		s.list(key{Name: r.Name, Glyph: "dash"})
	}
	for _, g := range p.Points {
		s.list(key{Name: g.Name, Glyph: "dot"})
		if len(g.X) > maxPoints {
			s.note("Groups of more than 5,000 points are thinned to that many.")
		}
	}
	if p.Note != "" {
		s.note(p.Note)
	}
	if p.bars != nil {
		for _, g := range p.bars.Groups {
			s.list(key{Name: g.Name, Glyph: "box"})
		}
	}
}

// fit chooses the ticks and the margins for a panel of about the given size.
func (p *panel) fit(width, height float64) {
	p.width, p.height, p.top = width, math.Round(height), 8
	if p.matrix != nil {
		p.fitMatrix()
		return
	}
	pad := 0.0
	if len(p.Points) > 0 {
		pad = 0.04
	}
	if p.bars != nil {
		p.x.fit(max(4, width/90), 0, true) // the categories take some of the width
	} else {
		p.x.fit(max(5, width/65), pad, false)
	}
	p.y.fit(height/38, pad, pad == 0)
	p.xName = wrap(p.x.Name, nameSize, width-80, 2)
	p.bottom = 28 + lineHeight*float64(len(p.xName))
	if p.bars != nil {
		p.height = p.top + p.bottom + max(90, float64(len(p.bars.Categories)*(14+14*len(p.bars.Groups))))
	}
	p.fitSides()
}

// fitSides makes room for the y axis's name and labels.
func (p *panel) fitSides() {
	p.yName = wrap(p.y.Name, nameSize, p.height-p.bottom, 2)
	p.left, p.right = math.Ceil(widest(p.yLabels()))+18+lineHeight*float64(len(p.yName)), 18
}

func (p *panel) yLabels() []string {
	if p.bars != nil {
		return abridge(p.bars.Categories, 0.45*p.width)
	} else if p.matrix != nil {
		return abridge(p.matrix.Truth, min(maxRowLabel, 0.35*p.width))
	}
	var labels []string
	for _, t := range p.y.ticks {
		labels = append(labels, tickLabel(t))
	}
	return labels
}

// categorical reports whether the y axis holds names, from the top down.
func (p *panel) categorical() bool { return p.bars != nil || p.matrix != nil }

// barColour returns the colour of a group's bar in a category.
func (s *scene) barColour(group, category string) string {
	return cmp.Or(s.colours[group], s.colours[category], blue)
}

func (p *panel) whiskered(v report.Interval) bool {
	return v.Low < v.High && p.x.holds(v.Low) && p.x.holds(v.High)
}

// point is a place on the axes, rounded for drawing.
type point [2]float64

func (p *panel) point(x, y float64) point { return point{p.x.round(x), p.y.round(y)} }

// xNameOffset returns the distance from the x axis down to its name.
func (p *panel) xNameOffset() float64 { return p.bottom - 4 - lineHeight*float64(len(p.xName)) }

// plotSize returns the size of the area inside the axes.
func (p *panel) plotSize() (w, h float64) {
	return p.width - p.left - p.right, p.height - p.top - p.bottom
}

// pixel returns the place of a point in the area inside the axes, to a tenth of a pixel.
func (p *panel) pixel(at point) (x, y float64) {
	w, h := p.plotSize()
	snap := func(v float64) float64 { return math.Round(10*max(-1e5, min(v, 1e5))) / 10 }
	return snap(w * p.x.at(at[0])), snap(h - h*p.y.at(at[1]))
}
