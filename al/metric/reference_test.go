package metric_test

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

// reference is one case that al/bench/reference/metrics.py wrote.
type reference struct {
	Name               string
	Truth              []int
	Weights, Confusion [][]float64
	Calibration        struct{ Given, Came []float64 }

	Accuracy, BalancedAccuracy, LogLoss, GuessLogLoss, Entropy, F1, ROCAUC, AveragePrecision float64

	Classes []struct {
		Precision, Recall, F1, ROCAUC, AveragePrecision               float64
		ThresholdAtRecall80, PrecisionAtRecall80, RecallAtPrecision60 float64
		PrecisionEnds, RecallEnds                                     []float64
	}
}

func (r reference) proba() *mat.Dense {
	proba := mat.NewDense(len(r.Truth), len(r.Classes), nil)
	proba.Apply(func(i, k int, _ float64) float64 { return r.Weights[i][k] / floats.Sum(r.Weights[i]) }, proba)
	return proba
}

func TestValuesMatchScikitLearn(t *testing.T) {
	var file struct{ Cases []reference }
	if err := json.Unmarshal(must(os.ReadFile("testdata/sklearn.json")), &file); err != nil || len(file.Cases) == 0 {
		t.Fatalf("%d cases, error %v", len(file.Cases), err)
	}
	for _, want := range file.Cases {
		t.Run(want.Name, func(t *testing.T) {
			classes := names(len(want.Classes))
			want.check(t, must(metric.FromProba(classes, want.Truth, want.proba())))
			if want.Name == "five classes" { // where rounding in the softmax has no ties to break
				logits := want.proba()
				logits.Apply(func(i, _ int, p float64) float64 { return math.Log(p) + float64(i) }, logits)
				want.check(t, must(metric.FromLogits(classes, want.Truth, logits)))
			}
		})
	}
}

func (r reference) check(t *testing.T, o *metric.Outcomes) {
	equal := func(what string, want float64, got ...float64) {
		t.Helper()
		for _, v := range got {
			if !near(v, want) {
				t.Errorf("%s = %v, want %v", what, v, want)
			}
		}
	}
	ends := func(what string, want []float64, got report.Interval) {
		t.Helper()
		if want != nil {
			equal(what+", low end", want[0], got.Low)
			equal(what+", high end", want[1], got.High)
		}
	}
	e := metric.Evaluate(o)
	equal("accuracy", r.Accuracy, e.Accuracy.Mean, 1-metric.Error.Of(o))
	equal("balanced accuracy", r.BalancedAccuracy, e.BalancedAccuracy.Mean, 1-metric.BalancedError.Of(o))
	equal("log loss", r.LogLoss, e.LogLoss.Mean, metric.LogLoss.Of(o))
	equal("log loss of the shares", r.GuessLogLoss, e.GuessLogLoss)
	equal("entropy", r.Entropy, metric.Entropy.Of(o))
	equal("F1", r.F1, metric.F1.Of(o))
	equal("ROC AUC", r.ROCAUC, metric.ROCAUC.Of(o))
	equal("average precision", r.AveragePrecision, metric.AveragePrecision.Of(o))
	if r.Name == "two classes" { // the only case with ten rows in every bin
		for i := range 10 {
			equal("probability given", r.Calibration.Given[i], e.Calibration.X[i])
			equal("share that came true", r.Calibration.Came[i], e.Calibration.Y[i].Mean)
		}
	}
	if r.Name == "five classes" { // whose emptier bins are the low ones
		for i := 1; i <= 5; i++ {
			equal("probability given", r.Calibration.Given[len(r.Calibration.Given)-i], e.Calibration.X[len(e.Calibration.X)-i])
			equal("share that came true", r.Calibration.Came[len(r.Calibration.Came)-i], e.Calibration.Y[len(e.Calibration.Y)-i].Mean)
		}
	}
	for k, want := range r.Classes {
		c := e.Classes[k]
		equal(c.Name+" precision", want.Precision, c.Precision.Mean, metric.Precision(c.Name).Of(o))
		equal(c.Name+" recall", want.Recall, c.Recall.Mean, metric.Recall(c.Name).Of(o))
		equal(c.Name+" F1", want.F1, c.F1.Mean, metric.F1Of(c.Name).Of(o))
		equal(c.Name+" ROC AUC", want.ROCAUC, c.ROCAUC.Mean, metric.ROCAUCOf(c.Name).Of(o))
		equal(c.Name+" average precision", want.AveragePrecision, c.AveragePrecision.Mean, metric.AveragePrecisionOf(c.Name).Of(o))
		ends(c.Name+" precision", want.PrecisionEnds, c.Precision)
		ends(c.Name+" recall", want.RecallEnds, c.Recall)
		for j, count := range r.Confusion[k] {
			equal(c.Name+" confusion", count, o.Count(k, j), c.PredictedAs[e.Classes[j].Name], e.Confusion().Cells[k][j].Count)
		}

		bare := must(e.ThresholdForRecall(c.Name, 0.8)).Bare
		equal(c.Name+" precision at a recall of 0.8", want.PrecisionAtRecall80, bare.Precision.Mean, must(e.PrecisionRecall(c.Name)).Lines[0].Y[80].Mean)
		if ratio := bare.Proba / want.ThresholdAtRecall80; ratio < 0.99 || ratio > 1+1e-12 {
			t.Errorf("%s threshold = %v, want %v cut short", c.Name, bare.Proba, want.ThresholdAtRecall80)
		}
		recall := 0.0
		if precise, err := e.ThresholdForPrecision(c.Name, 0.6); err == nil {
			recall = precise.Bare.Recall.Mean
		}
		equal(c.Name+" recall at a precision of 0.6", want.RecallAtPrecision60, recall)
	}
}
