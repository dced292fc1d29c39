package density

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/report"
)

// Moved returns the names of the columns that moved, the furthest first.
func (r *ShiftReport) Moved() []string {
	var names []string
	for _, c := range r.Columns {
		if c.Moved {
			names = append(names, c.Name)
		}
	}
	return names
}

// Report gives the finding in words, then its figures and the ten columns that differ most.
func (r *ShiftReport) Report() report.Report {
	const listed = 10
	out := report.Report{Title: fmt.Sprintf("Shift from %d source rows to %d target rows", r.SourceRows, r.TargetRows)}
	out.Say("%s", r.finding())
	if r.Shifted {
		for _, text := range r.advice() {
			out.Say("%s", text)
		}
	}

	figures := report.Table{Header: []string{"Quantity", "Value", "With no shift"}}
	figures.AddRow("Effective sample size", fmt.Sprintf("%.0f", r.EffectiveSize), r.SourceRows)
	figures.AddRow("E[w²], for w = target density / source density", fmt.Sprintf("%.2f", r.SecondMoment), "1.00")
	figures.AddRow("Importance-weighting bound, up to a constant", fmt.Sprintf("%.2f", r.Bound),
		fmt.Sprintf("%.2f", r.Bound/math.Sqrt(r.SecondMoment)))
	figures.AddRow("Largest weight, at a row of either table", fmt.Sprintf("%.2f", r.LargestWeight), "1.00")
	figures.AddRow("Source rows whose weight was clipped", name.FinePercent(r.Clipped), name.FinePercent(0))
	figures.AddRow("Target rows beyond the source", name.FinePercent(r.Uncovered), name.FinePercent(0))
	figures.AddRow("Classifier's AUC on held-out rows", fmt.Sprintf("%.2f", r.AUC), "0.50")

	moves := report.Table{Caption: "Columns", Header: []string{"Column", "Source mean (sd)", "Target mean (sd)", "Distance (0 to 1)", "Moved"}}
	if len(r.Columns) > listed {
		moves.Caption = fmt.Sprintf("The %d of %d columns that differ most", listed, len(r.Columns))
	}
	for _, c := range r.Columns[:min(listed, len(r.Columns))] {
		moved := "no"
		if c.Moved {
			moved = "yes"
		}
		moves.AddRow(c.Name, fmt.Sprintf("%.4g (%.3g)", c.SourceMean, c.SourceSD),
			fmt.Sprintf("%.4g (%.3g)", c.TargetMean, c.TargetSD), fmt.Sprintf("%.2f", c.Distance), moved)
	}
	out.Add(figures, moves)
	return out
}

// String returns the report as text.
func (r *ShiftReport) String() string { return r.Report().String() }

func (r *ShiftReport) finding() string {
	const named, few = 5, 30
	moved := r.Moved()
	switch fewest := min(r.SourceRows, r.TargetRows); {
	case !r.Shifted && fewest < few:
		return fmt.Sprintf("There is no shift that these rows can show, but with only %d in one table, even a large one could be missed.", fewest)
	case !r.Shifted:
		return "There is no shift that these rows can show: no column moved by more than chance, and a classifier " +
			"cannot tell the tables apart. The source needs no weights."
	case len(moved) == 0:
		return "The tables differ. No column moved clearly on its own, but a classifier tells the rows apart by their combinations."
	}
	list := strings.Join(moved[:min(named, len(moved))], ", ")
	if len(moved) > named {
		list += fmt.Sprintf(" and %d more", len(moved)-named)
	}
	return fmt.Sprintf("The tables differ. %d of %d columns moved: %s.", len(moved), len(r.Columns), list)
}

// advice says what to do about each cause, and then what weights can do. While a
// stamp sets the tables apart, the weights say nothing about the other columns.
func (r *ShiftReport) advice() (paragraphs []string) {
	say := func(format string, args ...any) { paragraphs = append(paragraphs, fmt.Sprintf(format, args...)) }
	caused := map[Cause][]string{}
	for _, c := range r.Columns {
		caused[c.Cause] = append(caused[c.Cause], strconv.Quote(c.Name))
	}
	list := func(cause Cause) string {
		return name.List(caused[cause], func(quoted string) string { return quoted })
	}
	stamps := caused[Stamp]
	if len(stamps) > 0 {
		rest := "No other column moved."
		if len(r.Moved()) > len(stamps) {
			rest = "Then compare the tables again, to see what the other columns' shift costs."
		}
		say("What looks like a time stamp or a counter has moved on: %s. If it only says when a row was made, it is no use for later rows, "+
			"and the figures below overstate the shift. Leave it out of both tables with data.Drop(%s). %s", list(Stamp), strings.Join(stamps, ", "), rest)
	}
	if len(caused[OutOfRange]) > 0 {
		say("Most of the target lies outside the source's range in %s. Check that units and codes are the same in both tables, "+
			"and leave out a column that only says when or where a row was made, as with data.Drop(%s).", list(OutOfRange), caused[OutOfRange][0])
	}
	if len(caused[Missing]) > 0 {
		say("The share of missing values changed: %s. Check first that both tables were collected and saved in the same way.", list(Missing))
	}
	if len(stamps) == 0 {
		say("%s", r.weighting())
	}
	return paragraphs
}

func (r *ShiftReport) weighting() string {
	const muchUncovered, noisyMoment, notableMoment = 0.1, 5, 1.25
	worth := fmt.Sprintf("Weighted to resemble the target, the %d source rows are worth about %.0f.", r.SourceRows, r.EffectiveSize)
	switch {
	case r.Uncovered > muchUncovered:
		return fmt.Sprintf("%s And %s of the target lies beyond every source row, where no weight can help. "+
			"Label some target rows, or use learner.RBA, which is less sure of itself there.", worth, name.Percent(r.Uncovered))
	case r.SecondMoment > noisyMoment:
		return worth + " A few rows would carry most of the weight, so a weighted fit will be noisy. " +
			"Label some target rows, or use learner.RBA, which needs no large weights."
	case r.SecondMoment > notableMoment:
		return worth + " Scores measured on the source may not hold on the target. Weights can correct that, " +
			"provided that the same inputs still lead to the same classes."
	}
	return worth + " The shift is real but small, and weights would change little."
}
