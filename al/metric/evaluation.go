package metric

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/report"
)

// Evaluation says how good predictions are, overall and for each class. Its 95%
// intervals are for new rows like the ones measured, and hold if those were drawn
// independently and the model did not learn from them.
type Evaluation struct {
	Title string   // of the report
	Notes []string // paragraphs that the report shows first

	Rows int
	// Regression is nil for classes. For a numeric target, it takes the place of all that follows.
	Regression *Regression

	Accuracy         report.Interval // 1 − [Error]
	BalancedAccuracy report.Interval // 1 − [BalancedError], the mean recall
	LogLoss          report.Interval // in bits
	RuledOut         int             // rows whose true class was given a probability of 0

	// What can be had with no model: the accuracy of always guessing the
	// commonest class, and the log loss of giving every row the class shares.
	Commonest                   string
	GuessAccuracy, GuessLogLoss float64

	Classes []Class // in the order of the outcomes

	// Calibration sets how often a class came true against the mean probability
	// that it was given, in up to ten bins. With two classes it is of the rarer,
	// and otherwise of each row's likeliest.
	Calibration report.Curve
}

// Class is the evaluation of one class against the rest. The intervals are NaN
// if it does not occur in the truth.
type Class struct {
	Name      string
	Rows      int     // that are of the class
	Predicted float64 // rows predicted as the class, with ties shared out
	// PredictedAs is the class's row of the confusion matrix, without the zeros.
	PredictedAs map[string]float64

	Precision, Recall, F1    report.Interval
	ROCAUC, AveragePrecision report.Interval

	ranking ranking
}

// Evaluate measures the outcomes. Its time grows as classes × rows × log rows.
//
// Shares have Clopper–Pearson intervals, and F1 has that of the Jaccard index.
// ROC AUC and average precision have the Clopper–Pearson interval of an effective
// number of rows, so that a perfect score on a few rows has a wide one. Log loss
// has a gamma interval, which cannot foresee a mistake far costlier than any seen.
func Evaluate(o *Outcomes) *Evaluation {
	e := &Evaluation{Title: "Evaluation", Accuracy: undefined(), BalancedAccuracy: undefined(), LogLoss: undefined()}
	if o == nil || o.Len() == 0 {
		return e
	}
	if o.Numeric() {
		e.Rows, e.Regression = o.Len(), o.numbers.evaluate()
		return e
	}
	n, commonest := float64(o.Len()), floats.MaxIdx(o.rows)
	e.Rows, e.Commonest, e.GuessAccuracy = o.Len(), o.classes[commonest], o.rows[commonest]/n
	right := 0.0
	for k, rows := range o.rows {
		e.Classes = append(e.Classes, o.evaluateClass(k))
		if rows > 0 {
			right += o.right(k)
			e.GuessLogLoss += rows / n * math.Log2(n/rows)
		}
	}
	e.Accuracy, e.BalancedAccuracy, e.LogLoss = share(right, n), meanRecall(e.Classes), o.logLossInterval()
	e.RuledOut = floats.Count(func(loss float64) bool { return loss == maxLoss }, o.converted().loss)
	e.Calibration = o.calibration()
	return e
}

func (o *Outcomes) evaluateClass(k int) Class {
	c := Class{Name: o.classes[k], Rows: int(o.rows[k]), Predicted: o.predicted(k), ranking: o.ranking(k)}
	if c.Rows == 0 {
		c.Precision, c.Recall, c.F1, c.ROCAUC, c.AveragePrecision = undefined(), undefined(), undefined(), undefined(), undefined()
		return c
	}
	c.PredictedAs = map[string]float64{}
	for j, count := range o.confusion()[k] {
		if count > 0 {
			c.PredictedAs[o.classes[j]] = count
		}
	}
	c.Precision, c.Recall, c.F1 = o.precisionInterval(k), share(o.right(k), o.rows[k]), o.f1Interval(k)
	c.ROCAUC, c.AveragePrecision = c.ranking.rocAUCInterval(), c.ranking.averagePrecisionInterval()
	return c
}

// Class returns the evaluation of the named class. It is an error if the class
// is unknown or does not occur in the truth.
func (e *Evaluation) Class(name string) (Class, error) {
	k := slices.IndexFunc(e.Classes, func(c Class) bool { return c.Name == name })
	switch {
	case k < 0:
		return Class{}, fmt.Errorf("there is no class %q: the classes are %s", name, list(e.Classes, 10))
	case e.Classes[k].Rows == 0:
		return Class{}, fmt.Errorf("no row is of the class %q, so it cannot be measured: label some that are", name)
	}
	return e.Classes[k], nil
}

// occurring returns the classes that occur in the truth.
func (e *Evaluation) occurring() []Class {
	return slices.DeleteFunc(slices.Clone(e.Classes), func(c Class) bool { return c.Rows == 0 })
}

// rarest returns the class with the fewest rows, or the last of those that tie,
// since of two classes the second is by custom the positive.
func rarest(classes []Class) Class {
	best := classes[0]
	for _, c := range classes {
		if c.Rows <= best.Rows {
			best = c
		}
	}
	return best
}
