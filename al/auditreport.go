package al

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/report"
)

// Report returns the result as sentences, and a table of the classes.
func (a *AuditResult) Report() (r report.Report) {
	switch {
	case a == nil:
		r.Say("Accuracy is not known: rows that were queried for being hard cannot measure it. Audit draws a random sample that can.")
		return r
	case a.Outstanding > 0:
		r.Say("An audit is under way: %d of its %d rows are still to label, and they come next. Its figures come once each is labelled or skipped.", a.Outstanding, a.Drawn)
	case !a.hasResult():
		r.Say("No row of the latest audit was labelled, so it measures nothing.")
	case a.Evaluation != nil:
		r = a.numberReport()
	default:
		r.Say("%s", a.summary())
		if remark := a.rareClass(); remark != "" {
			r.Say("%s", remark)
		}
		t := report.Table{Caption: fmt.Sprintf("Each class among those %d rows, with 95%% intervals", a.Population), Header: []string{"Class", "Rows", "Precision", "Recall"}}
		for _, c := range a.Classes {
			t.AddRow(c.Name, rowsText(c.Count), shareText(c.Precision), shareText(c.Recall))
		}
		r.Add(t)
	}
	if a.Previous != nil {
		r.Say("The audit before it stands.")
		r.Add(a.Previous.Report().Blocks...)
	}
	return r
}

// String returns the report as text.
func (a *AuditResult) String() string { return a.Report().String() }

func (a *AuditResult) summary() string {
	text := fmt.Sprintf("Audit: with %d labels, the model was right on %d of %d rows drawn at random from the other %d. Weighing each by its chance of being drawn gives an accuracy of %s (95%% interval %s to %s).",
		a.Labels, a.Right, a.Right+a.Wrong, a.Population, name.Percent(a.Accuracy.Mean), name.Percent(a.Accuracy.Low), name.Percent(a.Accuracy.High))
	if passed := a.Drawn - a.Right - a.Wrong; passed > 0 {
		text += fmt.Sprintf(" Another %d got no label; the intervals allow for any answer there, and the estimates take them to be like the rest.", passed)
	}
	return text + a.since()
}

// numberReport is the report of a finished audit of a numeric target.
func (a *AuditResult) numberReport() (r report.Report) {
	text := fmt.Sprintf("Audit: the model of %d labels was measured on %d rows drawn at random from the other %d.", a.Labels, a.Evaluation.Rows, a.Population)
	if passed := a.Drawn - a.Evaluation.Rows; passed > 0 {
		text += fmt.Sprintf(" Another %d got no label, and the figures hold only if those are like the rest.", passed)
	}
	r.Say("%s%s", text, a.since())
	r.Add(a.Evaluation.Report().Blocks...)
	return r
}

func (a *AuditResult) since() string {
	return name.If(a.LabelsSince > 0, " The figures are of that model, and today's has %d labels.", a.Labels+a.Right+a.Wrong+a.LabelsSince)
}

// rareClass returns a remark on the rarest class if the accuracy hides it, or "".
func (a *AuditResult) rareClass() string {
	const rare = 0.2 // of an even share
	c := slices.MinFunc(a.Classes, func(x, y AuditClass) int { return cmp.Compare(x.Count.Mean, y.Count.Mean) })
	switch {
	case c.Count.Mean*float64(len(a.Classes)) > rare*float64(a.Population):
		return ""
	case c.Count.Mean == 0:
		return fmt.Sprintf("That accuracy says little about class %q. The audit met none of it, and up to %.0f rows could be.", c.Name, math.Ceil(c.Count.High))
	}
	return fmt.Sprintf("That accuracy says little about class %q, which is rare: about %s rows, of which the model finds between %s and %s. "+
		"Go by that range: more could lie among the many rows that the model is sure of, and only a larger audit can rule them out.",
		c.Name, rowsText(c.Count), name.Percent(c.Recall.Low), name.Percent(c.Recall.High))
}

func rowsText(rows report.Interval) string {
	const slack = 1e-6 // so that rounding outwards leaves a whole number as it is
	return fmt.Sprintf("%.0f (%.0f to %.0f)", rows.Mean, math.Floor(rows.Low+slack), math.Ceil(rows.High-slack))
}

func shareText(share report.Interval) string {
	if math.IsNaN(share.Mean) {
		return "–"
	}
	return fmt.Sprintf("%s (%s to %s)", name.Percent(share.Mean), name.Percent(share.Low), name.Percent(share.High))
}
