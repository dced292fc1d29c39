package al

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/querist-al/querist/al/internal/advice"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/report"
)

// Report returns the status as sentences, tables and charts.
func (s *Status) Report() report.Report {
	r := report.Report{Title: "Labelling " + s.Table}
	r.Say("%d of %d rows are labelled, %d skipped%s and %d left.", s.Labelled, s.Rows, s.Skipped, name.If(s.Tied > 0, ", %d tied", s.Tied), s.left())
	s.reportTrouble(&r)
	r.Say("%s: %s.", map[Advice]string{GoOn: "Go on", NoSignal: "Pause", Settled: "You can stop", BudgetSpent: "Time to stop", Finished: "You can stop", RecallReached: "You can stop"}[s.Advice], s.Reason)
	r.Add(s.Search.Report().Blocks...)
	if s.Audit != nil || !s.mostlyLabelled() && s.Best == nil && s.Search == nil {
		r.Add(s.Audit.Report().Blocks...)
	}
	if s.Evaluation != nil {
		r.Add(s.Evaluation.Report().Blocks...)
	} else if s.mostlyLabelled() && s.Giveaway != "" {
		r.Say("Cross-validation waits until column %q is settled.", s.Giveaway)
	}
	if s.Best != nil {
		r.Add(s.Best.Report().Blocks...)
	}
	if len(s.Classes) > 0 {
		counts := report.Table{Header: []string{"Class", "Labels"}}
		for i, class := range s.Classes {
			counts.AddRow(class, s.Counts[i])
		}
		r.Add(counts)
	}
	if s.Agreement != nil {
		r.Add(s.Agreement.Report().Blocks...)
	}
	if len(s.Changes) > 0 && !s.numeric {
		r.Add(s.changeBars())
	}
	if len(s.Suspects) > 0 {
		r.Add(s.suspectTable())
	}
	return r
}

// String returns the report as text.
func (s *Status) String() string { return s.Report().String() }

// reportTrouble adds a sentence on each thing amiss in the table or the journal.
func (s *Status) reportTrouble(r *report.Report) {
	if s.SetAside > 0 {
		r.Say("%d more labels are set aside, since their rows are missing from the table.", s.SetAside)
	}
	if len(s.Reattached) > 0 {
		r.Say("%d labels were re-attached to rows whose cells had changed: rows %s.", len(s.Reattached), name.List(s.Reattached, strconv.Itoa))
	}
	if len(s.Conflicts) > 0 {
		r.Say("For %d rows the table's label is not the answer that was given; Label settles each. %s.", len(s.Conflicts), name.List(s.Conflicts, func(c Conflict) string {
			return fmt.Sprintf("Row %d counts as %q (answered %q, and the table has %q)", c.Row, c.Label, c.Answer, c.InTable)
		}))
	}
	if s.Unfinished != "" {
		r.Say("The journal ends in a line that is not a whole entry, and does not count: %.200q.", s.Unfinished)
	}
	if s.Giveaway != "" {
		r.Say("Column %q gives the label away, so the model can read the answer. Add data.Drop(%[2]s) to ignore it, data.Label(%[1]q) or data.Target if it holds the labels, or data.Trust(%[2]s) if new rows will have it before they are labelled.", s.Giveaway, s.giveaways)
	}
	if s.searchNote != "" {
		r.Say("%s", s.searchNote)
	}
	if s.leftOut != "" {
		r.Say("%s", s.leftOut)
	}
}

// changeBars shows the classes that changed most, and the limit for them.
func (s *Status) changeBars() report.Bars {
	const most = 12
	changes := slices.SortedStableFunc(slices.Values(s.Changes), func(a, b Change) int { return cmp.Compare(b.Share, a.Share) })
	bars := report.Bars{
		Title: fmt.Sprintf("How much the last %d labels changed each class", changes[0].To-changes[0].From),
		Axis:  report.Axis{Name: "Predictions changed (%)"},
	}
	if len(changes) > most {
		changes, bars.Title = changes[:most], fmt.Sprintf("%s: the %d highest", bars.Title, most)
	}
	for _, c := range append(changes, Change{Class: "Limit for stopping", Share: advice.SettledLimit(s.Labelled)}) {
		bars.Names, bars.Values = append(bars.Names, c.Class), append(bars.Values, report.Exact(100*c.Share))
	}
	return bars
}
