package metric

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/querist-al/querist/al/report"
)

const (
	calibrationBins = 10
	minBinRows      = 10  // a bin with fewer is joined to its neighbour
	recallSteps     = 100 // along a precision-recall curve
	maxCurves       = 5   // in a report's precision-recall chart

	// A report shows up to maxClasses classes whole, and worstClasses of more.
	maxClasses   = 30
	worstClasses = 15
)

// bin sums the probabilities given to some events, and counts those that came true.
type bin struct{ rows, proba, came float64 }

func (b *bin) add(other bin) {
	*b = bin{b.rows + other.rows, b.proba + other.proba, b.came + other.came}
}

func (o *Outcomes) calibration() report.Curve {
	curve := report.Curve{Name: "Likeliest class"}
	var likeliest []int
	claims := func(row int) []int {
		likeliest = o.likeliest(likeliest, row)
		return likeliest
	}
	if len(o.classes) == 2 {
		rarer := []int{1}
		if o.rows[0] < o.rows[1] {
			rarer[0] = 0
		}
		curve.Name, claims = o.classes[rarer[0]], func(int) []int { return rarer }
	}
	var bins [calibrationBins]bin
	for row, truth := range o.truth {
		claimed := claims(row)
		event := bin{rows: 1, proba: o.Proba(row, claimed[0])}
		if slices.Contains(claimed, truth) {
			event.came = 1 / float64(len(claimed))
		}
		bins[min(int(event.proba*calibrationBins), calibrationBins-1)].add(event)
	}
	var joined bin
	left := float64(o.Len())
	for _, b := range bins {
		joined.add(b)
		if left -= b.rows; joined.rows >= minBinRows && left >= minBinRows || joined.rows > 0 && left == 0 {
			curve.X, curve.Y = append(curve.X, joined.proba/joined.rows), append(curve.Y, share(joined.came, joined.rows))
			joined = bin{}
		}
	}
	return curve
}

func (e *Evaluation) calibrationChart() report.Curves {
	diagonal := []float64{0, 1}
	return report.Curves{
		Title: "Calibration", X: report.Axis{Name: "Probability given"}, Y: report.Axis{Name: "Share that came true"},
		Lines: []report.Curve{e.Calibration, report.Reference("Calibrated", diagonal, diagonal)},
	}
}

// PrecisionRecall returns a chart of a class's precision at the highest
// threshold that reaches each recall, in steps of 0.01, beside the precision of
// rows picked at random. Each point's interval holds for that point alone.
func (e *Evaluation) PrecisionRecall(class string) (report.Curves, error) {
	c, err := e.Class(class)
	if err != nil {
		return report.Curves{}, err
	}
	return precisionRecall(c), nil
}

func precisionRecall(classes ...Class) report.Curves {
	chart := report.Curves{Title: "Precision and recall", X: report.Axis{Name: "Recall"}, Y: report.Axis{Name: "Precision", Share: true}}
	for _, class := range classes {
		r, curve := class.ranking, report.Curve{Name: class.Name}
		for step := 0.0; step <= recallSteps && len(r.cuts) > 0; step++ {
			c := r.cuts[sort.Search(len(r.cuts), func(i int) bool { return r.cuts[i].positives*recallSteps >= step*r.positives })]
			curve.X, curve.Y = append(curve.X, step/recallSteps), append(curve.Y, share(c.positives, c.flagged()))
		}
		chart.Lines = append(chart.Lines, curve)
	}
	if len(classes) == 1 {
		chance := classes[0].ranking.chance()
		chart.Lines = append(chart.Lines, report.Reference("Rows picked at random", []float64{0, 1}, []float64{chance, chance}))
	}
	return chart
}

// precisionRecallChart draws the rarer of two classes, and the weakest of more.
func (e *Evaluation) precisionRecallChart() report.Curves {
	classes := e.occurring()
	if len(classes) == 2 {
		return precisionRecall(rarest(classes))
	} else if len(classes) <= maxCurves {
		return precisionRecall(classes...)
	}
	// The high end passes over classes with too few rows to be judged weak.
	slices.SortStableFunc(classes, func(a, b Class) int { return cmp.Compare(a.AveragePrecision.High, b.AveragePrecision.High) })
	chart := precisionRecall(classes[:maxCurves]...)
	chart.Title += fmt.Sprintf(" of the %d weakest classes", maxCurves)
	return chart
}

// shown returns the classes for the tables and the matrix: those that occur and
// then those that are only predicted, or the worst of too many. It also returns
// words for a title, which are empty if none is left out.
func (e *Evaluation) shown() (classes []Class, which string) {
	classes = e.occurring()
	for _, c := range e.Classes {
		if c.Rows == 0 && c.Predicted > 0 {
			classes = append(classes, c)
		}
	}
	if len(classes) <= maxClasses {
		return classes, ""
	}
	which = fmt.Sprintf(", for the %d of %d classes with the most rows missed", min(worstClasses, len(e.occurring())), len(classes))
	classes = e.occurring()
	slices.SortStableFunc(classes, func(a, b Class) int { return cmp.Compare(b.missed(), a.missed()) })
	return classes[:min(worstClasses, len(classes))], which
}

func (c Class) missed() float64 { return float64(c.Rows) - c.PredictedAs[c.Name] }

// Confusion returns the confusion matrix. Of more than 30 classes it has the 15
// with the most rows missed, and a last column for all the others.
func (e *Evaluation) Confusion() report.Confusion {
	classes, which := e.shown()
	matrix := report.Confusion{Title: "Confusion matrix" + which}
	for _, c := range classes {
		matrix.Predicted = append(matrix.Predicted, c.Name)
		if c.Rows == 0 {
			continue
		}
		var cells []report.Cell
		rest := float64(c.Rows)
		add := func(count float64) {
			cells, rest = append(cells, report.Cell{Count: count, Share: share(count, float64(c.Rows))}), rest-count
		}
		for _, as := range classes {
			add(c.PredictedAs[as.Name])
		}
		if which != "" {
			add(max(0, rest))
		}
		matrix.Truth, matrix.Cells = append(matrix.Truth, c.Name), append(matrix.Cells, cells)
	}
	if which != "" {
		matrix.Predicted = append(matrix.Predicted, "(all others)")
	}
	return matrix
}
