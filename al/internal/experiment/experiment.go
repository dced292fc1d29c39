// Package experiment is what comparisons on pools and on streams share: running
// the repeats, pairing methods with baselines, verdicts, and saving.
package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/querist-al/querist/al/internal/progress"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

const (
	defaultRepeats   = 30
	maxRepeats       = 10_000
	defaultTestShare = 0.3
)

// Settle checks a plan's number of repeats and share of test rows, and fills in their defaults.
func Settle(repeats *int, testShare *float64) error {
	switch {
	case *repeats < 0 || *repeats > maxRepeats:
		return fmt.Errorf("the plan has Repeats = %d, and the limit is %d; give a positive number, where 30 to 100 are usually enough", *repeats, maxRepeats)
	case !(*testShare >= 0 && *testShare < 1):
		return fmt.Errorf("the plan has TestShare = %g; give a share between 0 and 1, such as 0.3", *testShare)
	}
	*repeats, *testShare = cmp.Or(*repeats, defaultRepeats), cmp.Or(*testShare, defaultTestShare)
	return nil
}

// CheckMetric returns an error unless a metric can be measured.
func CheckMetric(m metric.Metric) error {
	if m.Name == "" || m.Of == nil {
		return errors.New(`a metric needs a Name and a function Of, as in metric.Metric{Name: "Cost", Of: cost}`)
	}
	return nil
}

// Repeat is what one repeat measured.
type Repeat struct {
	Results []Result // every method's
	// Guess and Ceiling have one checkpoint, or are nil. See [Comparison].
	Guess, Ceiling Measures
}

// Run fills in c's results from so many repeats, which run on all cores. If ctx ends
// or the user interrupts, c has the repeats that finished, and a note that says so.
func Run(ctx context.Context, c *Comparison, title string, repeats int, repeat func(context.Context, int) (Repeat, error)) error {
	finished, err := progress.RepeatDrawing(ctx, title, repeats, repeat, func(finished []Repeat) report.Curves {
		soFar := *c
		soFar.collect(finished)
		return soFar.Curves(c.Metric)
	})
	if err != nil {
		return err
	}
	c.collect(finished)
	c.Metric.Of = nil
	for i := range c.Metrics {
		c.Metrics[i].Of = nil // so that it equals the comparison that a file brings back
	}
	if len(finished) < repeats {
		c.Notes = append(c.Notes, fmt.Sprintf("The run was interrupted after %d of %d repeats.", len(finished), repeats))
	}
	if len(finished) == 1 {
		c.Notes = append(c.Notes, "One repeat gives no intervals; raise the plan's Repeats.")
	}
	return nil
}

// collect sets c's results to those of some repeats, which it does not modify.
func (c *Comparison) collect(repeats []Repeat) {
	c.Results, c.Guess.Values, c.Ceiling.Values = nil, nil, nil
	for _, r := range repeats[0].Results {
		c.Results = append(c.Results, Result{Name: r.Name, Baseline: r.Baseline, Noise: r.Noise})
	}
	for _, next := range repeats {
		c.Guess.Values, c.Ceiling.Values = c.Guess.Values.and(next.Guess), c.Ceiling.Values.and(next.Ceiling)
		for i, r := range next.Results {
			all := &c.Results[i]
			all.ByLabels, all.ByPoints, all.Warnings = all.ByLabels.and(r.ByLabels), all.ByPoints.and(r.ByPoints), append(all.Warnings, r.Warnings...)
		}
	}
}

// Measures holds values by the name of what was measured, then by repeat, then by checkpoint.
type Measures map[string][][]float64

// Record adds the next checkpoint's value to measures of one repeat.
func (m Measures) Record(name string, value float64) {
	if m[name] == nil {
		m[name] = make([][]float64, 1)
	}
	m[name][0] = append(m[name][0], value)
}

// and appends more repeats to m, which may be nil.
func (m Measures) and(more Measures) Measures {
	if m == nil && more != nil {
		m = Measures{}
	}
	for name, runs := range more {
		m[name] = append(m[name], runs...)
	}
	return m
}
