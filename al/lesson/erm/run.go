// Package erm draws the figures of the tutorial on active learning with an ERM
// oracle. Each takes the class, the best hypothesis h* and its error from the run
// that it is given.
package erm

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/lesson"
	"github.com/querist-al/querist/al/plot"
	"github.com/querist-al/querist/al/report"
	"github.com/querist-al/querist/al/stream"
)

const pointsSeen = "Points seen"

// Decisions draws a run's points by what it did with them: one column against
// time, or the first two against each other. Later points without a query are thinned.
func Decisions(run *stream.Run) lesson.Chart {
	chart := lesson.Lines("Where "+run.Name+" asks", pointsSeen, "x").LogX()
	place := func(i int) (x, y float64) { return float64(i + 1), run.X.At(i, 0) }
	if run.X.RawMatrix().Cols > 1 {
		chart = lesson.Lines(chart.Title, "x[0]", "x[1]")
		place = func(i int) (x, y float64) { return run.X.At(i, 0), run.X.At(i, 1) }
	}
	others, queried := plot.Points{Name: "Not queried", Style: plot.Faint}, plot.Points{Name: "Queried"}
	for i, step := range run.Steps {
		group := &queried
		if step.Decision != stream.Queried {
			if group = &others; i%(1+i/400) != 0 {
				continue
			}
		}
		x, y := place(i)
		group.X, group.Y = append(group.X, x), append(group.Y, y)
	}
	chart.Points = []plot.Points{others, queried}
	return chart
}

// Lemma1 draws how many more errors than h* a hypothesis makes on the run's stored
// sample, against the same on the true labels. Of a large class it draws some 300.
func Lemma1(run *stream.Run) (lesson.Chart, error) {
	best, _, err := run.Best()
	if err != nil {
		return lesson.Chart{}, err
	}
	if slices.ContainsFunc(run.Steps, func(s stream.Step) bool { return s.Weight != 1 }) {
		return lesson.Chart{}, fmt.Errorf("the lemma is about a sample of every point at weight 1, which %s does not keep", run.Name)
	}
	errorsOf := func(h int) (onTrue, onStored float64) {
		for i, step := range run.Steps {
			says := run.Class.Predict(h, run.X.RawRowView(i))
			onTrue, onStored = onTrue+count(says != run.Truth[i]), onStored+count(says != step.Label)
		}
		return onTrue, onStored
	}
	bestOnTrue, bestOnStored := errorsOf(best)
	points, below := plot.Points{Name: "A hypothesis"}, 0.0
	for h := 0; h < run.Class.Len(); h += 1 + run.Class.Len()/300 {
		onTrue, onStored := errorsOf(h)
		points.X, points.Y = append(points.X, onTrue-bestOnTrue), append(points.Y, onStored-bestOnStored)
		below += count(onStored-bestOnStored < onTrue-bestOnTrue)
	}
	ends := []float64{0, slices.Max(points.X)}
	title := fmt.Sprintf("Errors beyond those of h*: %g of %d below the diagonal", below, len(points.X))
	chart := lesson.Lines(title, "On the true labels", "On the stored labels", report.Reference("Equal", ends, ends))
	chart.Points = []plot.Points{points}
	return chart, nil
}

func count(happened bool) float64 {
	if happened {
		return 1
	}
	return 0
}

// Lemma2 draws the boundary of a run's model against time, and the edges of the
// region in which Hₙ disagrees: the hypotheses that agree with h* on every
// synthesised point. The title says whether the model was in Hₙ at each time drawn.
func Lemma2(run *stream.Run) (lesson.Chart, error) {
	best, _, err := run.Best()
	if err != nil {
		return lesson.Chart{}, err
	}
	return within(run, best, "Hₙ", "the model", func(model int) int { return model }, func(i int) (label, binds bool) {
		return run.Class.Predict(best, run.X.RawRowView(i)), run.Steps[i].Decision == stream.Synthesised
	})
}

// VersionSpace is like [Lemma2], for the hypotheses that fit all of a CAL run's
// labels. The title says whether h* stayed among them.
func VersionSpace(run *stream.Run) (lesson.Chart, error) {
	best, _, err := run.Best()
	if err != nil {
		return lesson.Chart{}, err
	}
	return within(run, best, "the version space", "h*", func(int) int { return best }, func(i int) (label, binds bool) { return run.Steps[i].Label, true })
}

// within draws the set of hypotheses that obey each binding label, and watches
// whether the member that is chosen for each model stays in it.
func within(run *stream.Run, best int, set, watched string, member func(model int) int, constraint func(i int) (label, binds bool)) (lesson.Chart, error) {
	if columns := run.X.RawMatrix().Cols; columns != 1 {
		return lesson.Chart{}, fmt.Errorf("this figure needs a stream of one column, not %d", columns)
	}
	sample, _ := run.Class.NewOracle() // the run has made one already
	obedient, _ := run.Class.NewOracle()
	grid := floats.Span(make([]float64, 1000), mat.Min(run.X), mat.Max(run.X))
	boundary := func(h int) []float64 { return changes(grid, func(x []float64) bool { return run.Class.Predict(h, x) }) }
	edges, path := plot.Points{Name: "Edges of where " + set + " disagrees"}, plot.Points{Name: "The model's boundary"}
	mark := func(p *plot.Points, seen int, at []float64) {
		p.X, p.Y = append(p.X, slices.Repeat([]float64{float64(seen)}, len(at))...), append(p.Y, at...)
	}
	verb, next := "stays in", 1
	for i, step := range run.Steps {
		if step.Weight > 0 {
			sample.Add(run.X.RawRowView(i), step.Label, step.Weight)
		}
		if label, binds := constraint(i); binds {
			obedient.Add(run.X.RawRowView(i), label, math.Inf(1))
		}
		if seen := i + 1; seen == next || seen == len(run.Steps) {
			next += 1 + seen/8
			mark(&edges, seen, changes(grid, func(x []float64) bool { return !math.IsInf(math.Max(obedient.Least(x)), 1) }))
			mark(&path, seen, boundary(sample.Best()))
			for j, h := 0, member(sample.Best()); j < seen; j++ {
				if label, binds := constraint(j); binds && label != run.Class.Predict(h, run.X.RawRowView(j)) {
					verb = "leaves"
				}
			}
		}
	}
	chart := lesson.Lines(fmt.Sprintf("%s: %s %s %s", run.Name, watched, verb, set), pointsSeen, "x").LogX()
	chart.Points, chart.YRange = []plot.Points{edges, path}, plot.Range{Min: math.Floor(grid[0]), Max: math.Ceil(slices.Max(grid))}
	chart.YRules = lesson.Each(boundary(best), func(x float64) plot.Rule { return plot.Rule{Name: "h*", At: x} })
	return chart, nil
}

// changes returns the places on a grid where a property starts or stops holding.
func changes(grid []float64, holds func(x []float64) bool) (places []float64) {
	for i := 1; i < len(grid); i++ {
		if holds(grid[i-1:i]) != holds(grid[i:i+1]) {
			places = append(places, (grid[i-1]+grid[i])/2)
		}
	}
	return places
}
