package plot

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// scene is a figure laid out: frames of panels, over one legend. The live chart
// and the still picture are both drawn from it.
type scene struct {
	frames  []frame
	start   int
	slider  string
	columns int

	width   float64 // in pixels
	keys    []key
	colours map[string]string
	ramps   []*ramp
	notes   []string
}

type frame struct {
	title, label string
	panels       []*panel
}

func single(p *panel) *scene { return &scene{frames: []frame{{panels: []*panel{p}}}} }

func arrange(f Figure) (*scene, error) {
	if f == nil {
		return nil, errors.New("a figure is nil: give every panel and frame something to draw")
	}
	return f.arrange()
}

func (f Panels) arrange() (*scene, error) {
	if len(f.Figures) == 0 {
		return nil, fmt.Errorf("the panels %q have no figures", f.Title)
	}
	out := &scene{columns: f.Columns, frames: make([]frame, 1)}
	parts := make([]*scene, len(f.Figures))
	for i, figure := range f.Figures {
		part, err := arrange(figure)
		if err != nil {
			return nil, err
		}
		if parts[i] = part; len(part.frames) > len(out.frames) {
			out.frames, out.start, out.slider = slices.Clone(part.frames), part.start, part.slider
		}
	}
	for t := range out.frames {
		now := frame{title: f.Title, label: out.frames[t].label}
		for _, part := range parts {
			now.panels = append(now.panels, part.frames[min(t, len(part.frames)-1)].panels...)
		}
		out.frames[t] = now
	}
	return out, nil
}

func (f Timeline) arrange() (*scene, error) {
	out := &scene{slider: f.Name, start: f.start()}
	if out.start < 0 || out.start >= len(f.Frames) {
		return nil, fmt.Errorf("the timeline %q has %d frames, so it cannot start at %d", f.Title, len(f.Frames), f.Start)
	}
	for _, step := range f.Frames {
		part, err := arrange(step.Figure)
		if err != nil {
			return nil, err
		}
		shown := part.frames[part.start]
		out.columns = part.columns
		out.frames = append(out.frames, frame{cmp.Or(f.Title, shown.title), step.Label, shown.panels})
	}
	// A panel takes in the values of the panels that replace it, so its axes hold still.
	first := out.frames[0].panels
	for _, now := range out.frames[1:] {
		if len(now.panels) != len(first) {
			return nil, fmt.Errorf("the frames of the timeline %q differ in their number of panels", f.Title)
		}
		for i, p := range now.panels {
			p.x, p.y = share(first[i].x, p.x), share(first[i].y, p.y)
		}
	}
	return out, nil
}

// share returns first, widened to hold other's values, if they are the same axis.
func share(first, other *scale) *scale {
	if first.Axis != other.Axis || first.fixed != other.fixed {
		return other
	}
	first.data.join(other.data)
	return first
}

// stage lays out a figure and settles its colours, scales and sizes.
func stage(f Figure) (*scene, error) {
	s, err := arrange(f)
	if err != nil {
		return nil, err
	}
	s.colours = map[string]string{}
	square := true
	for _, now := range s.frames {
		for _, p := range now.panels {
			p.enter(s)
			square = square && p.Surface != nil
		}
	}
	paint(s.keys)
	for _, k := range s.keys {
		s.colours[k.Name] = k.Colour
	}
	for _, r := range s.ramps {
		r.fit()
	}
	height := s.size(len(s.frames[0].panels), square)
	for _, now := range s.frames {
		for _, p := range now.panels {
			p.fit(s.width/float64(s.columns), height)
		}
	}
	return s, nil
}

// size sets the columns and the width for n panels, and returns a panel's height.
func (s *scene) size(n int, square bool) float64 {
	if s.columns <= 0 {
		s.columns = 3
		if n == 4 {
			s.columns = 2
		}
	}
	s.columns = min(s.columns, n, 5)
	switch matrix := s.frames[0].panels[0].matrix; {
	case n == 1 && matrix != nil:
		s.width = matrix.naturalWidth()
		return 0 // it has a height of its own
	case square:
		s.width = min(900, 180+340*float64(s.columns))
		return min(400, 0.9*s.width/float64(s.columns))
	case s.columns == 1:
		s.width = 680
		return 320
	}
	s.width = 900
	return 350 - 30*float64(s.columns)
}

// list puts a name in the legend, once.
func (s *scene) list(k key) {
	if _, listed := s.colours[k.Name]; k.Name != "" && !listed {
		s.colours[k.Name] = ""
		s.keys = append(s.keys, k)
	}
}

// note puts a remark under the legend, once.
func (s *scene) note(text string) {
	if !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

func (s *scene) colour(name string) string { return cmp.Or(s.colours[name], grey) }

// ramp returns the scale of a surface's values.
func (s *scene) ramp(of *Surface) *ramp {
	for _, r := range s.ramps {
		if r.Name == of.Name {
			return r
		}
	}
	r := &ramp{Name: of.Name, diverging: of.Diverging, values: scale{fixed: of.Limits}}
	r.values.Log = of.Log
	s.ramps = append(s.ramps, r)
	return r
}
