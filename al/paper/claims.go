package paper

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/report"
)

// claim is a statement of the paper, with a measure that is below 0 where it is true.
type claim struct {
	statement, measured string
	except              string // the set that it is not made for, if any
	allowsTie           bool   // it says "no worse"
	measure             func(Outcome) report.Interval
}

var claims = []claim{
	{"Active robust beats active standard (abstract)", "loss", "", false, difference(al.LogLoss, ActiveRobust, ActiveStandard)},
	{"Passive standard beats active standard, except on E. coli (Figure 2)", "loss up to 10 labels", "E. coli", false, earlyDifference(PassiveStandard, ActiveStandard)},
	{"Passive standard beats active reweighted, except on E. coli (Figure 2)", "loss up to 10 labels", "E. coli", false, earlyDifference(PassiveStandard, ActiveReweighted)},
	{"Active robust beats guessing from the start (Figure 3)", "highest loss − 1 bit", "", false, worstOverGuessing(ActiveRobust)},
	{"Density robust beats guessing from the start (Figure 3)", "highest loss − 1 bit", "", false, worstOverGuessing(DensityRobust)},
	{"Active robust is no worse than any passive learner (Figure 3)", "last loss, against the best", "", true, lastDifference},
	{"Active robust varies less than passive standard (Figure 3)", "distance from the mean loss", "", false, steadiness},
	{"Passive robust beats passive standard (Figure 3)", "loss", "", false, difference(al.LogLoss, PassiveRobust, PassiveStandard)},
	{"Passive robust beats passive reweighted (Figure 3)", "loss", "", false, difference(al.LogLoss, PassiveRobust, PassiveReweighted)},
	{"Passive robust is no worse than density robust (Figure 3)", "loss", "", true, difference(al.LogLoss, PassiveRobust, DensityRobust)},
	{"Active robust has the lowest error (Figure 4)", "error, against the best", "", true, difference(al.Error, ActiveRobust,
		PassiveStandard, ActiveStandard, PassiveReweighted, ActiveReweighted, PassiveRobust, DensityRobust)},
	{"Active robust's entropy bounds its loss (Theorem 1)", "loss − entropy", "", false, overconfidence},
}

// againstBest returns the method's values minus those of the rival with the lowest mean.
func againstBest(values func(method string) []float64, method string, rivals ...string) report.Interval {
	best := slices.MinFunc(rivals, func(a, b string) int { return cmp.Compare(stat.Mean(values(a), nil), stat.Mean(values(b), nil)) })
	return stats.Paired(values(method), values(best))
}

func difference(m al.Metric, method string, rivals ...string) func(Outcome) report.Interval {
	return func(o Outcome) report.Interval {
		return againstBest(func(method string) []float64 { return o.averages(method, m) }, method, rivals...)
	}
}

func earlyDifference(method, rival string) func(Outcome) report.Interval {
	return func(o Outcome) report.Interval {
		var early []float64
		for _, run := range o.runs(method, al.LogLoss).Minus(o.runs(rival, al.LogLoss)) {
			early = append(early, stat.Mean(run[:min(10, len(run))], nil))
		}
		return stats.Mean(early)
	}
}

func lastDifference(o Outcome) report.Interval {
	last := func(method string) []float64 { return o.runs(method, al.LogLoss).Last() }
	return againstBest(last, ActiveRobust, PassiveStandard, PassiveReweighted, PassiveRobust)
}

func worstOverGuessing(method string) func(Outcome) report.Interval {
	return func(o Outcome) report.Interval {
		runs := o.runs(method, al.LogLoss)
		losses := runs.At(floats.MaxIdx(runs.Means()))
		floats.AddConst(-1, losses)
		return stats.Mean(losses)
	}
}

// steadiness compares how far each split's curve lies from the mean curve.
func steadiness(o Outcome) report.Interval {
	distances := func(method string) (far []float64) {
		runs := o.runs(method, al.LogLoss)
		mean := runs.Means()
		for _, run := range runs {
			far = append(far, floats.Distance(run, mean, 1)/float64(len(run)))
		}
		return far
	}
	return againstBest(distances, ActiveRobust, PassiveStandard)
}

func overconfidence(o Outcome) report.Interval {
	return stats.Paired(o.averages(ActiveRobust, al.LogLoss), o.averages(ActiveRobust, al.Entropy))
}

func (c claim) verdict(found report.Interval) string {
	switch {
	case found.Low > 0:
		return "no"
	case found.High < 0:
		return "yes"
	case c.allowsTie && found.Low <= 0:
		return "level"
	}
	return "unclear"
}

// judge returns the verdict and the measurement on a set that the claim is made for.
func (c claim) judge(o Outcome) string {
	if c.except != "" && c.except == o.Name {
		return "not claimed"
	}
	found := c.measure(o)
	return fmt.Sprintf("%s (%+.2f)", c.verdict(found), found.Mean)
}

// Claims returns a table of the paper's claims, with a verdict and a measurement
// for each set that they are made for. It is an error unless the paper's seven [Methods] were run.
func (r *Results) Claims() (report.Report, error) {
	for _, m := range Methods() {
		if !slices.Contains(r.methods, m.Name) {
			return report.Report{}, fmt.Errorf("the claims need the paper's seven methods, and %q was not run: leave the protocol's Methods nil", m.Name)
		}
	}
	t := report.Table{Caption: "The paper's claims", Header: r.header("Claim", "Difference in")}
	for _, c := range claims {
		cells := []any{c.statement, c.measured}
		for _, o := range r.Outcomes {
			cells = append(cells, c.judge(o))
		}
		t.AddRow(cells...)
	}
	rep := r.caveats()
	rep.Add(t)
	rep.Say("Each number is a mean over the splits, taken along the whole curve unless it says otherwise, and is below 0 where the claim is true. " +
		"The verdict follows its 95%% interval. Where that includes 0, it is \"level\" for a claim that a tie satisfies and \"unclear\" for any other.")
	return rep, nil
}
