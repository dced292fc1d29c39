package experiment

import (
	"fmt"
	"math"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/report"
)

// needs answers the budget question for one result.
type needs struct {
	stats.Needs
	c      *Comparison
	result Result
	budget float64
}

func (c *Comparison) needs(r Result) needs {
	losses := r.runs(c.Metric).Times(sign(c.Metric))
	x := losses.X(c.Labels)
	floor := math.Inf(-1)
	if ceiling, ok := c.Ceiling.Score(c.Metric); ok {
		floor = sign(c.Metric) * ceiling
	}
	n := needs{stats.BackTested.Needs(x, losses, floor), c, r, x[len(x)-1]}
	if n.Limit = min(n.Limit, float64(c.PoolRows)); c.Ceiling.Values == nil || !c.beatsGuess(losses.Last()) {
		n.Limit = n.budget // the back-test has ceilings, and a curve of chance goes nowhere
	}
	if c.Search != nil && r.Baseline == "" {
		n.Limit = float64(c.PoolRows)
	}
	return n
}

func (n needs) at(target float64) report.Interval {
	m := n.c.Metric
	if n.c.Search != nil {
		return n.c.meanSpent(n.result, m, target)
	}
	if guess, ok := n.c.Guess.Score(m); ok && sign(m)*(guess-target) <= 1e-12 {
		return report.Exact(0)
	}
	return n.For(sign(m) * target)
}

// LabelsNeeded returns the labels from which the named result's mean stays at least
// as good as a target, by the Metric, with a 95% interval. It is 0 if guessing
// reaches the target. Past the budget it is a forecast, to three times the budget
// at most, and an upper bound that lies further is +Inf. It returns false if the target
// itself lies further, or the name is unknown. In a search it is the mean of the
// labels that each repeat took.
//
// A forecast continues the last two thirds of the curve as a + b/√n, with a no better than the
// ceiling. It needs 30 labels, 10 repeats, a ceiling and a curve that beats guessing.
func (c *Comparison) LabelsNeeded(name string, target float64) (report.Interval, bool) {
	r, ok := c.Result(name)
	if !ok {
		return report.Interval{}, false
	}
	need := c.needs(r).at(target)
	return need, !math.IsInf(need.Mean, 1)
}

// LabelsFor returns a table of [Comparison.LabelsNeeded] for each result and target.
// A share is given as such, 0.05 for 5%.
func (c *Comparison) LabelsFor(targets ...float64) (report.Table, error) {
	m, bound := c.Metric, "most"
	if m.HigherIsBetter {
		bound = "least"
	}
	t := report.Table{Caption: fmt.Sprintf("Labels needed for a mean test %s of at %s each target", noun(m), bound), Header: []string{"Method"}}
	if c.Search != nil {
		t.Caption = fmt.Sprintf("Labels needed to find each share of class %q", c.Search.Class)
	}
	for _, target := range targets {
		switch {
		case m.Percent && !(target >= 0 && (target < 1 || target == 1 && m.HigherIsBetter)):
			return report.Table{}, fmt.Errorf("the target %s is %g; give a share between 0 and 1, such as 0.05 for 5%%", noun(m), target)
		case math.IsNaN(target):
			return report.Table{}, fmt.Errorf("the target %s is NaN; give a number", noun(m))
		case m.Percent:
			t.Header = append(t.Header, name.GivenPercent(target))
		default:
			t.Header = append(t.Header, fmt.Sprintf("%.4g", target))
		}
	}
	forecast := false
	for _, r := range c.Results {
		n, cells := c.needs(r), []any{r.Name}
		for _, target := range targets {
			need := n.at(target)
			cells = append(cells, n.inWords(need))
			forecast = forecast || need.Mean <= n.Limit && n.Limit > n.budget && need.High > n.budget
		}
		t.AddRow(cells...)
	}
	t.Caption += name.If(c.Repeats() > 1, ", with 95%% intervals") + "." + name.If(forecast, " Figures over %d are forecasts.", c.budget())
	if ceiling, ok := c.Ceiling.Score(m); ok {
		t.Caption += fmt.Sprintf(" %s reaches about %s.", c.Ceiling.Name, value(m, ceiling))
	}
	return t, nil
}

func (n needs) inWords(need report.Interval) string {
	switch {
	case need.Mean == 0:
		return "0, by guessing"
	case need.Mean > n.Limit:
		return fmt.Sprintf("over %.0f", n.budget)
	}
	return fmt.Sprintf("%s%.0f", name.If(need.Mean > n.budget, "about "), need.Mean) +
		name.If(need.Low < need.High, " (%.0f to %s%.0f)", need.Low, name.If(need.High > n.Limit, "over "), min(need.High, n.Limit))
}
