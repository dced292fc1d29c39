package metric

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mathext"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/report"
)

// Threshold is a rule for flagging rows as a class, chosen to give a wanted
// recall or precision on new rows.
//
// A threshold that just reaches the wanted value on the rows at hand is about as
// likely as not to fall short on new rows. So the rule has a margin, which shrinks
// as the rows grow in number.
type Threshold struct {
	Class  string
	Goal   string // "recall" or "precision"
	Wanted float64

	Rule
	// Assured reports whether the rows show, with 95% confidence, that the rule
	// gives the wanted value on new rows. If they show that of no rule, it is the
	// one with the best evidence.
	Assured bool

	Bare  Rule    // the rule with no margin
	Share float64 // of the rows that are of the class: the precision of picking at random
}

// Rule flags the rows whose probability of a class is at least Proba. Its figures
// come from the rows on which it was chosen, which flatters a precision that was sought.
type Rule struct {
	Proba             float64 // with no more digits than those rows call for
	Recall, Precision report.Interval
	Flagged           float64 // the share of all rows
}

// goal is something to want of a threshold.
type goal struct {
	name string
	// trials returns the number of rows, of which the cut's positives are the share wanted.
	trials func(ranking, cut) float64
	// upward says that low thresholds are preferred, as they give more recall.
	upward bool
	// risk is the chance allowed of assuring one cut wrongly.
	risk float64
}

// ThresholdForRecall returns the highest threshold at which the recall's whole
// interval is at or above wanted. That takes 36 rows of the class for a recall of
// 0.9, and 368 for 0.99. It is an error if only a threshold of 0 reaches wanted.
func (e *Evaluation) ThresholdForRecall(class string, wanted float64) (*Threshold, error) {
	return e.threshold(class, wanted, goal{name: "recall", risk: 0.025, trials: func(r ranking, _ cut) float64 { return r.positives }})
}

// ThresholdForPrecision returns the lowest threshold at which the precision is
// shown to be at least wanted. Precision can rise and fall with the threshold, and
// any of many may pass by luck, so each faces a binomial test at the level 0.001.
// That takes 66 flagged rows with no mistake for a precision of 0.9. It is an
// error if no threshold above 0 reaches wanted on these rows.
func (e *Evaluation) ThresholdForPrecision(class string, wanted float64) (*Threshold, error) {
	return e.threshold(class, wanted, goal{name: "precision", risk: 0.001, upward: true, trials: func(_ ranking, c cut) float64 { return c.flagged() }})
}

func (e *Evaluation) threshold(className string, wanted float64, g goal) (*Threshold, error) {
	class, err := e.Class(className)
	if err != nil {
		return nil, err
	}
	if !(0 < wanted && wanted <= 1) {
		return nil, fmt.Errorf("a wanted %s must be above 0 and at most 1, as in 0.9, and not %v", g.name, wanted)
	}
	r := class.ranking
	if r.negatives == 0 {
		return nil, fmt.Errorf("all the rows are of the class %q, so they cannot show what a threshold would flag wrongly", className)
	}
	order := slices.All[[]cut]
	if g.upward {
		order = slices.Backward
	}
	t := &Threshold{Class: className, Goal: g.name, Wanted: wanted, Share: r.chance()}
	var chosen cut
	most, leastLuck := 0.0, math.Inf(1)
	for _, c := range order(r.cuts) {
		if c.threshold == 0 {
			continue // it would flag every row, whatever the model said
		}
		n := g.trials(r, c)
		if most = max(most, c.positives/n); c.positives/n < wanted {
			continue
		}
		if t.Bare.Proba == 0 {
			t.Bare = r.rule(c)
		}
		// The chance of so many positives in n trials, were the true share only the wanted one.
		if luck := mathext.RegIncBeta(c.positives, n-c.positives+1, wanted); luck < leastLuck {
			chosen, leastLuck = c, luck
		}
		if t.Assured = leastLuck <= g.risk; t.Assured {
			break
		}
	}
	if most < wanted {
		return nil, fmt.Errorf("a %s of %s for %q is out of reach: on these rows no threshold above 0 gives more than %s", g.name, name.GivenPercent(wanted), className, name.FinePercent(most))
	}
	t.Rule = r.rule(chosen)
	return t, nil
}

func (r ranking) rule(c cut) Rule {
	return Rule{
		Proba: shortest(c.next, c.threshold), Flagged: c.flagged() / (r.positives + r.negatives),
		Recall: share(c.positives, r.positives), Precision: share(c.positives, c.flagged()),
	}
}

// shortest cuts high to the fewest digits, from three, that leave it above low.
// A threshold can then be copied from a report and flag the same rows.
func shortest(low, high float64) float64 {
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(high, 'e', -1, 64), "e")
	for n := len("1.23"); n < len(digits); n++ {
		if v, _ := strconv.ParseFloat(digits[:n]+"e"+exponent, 64); v > low { // a formatted float parses
			return v
		}
	}
	return high
}

// String returns the report as plain text.
func (t *Threshold) String() string { return t.Report().String() }

// Report gives the rule, says whether it can be relied on, and sets it beside the bare one.
func (t *Threshold) Report() report.Report {
	goal := fmt.Sprintf("a %s of %s", t.Goal, name.GivenPercent(t.Wanted))
	r := report.Report{Title: fmt.Sprintf("Threshold for %s on %q", goal, t.Class)}
	rule := fmt.Sprintf("a row as %q where its probability is at least %v", t.Class, t.Proba)
	if t.Assured {
		r.Say("Flag %s. With 95%% confidence, that gives %s or more on new rows like these.", rule, goal)
	} else {
		r.Say("These rows cannot assure %s on new rows, once the luck of picking among thresholds is allowed for. The best supported rule flags %s; check it on more labelled rows before you rely on it.", goal, rule)
	}
	if t.Precision.Low <= t.Share {
		r.Say("Its precision is not clearly above the %s of rows picked at random.", name.FinePercent(t.Share))
	}
	table := report.Table{
		Caption: "On the rows that chose it, with 95% intervals",
		Header:  []string{"Rule", "Threshold", "Recall", "Precision", "Rows flagged"},
	}
	add := func(title string, rule Rule) {
		table.AddRow(title, rule.Proba, rule.Recall, rule.Precision, name.FinePercent(rule.Flagged))
	}
	add("Chosen", t.Rule)
	if t.Bare == t.Rule {
		r.Add(table)
		return r
	}
	add("With no margin", t.Bare)
	r.Add(table)
	r.Say("A threshold with no margin just reaches the %s on these rows, and is about as likely as not to fall short on new rows.", t.Goal)
	return r
}
