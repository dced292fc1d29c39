package metric

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Metric is a named measure of predictions.
type Metric struct {
	// Name labels axes and table columns, and is the key under which results are kept.
	Name           string
	Unit           string // as in "bits"; it may be empty
	HigherIsBetter bool
	Percent        bool // values are shares, which sentences give as percentages
	// Min and Max are the least and the greatest value that it can take, at which its
	// intervals end. Either may be infinite. See [Metric.Limits] for the default.
	Min, Max float64
	// Of returns the measure, or NaN where it is undefined. It may be called from
	// several goroutines at once.
	Of func(*Outcomes) float64
}

// String returns the metric's name and unit.
func (m Metric) String() string {
	if m.Unit == "" {
		return m.Name
	}
	return m.Name + " (" + m.Unit + ")"
}

// Limits returns Min and Max. If Min is not below Max, it returns 0 and 1 for a
// Percent, and otherwise −Inf and +Inf.
func (m Metric) Limits() (low, high float64) {
	switch {
	case m.Min < m.Max:
		return m.Min, m.Max
	case m.Percent:
		return 0, 1
	}
	return math.Inf(-1), math.Inf(1)
}

// unbounded stands for +Inf, which a saved comparison cannot hold.
const unbounded = math.MaxFloat64

const classMean = "mean of classes"

// The metrics of all classes together. A mean of classes is unweighted, and is
// over the classes that occur in the truth.
var (
	// Error is the share of rows whose likeliest class is wrong. A tie of m
	// classes that includes the right one counts as 1 − 1/m of an error.
	Error = Metric{Name: "Error", Unit: "share of rows", Percent: true, Of: errorRate}
	// BalancedError is the mean of each class's Error.
	BalancedError = Metric{Name: "Balanced error", Unit: classMean, Percent: true, Of: balancedError}
	// LogLoss is the mean of −log₂ P(true class). Probabilities are not clipped,
	// except that 0 counts as 2⁻¹⁰⁷⁴, the smallest float64.
	LogLoss = Metric{Name: "Log loss", Unit: "bits", Max: unbounded, Of: logLoss}
	// Entropy is the mean of −Σ p·log₂ p: the log loss that the model expects.
	// It reads no label, so a lower value means a surer model, not a better one.
	Entropy = Metric{Name: "Entropy", Unit: "bits", Max: unbounded, Of: entropy}
	// ROCAUC is the mean of each class's [ROCAUCOf].
	ROCAUC = Metric{Name: "ROC AUC", Unit: classMean, HigherIsBetter: true, Max: 1, Of: meanROCAUC}
	// AveragePrecision is the mean of each class's [AveragePrecisionOf].
	AveragePrecision = Metric{Name: "Average precision", Unit: classMean, HigherIsBetter: true, Max: 1, Of: meanAveragePrecision}
	// F1 is the mean of each class's [F1Of].
	F1 = Metric{Name: "F1", Unit: classMean, HigherIsBetter: true, Max: 1, Of: meanF1}
)

// Precision is the share of the rows predicted as the class that belong to it,
// or 0 if no row is predicted so.
func Precision(class string) Metric {
	m := ofClass("Precision", class, (*Outcomes).precision)
	m.Unit, m.Percent = "share of its predictions", true
	return m
}

// Recall is the share of the class's rows that are predicted as it.
func Recall(class string) Metric {
	m := ofClass("Recall", class, (*Outcomes).recall)
	m.Unit, m.Percent = "share of its rows", true
	return m
}

// F1Of is the harmonic mean of the class's [Precision] and [Recall].
func F1Of(class string) Metric { return ofClass(F1.Name, class, (*Outcomes).f1) }

// ROCAUCOf is the chance that a row of the class gets a higher probability of it
// than a row of another class, a tie counting as half. It is NaN if no other
// class occurs.
func ROCAUCOf(class string) Metric { return ofClass(ROCAUC.Name, class, (*Outcomes).rocAUC) }

// AveragePrecisionOf is the mean, over the class's rows, of the precision among
// the rows whose probability of the class is at least that row's. It is the area
// under the precision-recall curve, without interpolation.
func AveragePrecisionOf(class string) Metric {
	return ofClass(AveragePrecision.Name, class, (*Outcomes).averagePrecision)
}

// classMeasure measures one class, which occurs in the truth, against the rest.
type classMeasure func(o *Outcomes, class int) float64

func ofClass(name, class string, measure classMeasure) Metric {
	return Metric{Name: name + " of " + class, HigherIsBetter: true, Max: 1, Of: func(o *Outcomes) float64 {
		if k := slices.Index(o.classes, class); k >= 0 && o.rows[k] > 0 {
			return measure(o, k)
		}
		return math.NaN()
	}}
}

// mean returns the mean of a measure over the classes that occur.
func (o *Outcomes) mean(measure classMeasure) float64 {
	var sum, occurring float64
	for k, n := range o.rows {
		if n > 0 {
			sum += measure(o, k)
			occurring++
		}
	}
	return sum / occurring
}

func errorRate(o *Outcomes) float64            { return floats.Sum(o.wrong) / float64(o.Len()) }
func balancedError(o *Outcomes) float64        { return o.mean((*Outcomes).missRate) }
func logLoss(o *Outcomes) float64              { return o.loss / float64(o.Len()) / math.Ln2 }
func entropy(o *Outcomes) float64              { return o.entropy / float64(o.Len()) / math.Ln2 }
func meanROCAUC(o *Outcomes) float64           { return o.mean((*Outcomes).rocAUC) }
func meanAveragePrecision(o *Outcomes) float64 { return o.mean((*Outcomes).averagePrecision) }
func meanF1(o *Outcomes) float64               { return o.mean((*Outcomes).f1) }

func (o *Outcomes) right(k int) float64            { return o.Count(k, k) }
func (o *Outcomes) missRate(k int) float64         { return o.wrong[k] / o.rows[k] }
func (o *Outcomes) recall(k int) float64           { return o.right(k) / o.rows[k] }
func (o *Outcomes) f1(k int) float64               { return 2 * o.right(k) / (o.rows[k] + o.predicted(k)) }
func (o *Outcomes) rocAUC(k int) float64           { return o.ranking(k).rocAUC() }
func (o *Outcomes) averagePrecision(k int) float64 { return o.ranking(k).averagePrecision() }

func (o *Outcomes) precision(k int) float64 {
	if o.predicted(k) == 0 {
		return 0
	}
	return o.right(k) / o.predicted(k)
}
