package experiment

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/report"
)

// Verdict says how each method did against its baseline, by the Metric. It claims
// a saving or a loss just where [Comparison.Savings] has an interval that excludes
// 0, and says if the curves cross. On a stream it also says if the method ended
// worse, and gives any warning that a tenth or more of its runs earned.
func (c *Comparison) Verdict() string { return strings.Join(Verdicts(c), " ") }

// Verdicts returns the paragraphs of [Comparison.Verdict].
func Verdicts(c *Comparison) (paragraphs []string) {
	c.paired(func(r, baseline Result) {
		paragraphs = append(paragraphs, c.inWords(c.find(r, baseline)))
		runs := map[string]int{}
		for _, warning := range r.Warnings {
			runs[warning]++
		}
		for _, warning := range slices.Sorted(maps.Keys(runs)) {
			if 10*runs[warning] >= c.Repeats() {
				paragraphs = append(paragraphs, fmt.Sprintf("A warning on %s, in %d of %d runs. %s", r.Name, runs[warning], c.Repeats(), warning))
			}
		}
	})
	return paragraphs
}

func (c *Comparison) inWords(f finding) string {
	if c.Search != nil {
		return c.searchVerdict(f)
	}
	m, method, baseline := c.Metric, f.method.Name, f.baseline.Name
	var sentences []string
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }

	// A method that stops asking too soon looks fine label for label.
	if f.shortfall.Excludes(0) {
		say("%s ended with a %s %s than %s, by %s.", method, side(m, f.shortfall.Mean), noun(m), baseline, distance(m, f.shortfall.Mean))
	}
	level, needs := value(m, sign(m)*f.Level), fmt.Sprintf("%.0f against %.0f", f.Needs, f.BaselineNeeds)
	differs := f.Difference.Excludes(0) || f.End.Excludes(0)
	switch {
	case !f.counted():
		say("%s", c.againstGuess(f))
	case f.saves():
		say("%s reached the same %s as %s, %s, with %s (%s; 95%% interval %.0f to %.0f fewer).",
			method, noun(m), baseline, level, labels(f.Saved.Mean, "fewer"), needs, f.Saved.Low, f.Saved.High)
	case f.costs() && f.helps():
		say("%s needed %s than %s to reach the same %s, %s (%s).", method, labels(-f.Saved.Mean, "more"), baseline, noun(m), level, needs)
	case f.costs():
		say("%s did worse than %s: it needed %s to reach the same %s, %s (%s).", method, baseline, labels(-f.Saved.Mean, "more"), noun(m), level, needs)
	case differs:
		say("%s did not clearly save or cost labels against %s in reaching %s (%s; 95%% interval %.0f to %.0f fewer).",
			method, baseline, level, needs, f.Saved.Low, f.Saved.High)
	}
	switch shape := f.shape(); {
	case shape != "":
		say("It %s%s.", shape, name.If(c.clearDifferences(f) != "", ": its %s", c.clearDifferences(f)))
	case differs && !f.Saved.Excludes(0) && (f.learns || f.baselineLearns):
		say("%s's %s.", method, c.clearDifferences(f))
	case !differs && !f.Saved.Excludes(0) && !f.shortfall.Excludes(0) && f.learns == f.baselineLearns:
		say("There is no clear difference in %s between %s and %s.", noun(m), method, baseline)
	}
	return strings.Join(sentences, " ")
}

// shape says how the curves cross, or is "" if they do not.
func (f finding) shape() string {
	winsLate := f.learns && !worse(f.shortfall) && (better(f.End) || f.saves() && !worse(f.End))
	switch {
	case winsLate && (worse(f.Early) || worse(f.Difference) || f.costs() || !better(f.Early) && !better(f.Difference)):
		return "wins late but not early"
	case f.ahead() && f.endsBehind():
		return "wins early but not late"
	}
	return ""
}

// clearDifferences lists the clear differences from the baseline, as in "error is 2 points lower at 50 labels".
func (c *Comparison) clearDifferences(f finding) string {
	var clauses []string
	add := func(d report.Interval, where string, args ...any) {
		if d.Excludes(0) {
			clauses = append(clauses, distance(c.Metric, d.Mean)+" "+side(c.Metric, d.Mean)+" "+fmt.Sprintf(where, args...))
		}
	}
	add(f.Early, "over the first %.0f labels", f.EarlyLabels)
	add(f.Difference, "along the whole curve")
	add(f.End, "at %.0f labels", f.labels)
	return name.If(clauses != nil, "%s is %s", noun(c.Metric), name.And(clauses))
}

// againstGuess explains why no saving is counted.
func (c *Comparison) againstGuess(f finding) string {
	guess, _ := c.Guess.Score(c.Metric)
	first, second, format := f.method.Name, f.baseline.Name, "%s is clearly better than guessing, and %s is not"
	if f.baselineLearns {
		first, second = second, first
	} else if !f.learns {
		format = "neither %s nor %s is clearly better than guessing"
	}
	who := fmt.Sprintf(format, first, second)
	return fmt.Sprintf("At %.0f labels, %s, so no saving is counted (guessing's %s is %s).", f.labels, who, noun(c.Metric), value(c.Metric, guess))
}
