package plot

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/pca"
	"github.com/querist-al/querist/al/learner"
)

const (
	maxMapRows = 1500 // in the background of a map
	maxFrames  = 30   // in a replay
)

// Map draws a table's rows over a model's class probabilities or predicted numbers,
// with the queried rows numbered in order. The model may be nil, for the rows alone. Of more than
// 1,500 rows, a fixed sample is drawn.
//
// A table of more than two columns is drawn on the first two principal axes of
// its standardised columns. The shading is then the model on that plane, so a row
// far from the plane may be predicted otherwise than the shading under it.
func Map(src data.Source, model learner.Model, queried []int) (XY, error) {
	if src == nil {
		return XY{}, errors.New("a map needs a table, such as data.Wine()")
	}
	table, err := src.Load()
	if err != nil {
		return XY{}, err
	}
	view, err := newPlane(table)
	if err != nil {
		return XY{}, err
	}
	return view.draw(table.Name(), model, queried)
}

// Queries draws the [Map] of each run after its last label, side by side.
func Queries(runs ...*al.Run) (Panels, error) {
	t, err := replay(runs, 1)
	if err != nil {
		return Panels{}, err
	}
	return t.Frames[0].Figure.(Panels), nil
}

// Replay draws the [Map] of each run side by side, on a slider that steps
// through the queries: one by one up to 30, and beyond that in growing strides.
func Replay(runs ...*al.Run) (Timeline, error) { return replay(runs, maxFrames) }

func replay(runs []*al.Run, frames int) (Timeline, error) {
	if len(runs) == 0 || slices.Contains(runs, nil) {
		return Timeline{}, errors.New("there is no run to draw: make one with al.Trace")
	}
	longest := 0
	views := make([]*plane, len(runs))
	for i, run := range runs {
		var err error
		if views[i], err = newPlane(run.Table); err != nil {
			return Timeline{}, err
		}
		longest = max(longest, len(run.Rows))
	}
	t := Timeline{Name: "Labels", Start: -1}
	frames = max(1, min(frames, longest))
	for step := 1; step <= frames; step++ {
		labels := step + (longest-frames)*step*step/(frames*frames)
		var row Panels
		for i, run := range runs {
			n := min(labels, len(run.Rows))
			model, err := run.Model(n)
			if err != nil {
				return Timeline{}, err
			}
			figure, err := views[i].draw(run.Name, model, run.Rows[:n])
			if err != nil {
				return Timeline{}, err
			}
			row.Figures = append(row.Figures, figure)
		}
		t.Frames = append(t.Frames, Frame{Label: strconv.Itoa(labels), Figure: row})
	}
	return t, nil
}

// plane is a flat view of a table.
type plane struct {
	table *data.Table
	axes  *pca.Projection // nil where the table has one column or two
	flat  bool            // the rows vary along one line, so y is the row number
	base  XY              // the axes and the background rows
}

func newPlane(table *data.Table) (*plane, error) {
	p, names := &plane{table: table}, table.Features()
	if len(names) > 2 {
		var err error
		if p.axes, err = pca.Fit(table.Matrix(), pca.Settings{Standardise: true, Max: 2}); err != nil {
			return nil, err
		}
		names = nil
		for i := range p.axes.Dims() {
			names = append(names, fmt.Sprintf("Principal axis %d (%s of variance)", i+1, name.Percent(p.axes.Explained[i])))
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("the rows of %s are all the same, so there is no map to draw", table.Name())
	}
	p.flat = len(names) == 1
	p.base.X.Name, p.base.Y.Name = names[0], "Row"
	if !p.flat {
		p.base.Y.Name = names[1]
	}
	p.base.Points = p.groups(index.Sample(table.Len(), maxMapRows), Faint)
	if table.Len() > maxMapRows {
		p.base.Note = "Dots: a sample of 1,500 rows."
	}
	return p, nil
}

// groups returns the rows as points, class by class and then the unlabelled.
// Bold points are numbered.
func (p *plane) groups(rows []int, style Style) []Points {
	classes := p.table.Classes()
	groups := make([]Points, len(classes)+1)
	for k := range groups {
		if groups[k].Style = style; k < len(classes) {
			groups[k].Name = classes[k]
		}
	}
	for i, row := range rows {
		at := p.table.Matrix().RawRowView(row)
		if p.axes != nil {
			at = p.axes.Apply(mat.NewDense(1, len(at), at)).RawRowView(0)
		}
		if p.flat {
			at = []float64{at[0], float64(row)}
		}
		class, labelled := p.table.Class(row)
		if !labelled {
			class = len(classes)
		}
		g := &groups[class]
		g.X, g.Y = append(g.X, at[0]), append(g.Y, at[1])
		if style == Bold {
			g.Labels = append(g.Labels, strconv.Itoa(i+1))
		}
	}
	return groups
}

func (p *plane) draw(title string, model learner.Model, queried []int) (XY, error) {
	for _, row := range queried {
		if row < 0 || row >= p.table.Len() {
			return XY{}, fmt.Errorf("%s has rows 0 to %d, and no row %d", p.table.Name(), p.table.Len()-1, row)
		}
	}
	f := p.base
	f.Title, f.Points = title, slices.Concat(f.Points, p.groups(queried, Bold))
	if len(queried) > 0 {
		f.Note = strings.TrimSpace("Numbers: the order of the queries. " + f.Note)
	}
	if model == nil && len(queried) == 0 {
		for i := range f.Points {
			f.Points[i].Style = Dots // the rows are all there is to see
		}
	}
	if model == nil {
		return f, nil
	}
	var x, y scale
	for _, g := range f.Points {
		x.add(g.X...)
		y.add(g.Y...)
	}
	x.fit(1, 0.07, false)
	y.fit(1, 0.07, false)
	grid := p.lift(Grid(x.Range, y.Range))
	if numbers, ok := model.(learner.NumberModel); ok && p.table.NumericTarget() {
		estimates, err := learner.Estimates(numbers, grid)
		if err != nil {
			return XY{}, err
		}
		f.Surface = &Surface{X: x.Range, Y: y.Range, Name: "Predicted " + p.table.LabelColumn(), Values: mat.Col(nil, learner.Mean, estimates), Limits: p.targets()}
		return f, nil
	}
	proba, err := learner.Proba(model, grid)
	if err != nil {
		return XY{}, err
	}
	classes := slices.Clone(p.table.Classes())
	for k := len(classes); k < proba.RawMatrix().Cols; k++ {
		classes = append(classes, fmt.Sprint("class ", k))
	}
	f.Surface = &Surface{X: x.Range, Y: y.Range, Classes: classes, Proba: proba}
	return f, nil
}

// targets returns the range of the table's numeric target, or the zero Range if that is no more than a point.
func (p *plane) targets() Range {
	r := Range{math.Inf(1), math.Inf(-1)}
	for row := range p.table.Len() {
		if v, ok := p.table.Target(row); ok {
			r = Range{min(r.Min, v), max(r.Max, v)}
		}
	}
	if r.Min < r.Max {
		return r
	}
	return Range{}
}

// lift returns the table rows that points of the plane stand for.
func (p *plane) lift(points *mat.Dense) mat.Matrix {
	var rows mat.Matrix = points
	if p.flat {
		rows = points.Slice(0, points.RawMatrix().Rows, 0, 1)
	}
	if p.axes != nil {
		return p.axes.Invert(rows)
	}
	return rows
}
