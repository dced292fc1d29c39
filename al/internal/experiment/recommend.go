package experiment

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/stats"
)

// Recommendation names the method that is best along the curve by the Metric,
// random labelling included, and those that the repeats cannot tell from it. It
// passes over one that does not beat guessing, or that the verdict finds worse than
// its partner. It is empty if the curves do not compare like with like: on a stream,
// where methods take unequal numbers of labels, or with unequal shares of wrong answers.
func (c *Comparison) Recommendation() string {
	if len(c.Results) < 2 || c.Points != nil || slices.ContainsFunc(c.Results, func(r Result) bool { return r.Noise != c.Results[0].Noise }) {
		return ""
	}
	m := c.Metric
	average := func(r Result) float64 { return stats.Mean(r.runs(m).Averages(stats.Floats(c.Labels))).Mean }
	ranked := slices.SortedStableFunc(slices.Values(c.Results), func(a, b Result) int { return cmp.Compare(sign(m)*average(a), sign(m)*average(b)) })
	sound, helps := c.sound(ranked)
	if len(sound) == 0 {
		return c.nothingLearnt()
	}
	best, first := sound[0], ranked[0]
	extreme := strings.TrimSuffix(side(m, -1), "r") + "st"
	text := fmt.Sprintf("%s has the %s %s over the first %d labels, %s on average", first.Name, extreme, noun(m), c.budget(), value(m, average(first)))
	if best.Name != first.Name {
		text += fmt.Sprintf(", but its lead does not last. %s comes next, with %s", best.Name, value(m, average(best)))
	}
	tied := func(among []Result) (names []string) {
		for _, r := range among {
			if d := c.difference(best, r, m); r.Name != best.Name && !(d.Excludes(0) && sign(m)*d.Mean < 0) {
				names = append(names, r.Name)
			}
		}
		return names
	}
	rivals, alone := tied(sound), tied(ranked) == nil
	switch {
	case c.Repeats() == 1:
		return text + ", but one repeat cannot tell that from luck."
	case helps[best.Name] && rivals != nil:
		text += ": use it, or " + or(rivals) + ", which it is not clearly ahead of."
	case helps[best.Name]:
		text += name.If(alone, ", and is clearly ahead of the rest") + ": use it."
	case alone && best.Baseline == "":
		text += ", and is clearly ahead of the rest: label at random."
	default:
		if best.Baseline != "" && !slices.Contains(rivals, best.Baseline) {
			rivals = append(rivals, best.Baseline)
		}
		text += name.If(rivals != nil, ", but is not clearly ahead of %s", or(rivals)) + ": random labels will do "
		if !slices.ContainsFunc(sound, func(r Result) bool { return helps[r.Name] }) {
			text += "here."
			break
		}
		rivals = slices.DeleteFunc(rivals, func(name string) bool { return !helps[name] })
		text += "for that learner" + name.If(len(rivals) > 0, ", or use %s", or(rivals)) + "."
	}
	return text + c.overtaken(best, sound)
}

func or(names []string) string { return strings.Join(names, " or ") }

// sound returns the results that may be recommended, and which methods help.
func (c *Comparison) sound(results []Result) (kept []Result, helps map[string]bool) {
	helps, beaten := map[string]bool{}, map[string]bool{}
	c.paired(func(r, baseline Result) {
		f := c.find(r, baseline)
		helps[r.Name], beaten[r.Name] = f.helps(), f.hurts() && f.baselineLearns
		beaten[baseline.Name] = beaten[baseline.Name] || f.helps()
	})
	return slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return beaten[r.Name] || !c.beatsGuess(c.losses(r.ByLabels)) }), helps
}

// overtaken returns a sentence on the result that ends furthest ahead of best, if that is clear.
func (c *Comparison) overtaken(best Result, others []Result) string {
	final := func(r Result) float64 { return stats.Mean(c.losses(r.ByLabels)).Mean }
	last := slices.MinFunc(others, func(a, b Result) int { return cmp.Compare(final(a), final(b)) })
	d := stats.Paired(c.losses(last.ByLabels), c.losses(best.ByLabels))
	return name.If(better(d), " At %d labels, though, %s is ahead of it by %s, so prefer that for so many.", c.budget(), last.Name, distance(c.Metric, d.Mean))
}

// fewestRepeats is where intervals turn so wide that they hide a good model.
const fewestRepeats = 5

// nothingLearnt is the recommendation where no result beats guessing.
func (c *Comparison) nothingLearnt() string {
	m := c.Metric
	text := fmt.Sprintf("No method's %s is clearly better than guessing's at %d labels, so none can be recommended.", noun(m), c.budget())
	ceiling, measured := c.Ceiling.Score(m)
	guess, _ := c.Guess.Score(m)
	switch {
	case c.Repeats() < fewestRepeats:
		return text + " The repeats may be too few to tell; raise the plan's Repeats, and then its Labels."
	case measured && c.hasSignal() && sign(m)*ceiling < sign(m)*guess:
		return text + fmt.Sprintf(" %s reaches about %s, so there is something to learn: raise the plan's Labels.", c.Ceiling.Name, value(m, ceiling))
	case measured:
		text += fmt.Sprintf(" Nor is that of %s, %s.", c.Ceiling.Name, value(m, ceiling))
	}
	return text + " These columns may not predict the label, so look for better ones; until then, random labels will do."
}
