package experiment

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

// finding is all that is known of a method against its baseline, with the Metric
// as a loss. The verdict, the savings and the recommendation are read from it
// alone, so that they agree.
type finding struct {
	stats.Contrast
	method, baseline       Result
	labels                 float64 // the last checkpoint of both
	learns, baselineLearns bool    // it ends clearly better than guessing
	shortfall              report.Interval
}

func (c *Comparison) find(r, baseline Result) finding {
	x, own, other := c.overlap(r, baseline, c.Metric)
	own, other = own.Times(sign(c.Metric)), other.Times(sign(c.Metric))
	f := finding{
		Contrast: stats.Contrasted(x, own, other), method: r, baseline: baseline, labels: x[len(x)-1],
		learns: c.beatsGuess(own.Last()), baselineLearns: c.beatsGuess(other.Last()), shortfall: Shortfall(c, r, baseline),
	}
	if !f.counted() {
		f.Saved = report.Exact(0)
	} else if c.Search != nil {
		f.Saved = c.readingSaved(r, baseline)
	}
	return f
}

// counted reports whether the level that both reach is one that guessing does not.
func (f finding) counted() bool { return f.learns && f.baselineLearns }

// better and worse report whether a difference in loss is clear.
func better(d report.Interval) bool { return d.High < 0 }
func worse(d report.Interval) bool  { return d.Low > 0 }

func (f finding) saves() bool { return f.Saved.Low > 0 }
func (f finding) costs() bool { return f.Saved.High < 0 }

// ahead reports whether the method is clearly better than its baseline by any measure.
func (f finding) ahead() bool {
	return f.learns && (f.saves() || better(f.Difference) || better(f.End))
}

// endsBehind reports whether it is clearly worse once the labels are spent.
func (f finding) endsBehind() bool {
	return worse(f.End) || worse(f.shortfall) || f.costs() && !better(f.End)
}

func (f finding) helps() bool { return f.ahead() && !f.endsBehind() }
func (f finding) hurts() bool { return !f.helps() && (f.endsBehind() || worse(f.Difference)) }

// losses returns the last checkpoint of some runs of the Metric, as a loss.
func (c *Comparison) losses(values Measures) []float64 {
	return stats.Runs(values[c.Metric.Name]).Times(sign(c.Metric)).Last()
}

// beatsGuess reports whether losses, one for each repeat, are clearly below those of
// the Guess. One repeat goes by its value alone. Without a Guess, it is true.
func (c *Comparison) beatsGuess(losses []float64) bool {
	if c.Guess.Values == nil {
		return true
	}
	d := stats.Paired(losses, c.losses(c.Guess.Values))
	return c.Repeats() == 1 && d.Mean < 0 || better(d) && c.hasSignal()
}

// hasSignal reports whether any model beats the Guess by more than the luck of the
// table could. The repeats share their rows, so their interval shrinks around any
// chance pattern. It is widened as Nadeau and Bengio (2003) propose, and to at
// least the luck of one set of test rows, since a split may be the same every time.
func (c *Comparison) hasSignal() bool {
	guess, overlap := c.losses(c.Guess.Values), min(0.5, float64(c.TestRows)/float64(c.PoolRows))
	least := 2 * math.Abs(stats.Mean(guess).Mean) / math.Sqrt(float64(c.TestRows))
	switch {
	case IsBest(c.Metric): // it has no test rows
		return true
	case c.Metric.Name == metric.R2.Name: // the guess is 0, but its error is 1
		least = 2 / math.Sqrt(float64(c.TestRows))
	}
	return slices.ContainsFunc(c.Results, func(r Result) bool {
		own := stats.Paired(c.losses(r.ByLabels), guess)
		leads := func(losses []float64) bool {
			n := len(losses)
			luck := (own.High - own.Mean) * math.Sqrt(float64(c.Repeats())*(1/float64(n)+overlap))
			return stats.Paired(guess[:n], losses).Mean > max(luck, least)
		}
		return leads(c.losses(r.ByLabels)) || c.Ceiling.Values != nil && leads(c.losses(c.Ceiling.Values))
	})
}

// Shortfall returns a result's loss at the end of a stream minus its baseline's. On a pool it is 0.
func Shortfall(c *Comparison, r, baseline Result) report.Interval {
	if c.Points == nil {
		return report.Interval{}
	}
	return stats.Paired(c.losses(r.ByPoints), c.losses(baseline.ByPoints))
}

// difference returns r minus other, averaged along the curves and paired by repeat.
func (c *Comparison) difference(r, other Result, m metric.Metric) report.Interval {
	x, a, b := c.overlap(r, other, m)
	return stats.Paired(a.Averages(x), b.Averages(x))
}

// LabelsSaved returns how many fewer labels the named method needs than its
// baseline to stay at the level of the Metric that both reach, with a bootstrap
// interval. It is negative for a method that needs more, and exactly 0 if that
// level is not clearly better than guessing. In a search the level is the wanted recall.
// It returns false for an unknown name and for a baseline.
func (c *Comparison) LabelsSaved(name string) (report.Interval, bool) {
	r, _ := c.Result(name)
	baseline, ok := c.Result(r.Baseline)
	if !ok {
		return report.Interval{}, false
	}
	return c.find(r, baseline).Saved, true
}

// Savings returns a table of each method's paired differences from its baseline,
// averaged along the curves, and of the labels that it saves.
func (c *Comparison) Savings() report.Table {
	metrics, headings := c.tabulated()
	better, gains := "below 0 is better", []string(nil)
	for _, m := range metrics {
		if m.HigherIsBetter {
			gains = append(gains, noun(m))
		}
	}
	if gains != nil {
		better += ", but above 0 for " + strings.Join(gains, " and ")
	}
	t := report.Table{
		Caption: fmt.Sprintf("Against the same learner with %s, averaged along the curves (%s)", c.passive(), better),
		Header:  slices.Concat([]string{"Method"}, headings, []string{"Labels saved"}),
	}
	c.paired(func(r, baseline Result) {
		cells := []any{r.Name}
		for _, m := range metrics {
			cells = append(cells, c.cell(c.difference(r, baseline, m)))
		}
		t.AddRow(append(cells, c.find(r, baseline).savedCell())...)
	})
	return t
}

func (f finding) savedCell() string {
	if !f.counted() {
		return "not counted: " + name.If(f.learns, "its baseline is ") + "not clearly better than guessing"
	}
	return fmt.Sprintf("%.0f", f.Saved.Mean) + name.If(f.Saved.Low < f.Saved.High, " (%.0f to %.0f)", f.Saved.Low, f.Saved.High)
}
