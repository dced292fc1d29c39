package plot

import (
	"cmp"
	"slices"

	"github.com/querist-al/querist/al/report"
)

// maxKnots bounds the points on a line, at about one for each pixel.
const maxKnots = 600

// stroke is a line ready to draw: unbroken runs of points, and outlines of its band.
type stroke struct {
	name         string
	runs, bands  [][]point
	dashed, rule bool
	knots        bool // few enough points to mark each
}

func dashed(c report.Curve) bool { return c.Reference || c.Of != "" }

func (p *panel) strokes() []stroke {
	var out []stroke
	rule := func(name string, from, to point) {
		out = append(out, stroke{name: name, runs: [][]point{{from, to}}, dashed: true, rule: true})
	}
	for _, r := range p.XRules {
		if p.x.holds(r.At) {
			rule(r.Name, point{r.At, p.y.Min}, point{r.At, p.y.Max})
		}
	}
	for _, r := range p.YRules {
		if p.y.holds(r.At) {
			rule(r.Name, point{p.x.Min, r.At}, point{p.x.Max, r.At})
		}
	}
	for _, c := range p.Lines {
		s := stroke{name: c.Name, dashed: dashed(c), knots: len(c.X) == 1 || len(c.X) <= 12 && !dashed(c)}
		for _, run := range split(knots(c), func(i int) bool { return p.holds(c.X[i], c.Y[i].Mean) }) {
			line := make([]point, len(run))
			for j, i := range run {
				line[j] = p.point(c.X[i], c.Y[i].Mean)
			}
			s.runs = append(s.runs, line)
			s.bands = append(s.bands, p.bands(c, run)...)
		}
		out = append(out, s)
	}
	return out
}

// bands returns outlines that run out along the high ends of the curve's
// intervals and back along the low ends.
func (p *panel) bands(c report.Curve, run []int) (outlines [][]point) {
	for _, part := range split(run, func(i int) bool { return drawable(c.Y[i].Low, false) && p.y.holds(c.Y[i].High) }) {
		if !slices.ContainsFunc(part, func(i int) bool { return c.Y[i].Low < c.Y[i].High }) {
			continue
		}
		outline := make([]point, 2*len(part))
		for j, i := range part {
			low := c.Y[i].Low
			if !p.y.holds(low) {
				low = p.y.Min / 10
			}
			outline[j], outline[len(outline)-1-j] = p.point(c.X[i], c.Y[i].High), p.point(c.X[i], low)
		}
		if len(c.X) == 1 && !p.x.Log { // a lone point's band needs a width to be seen
			half, high, low := (p.x.Max-p.x.Min)/100, outline[0], outline[1]
			outline = []point{{high[0] - half, high[1]}, high, {high[0] + half, high[1]}, {low[0] + half, low[1]}, low, {low[0] - half, low[1]}}
		}
		outlines = append(outlines, outline)
	}
	return outlines
}

// bandOpacity falls as bands pile up, so that the lines stay clear.
func (p *panel) bandOpacity() float64 {
	return significant(min(0.18, 0.6/float64(max(1, len(p.Lines)))), 2)
}

// split returns the unbroken runs of indices that keep accepts.
func split(indices []int, keep func(int) bool) (runs [][]int) {
	start := 0
	for end := 0; end <= len(indices); end++ {
		if end == len(indices) || !keep(indices[end]) {
			if end > start {
				runs = append(runs, indices[start:end])
			}
			start = end + 1
		}
	}
	return runs
}

// knots returns the points of a curve to draw. A long one keeps its ends and the
// lowest and highest point of each stretch, so that no spike is lost.
func knots(c report.Curve) []int {
	n := len(c.X)
	if n <= maxKnots {
		return spread(n, n)
	}
	const stretches = maxKnots / 2
	kept := []int{0}
	for s := range stretches {
		low, high := s*n/stretches, s*n/stretches
		for i := low; i < (s+1)*n/stretches; i++ {
			if cmp.Less(c.Y[i].Mean, c.Y[low].Mean) {
				low = i
			}
			if cmp.Less(c.Y[high].Mean, c.Y[i].Mean) {
				high = i
			}
		}
		kept = append(kept, min(low, high), max(low, high))
	}
	return slices.Compact(append(kept, n-1))
}

// spread returns at most limit evenly spaced indices below n.
func spread(n, limit int) []int {
	indices := make([]int, min(n, limit))
	for i := range indices {
		indices[i] = i * n / len(indices)
	}
	return indices
}
