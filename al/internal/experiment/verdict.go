package experiment

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

// sign is the factor that turns a metric into a loss, of which less is better.
func sign(m metric.Metric) float64 {
	if m.HigherIsBetter {
		return -1
	}
	return 1
}

// noun returns a metric's name for the middle of a sentence: "log loss", but "ROC AUC".
func noun(m metric.Metric) string {
	letters := []rune(m.Name)
	if len(letters) > 1 && unicode.IsLower(letters[1]) {
		letters[0] = unicode.ToLower(letters[0])
	}
	return string(letters)
}

func value(m metric.Metric, v float64) string {
	if m.Percent {
		return fmt.Sprintf("%.1f%%", 100*v)
	}
	return fmt.Sprintf("%#.3g", v)
}

// distance returns the size of a difference between two values of a metric.
func distance(m metric.Metric, d float64) string {
	if m.Percent {
		return fmt.Sprintf("%.2g points", 100*math.Abs(d))
	}
	return fmt.Sprintf("%.2g", math.Abs(d))
}

// contrast sets a result against its baseline, with the Metric as a loss.
func (c *Comparison) contrast(r, baseline Result) stats.Contrast {
	x, own, other := c.overlap(r, baseline, c.Metric)
	return stats.Contrasted(x, own.Times(sign(c.Metric)), other.Times(sign(c.Metric)))
}

// difference returns r minus other, averaged along the curves and paired by repeat.
func (c *Comparison) difference(r, other Result, m metric.Metric) report.Interval {
	x, a, b := c.overlap(r, other, m)
	return stats.Paired(a.Averages(x), b.Averages(x))
}

// LabelsSaved returns how many fewer labels the named method needs than its
// baseline to stay at the level of the Metric that both reach, with a bootstrap
// interval. It is negative for a method that needs more. It returns false for an
// unknown name and for a baseline.
func (c *Comparison) LabelsSaved(name string) (report.Interval, bool) {
	r, _ := c.Result(name)
	baseline, ok := c.Result(r.Baseline)
	if !ok {
		return report.Interval{}, false
	}
	return c.contrast(r, baseline).Saved, true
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
			cells = append(cells, c.difference(r, baseline, m))
		}
		saved := c.contrast(r, baseline).Saved
		text := fmt.Sprintf("%.0f", saved.Mean)
		if saved.Low < saved.High {
			text += fmt.Sprintf(" (%.0f to %.0f)", saved.Low, saved.High)
		}
		t.AddRow(append(cells, text)...)
	})
	return t
}

// Verdict returns a sentence on each method against its baseline, by the Metric.
// It says "no clear difference" where the paired interval includes 0. On a stream
// it also says if the method ended with a higher error, and gives any warning that
// a tenth or more of its runs earned.
func (c *Comparison) Verdict() string { return strings.Join(Verdicts(c), " ") }

// Verdicts returns the sentences of [Comparison.Verdict].
func Verdicts(c *Comparison) (sentences []string) {
	c.paired(func(r, baseline Result) {
		verdict := inWords(c.contrast(r, baseline), c.Metric, r.Name, baseline.Name)
		// A method that stops asking too soon looks fine label for label.
		if lost := Shortfall(r, baseline); lost.Low > 0 {
			verdict = fmt.Sprintf("%s ended with a higher error than %s, by %.1f points. Label for label: %s", r.Name, baseline.Name, 100*lost.Mean, verdict)
		}
		sentences = append(sentences, verdict)
		runs := map[string]int{}
		for _, warning := range r.Warnings {
			runs[warning]++
		}
		for _, warning := range slices.Sorted(maps.Keys(runs)) {
			if 10*runs[warning] >= c.Repeats() {
				sentences = append(sentences, fmt.Sprintf("A warning on %s, in %d of %d runs. %s", r.Name, runs[warning], c.Repeats(), warning))
			}
		}
	})
	return sentences
}

// Shortfall returns a result's error at the end of a stream minus its baseline's. On a pool it is 0.
func Shortfall(r, baseline Result) report.Interval {
	own, other := stats.Runs(r.ByPoints[metric.Error.Name]), stats.Runs(baseline.ByPoints[metric.Error.Name])
	if own == nil || other == nil {
		return report.Interval{}
	}
	return stats.Paired(own.Last(), other.Last())
}

// inWords claims a saving, or a loss, only where the intervals of both the
// difference and the saving exclude 0.
func inWords(c stats.Contrast, m metric.Metric, method, baseline string) string {
	level, needs := value(m, sign(m)*c.Level), fmt.Sprintf("%.0f against %.0f", c.Needs, c.BaselineNeeds)
	switch {
	case c.Difference.High < 0 && c.Saved.Low > 0:
		return fmt.Sprintf("%s reached the same %s as %s, %s, with %s (%s; 95%% interval %.0f to %.0f fewer).",
			method, noun(m), baseline, level, labels(c.Saved.Mean, "fewer"), needs, c.Saved.Low, c.Saved.High)
	case c.Difference.Low > 0 && c.Saved.High < 0:
		return fmt.Sprintf("%s did worse than %s: it needed %s to reach the same %s, %s (%s).",
			method, baseline, labels(-c.Saved.Mean, "more"), noun(m), level, needs)
	case c.Difference.Excludes(0):
		side := "lower"
		if sign(m)*c.Difference.Mean > 0 {
			side = "higher"
		}
		return fmt.Sprintf("%s had a %s %s than %s along the way, by %s on average, but that does not carry over to the labels needed to reach %s (%s).",
			method, side, noun(m), baseline, distance(m, c.Difference.Mean), level, needs)
	}
	return fmt.Sprintf("There is no clear difference in %s between %s and %s.", noun(m), method, baseline)
}

func labels(n float64, than string) string {
	if n == 1 {
		return "1 " + than + " label"
	}
	return fmt.Sprintf("%.0f %s labels", n, than)
}

// Recommendation names the method that is best along the curve by the Metric,
// random labelling included, and those that the repeats cannot tell from it. It is
// empty if the curves do not compare like with like: on a stream, where methods
// take unequal numbers of labels, or with unequal shares of wrong answers.
func (c *Comparison) Recommendation() string {
	if len(c.Results) < 2 || c.Points != nil || slices.ContainsFunc(c.Results, func(r Result) bool { return r.Noise != c.Results[0].Noise }) {
		return ""
	}
	m, extreme := c.Metric, "lowest"
	if m.HigherIsBetter {
		extreme = "highest"
	}
	average := func(r Result) float64 { return stat.Mean(r.runs(m).Averages(stats.Floats(c.Labels)), nil) }
	best := slices.MinFunc(c.Results, func(a, b Result) int { return cmp.Compare(sign(m)*average(a), sign(m)*average(b)) })
	var level []string
	for _, r := range c.Results {
		if r.Name != best.Name && !c.difference(best, r, m).Excludes(0) {
			level = append(level, r.Name)
		}
	}
	text := fmt.Sprintf("%s has the %s %s over the first %d labels, %s on average", best.Name, extreme, noun(m), c.budget(), value(m, average(best)))
	switch {
	case len(level) == 0 && best.Baseline != "":
		return text + ", and is clearly ahead of the rest: use it."
	case len(level) == 0:
		return text + ", and is clearly ahead of the rest: label at random."
	case best.Baseline == "" || slices.Contains(level, best.Baseline):
		return text + ", but is not clearly ahead of " + strings.Join(level, " or ") + ": random labels will do here."
	}
	return text + ": use it, or " + strings.Join(level, " or ") + ", which it is not clearly ahead of."
}
