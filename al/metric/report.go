package metric

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/report"
)

// String returns the report as plain text.
func (e *Evaluation) String() string { return e.Report().String() }

// Report sets the model against guessing, names what it misses, and gives the
// figures and charts. It calls the model better or worse than a guess only where
// the guess lies outside the model's interval. Its size is bounded.
func (e *Evaluation) Report() report.Report {
	r := report.Report{Title: e.Title}
	for _, note := range e.Notes {
		r.Add(report.Text(note))
	}
	if e.Regression != nil {
		r.Add(e.Regression.blocks()...)
		return r
	}
	classes := e.occurring()
	switch len(classes) {
	case 0:
		r.Say("There are no labelled rows to measure.")
		return r
	case 1:
		r.Say("These rows cannot show whether the model beats guessing, because all are of the class %q. It is %s.", classes[0].Name, e.rightOn())
		r.Add(e.Confusion())
		return r
	}
	r.Say("%s %s", e.accuracyVerdict(), e.logLossVerdict())
	if remarks := e.remarks(classes); len(remarks) > 0 {
		r.Add(report.Text(strings.Join(remarks, " ")))
	}
	overall := report.Table{Caption: "All classes, with 95% intervals", Header: []string{"Measure", "Model", "Guessing"}}
	overall.AddRow("Accuracy", e.Accuracy, report.Exact(e.GuessAccuracy))
	overall.AddRow("Balanced accuracy", e.BalancedAccuracy, report.Exact(1/float64(len(classes))))
	overall.AddRow(LogLoss, e.LogLoss, report.Exact(e.GuessLogLoss))
	r.Add(overall, e.predictionTable(), e.Confusion(), e.rankingTable(), e.precisionRecallChart(), e.calibrationChart())
	return r
}

func (e *Evaluation) rightOn() string {
	return fmt.Sprintf("right on %s of %s (%s)", name.FinePercent(e.Accuracy.Mean), rows(e.Rows), percents(e.Accuracy))
}

func (e *Evaluation) beatsGuess() bool { return e.Accuracy.Low > e.GuessAccuracy }

func (e *Evaluation) accuracyVerdict() string {
	verdict := "is not clearly more accurate than"
	if e.beatsGuess() {
		verdict = "is more accurate than"
	} else if e.Accuracy.High < e.GuessAccuracy {
		verdict = "is less accurate than"
	}
	return fmt.Sprintf("The model %s always guessing %q: it is %s, against %s.", verdict, e.Commonest, e.rightOn(), name.FinePercent(e.GuessAccuracy))
}

func (e *Evaluation) logLossVerdict() string {
	verdict := "not clearly better"
	if e.LogLoss.High < e.GuessLogLoss {
		verdict = "better"
	} else if e.LogLoss.Low > e.GuessLogLoss {
		verdict = "worse"
	}
	return fmt.Sprintf("Its probabilities are %s than the class shares alone: a log loss of %.3f bits, against %.3f.", verdict, e.LogLoss.Mean, e.GuessLogLoss)
}

// remarks returns what the accuracy and the log loss hide.
func (e *Evaluation) remarks(classes []Class) (remarks []string) {
	say := func(format string, args ...any) { remarks = append(remarks, fmt.Sprintf(format, args...)) }
	var never, missed []Class
	for _, c := range classes {
		if c.Predicted == 0 {
			never = append(never, c)
		} else if c.Recall.Mean < 0.5 {
			missed = append(missed, c)
		}
	}
	if len(never) > 0 {
		say("It never predicts %s.", list(never, 3))
	}
	if len(missed) > 0 {
		slices.SortStableFunc(missed, func(a, b Class) int { return cmp.Compare(b.missed(), a.missed()) })
		say("It misses most rows of %s.", list(missed, 3))
	}
	// Only one class is tried, since among many some would pass by luck.
	if c := rarest(classes); !e.beatsGuess() && c.ROCAUC.Low > 0.5 {
		say("It does rank the rows of %q better than chance, with a ROC AUC of %v, so a threshold for a wanted recall or precision may serve.", c.Name, c.ROCAUC)
	}
	if e.RuledOut > 0 {
		say("In %s the true class has a probability of 0, as a class that the model never saw does; such a row adds 1074 bits to the summed log loss.", rows(e.RuledOut))
	}
	return remarks
}

// predictionTable and rankingTable are apart because together they are wider than a page.
func (e *Evaluation) predictionTable() report.Table {
	return e.classTable("Each class's predictions", []string{"Precision", "Recall", F1.Name}, func(c Class) []report.Interval {
		return []report.Interval{c.Precision, c.Recall, c.F1}
	})
}

func (e *Evaluation) rankingTable() report.Table {
	return e.classTable("Each class's ranking, over all thresholds", []string{ROCAUC.Name, AveragePrecision.Name}, func(c Class) []report.Interval {
		return []report.Interval{c.ROCAUC, c.AveragePrecision}
	})
}

func (e *Evaluation) classTable(caption string, names []string, figures func(Class) []report.Interval) report.Table {
	classes, which := e.shown()
	t := report.Table{Caption: caption + which, Header: append([]string{"Class", "Rows"}, names...)}
	for _, c := range classes {
		row := []any{c.Name, c.Rows}
		for _, v := range figures(c) {
			if math.IsNaN(v.Mean) {
				row = append(row, "–")
			} else {
				row = append(row, v)
			}
		}
		t.AddRow(row...)
	}
	return t
}

// list names up to limit classes, and counts the rest.
func list(classes []Class, limit int) string {
	var names []string
	for i, c := range classes {
		if i == limit && len(classes) > limit+1 {
			names = append(names, fmt.Sprint(len(classes)-limit, " other classes"))
			break
		}
		names = append(names, strconv.Quote(c.Name))
	}
	return cmp.Or(name.And(names), "none")
}

func rows(n int) string {
	if n == 1 {
		return "1 row"
	}
	return fmt.Sprint(n, " rows")
}

func percents(i report.Interval) string {
	return name.FinePercent(i.Low) + " to " + name.FinePercent(i.High)
}
