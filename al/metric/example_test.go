package metric_test

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/metric"
)

// payments returns a model's predictions for 2,000 payments, one in ten of them a fraud.
func payments() *metric.Outcomes {
	random := rand.New(rand.NewPCG(1, 1))
	truth, proba := make([]int, 2000), mat.NewDense(2000, 2, nil)
	for i := range truth {
		logOdds := 2.5*random.NormFloat64() - 5
		if i%10 == 0 {
			truth[i], logOdds = 1, logOdds+6
		}
		p := 1 / (1 + math.Exp(-logOdds))
		proba.SetRow(i, []float64{1 - p, p})
	}
	o, err := metric.FromProba([]string{"ok", "fraud"}, truth, proba)
	if err != nil {
		log.Fatal(err)
	}
	return o
}

func Example() {
	o := payments()
	for _, m := range []metric.Metric{metric.Error, metric.LogLoss, metric.Recall("fraud"), metric.ROCAUCOf("fraud")} {
		fmt.Printf("%v: %.3f\n", m, m.Of(o))
	}
	// Output:
	// Error (share of rows): 0.052
	// Log loss (bits): 0.188
	// Recall of fraud (share of its rows): 0.685
	// ROC AUC of fraud: 0.966
}

// A metric of your own reads the outcomes row by row, or through their counts.
func ExampleMetric() {
	brier := metric.Metric{Name: "Brier score", Of: func(o *metric.Outcomes) (score float64) {
		for row := range o.Len() {
			miss := o.Proba(row, 1) - float64(o.Truth(row))
			score += miss * miss / float64(o.Len())
		}
		return score
	}}
	cost := metric.Metric{Name: "Cost", Unit: "euros a payment", Of: func(o *metric.Outcomes) float64 {
		const ok, fraud = 0, 1
		return (200*o.Count(fraud, ok) + 5*o.Count(ok, fraud)) / float64(o.Len())
	}}
	fmt.Printf("%v: %.3f\n%v: %.2f\n", brier, brier.Of(payments()), cost, cost.Of(payments()))
	// Output:
	// Brier score: 0.038
	// Cost (euros a payment): 6.40
}

func ExampleEvaluate() {
	fmt.Println(metric.Evaluate(payments()))
	// Output:
	// Evaluation
	//
	// The model is more accurate than always guessing "ok": it is right on 94.8% of 2000 rows (93.7% to 95.7%), against 90.0%. Its probabilities are better than the class shares alone: a log loss of 0.188 bits, against 0.469.
	//
	// All classes, with 95% intervals
	// Measure            Model                   Guessing
	// Accuracy           0.948 (0.937 to 0.957)  0.900
	// Balanced accuracy  0.831 (0.796 to 0.863)  0.500
	// Log loss (bits)    0.188 (0.162 to 0.220)  0.469
	//
	// Each class's predictions
	// Class  Rows  Precision               Recall                  F1
	// ok     1800  0.965 (0.956 to 0.973)  0.977 (0.969 to 0.984)  0.971 (0.965 to 0.977)
	// fraud  200   0.770 (0.701 to 0.829)  0.685 (0.616 to 0.749)  0.725 (0.670 to 0.774)
	//
	// Confusion matrix
	// True \ predicted  ok    fraud
	// ok                1759  41
	// fraud             63    137
	//
	// Each class's ranking, over all thresholds
	// Class  Rows  ROC AUC                 Average precision
	// ok     1800  0.966 (0.954 to 0.977)  0.996 (0.992 to 0.998)
	// fraud  200   0.966 (0.954 to 0.977)  0.815 (0.754 to 0.866)
	//
	// Precision and recall
	// Curve                  Recall  Precision
	// fraud                  1       0.155 (0.136 to 0.176)
	// Rows picked at random  1       0.100
	//
	// Calibration
	// Curve       Probability given  Share that came true
	// fraud       0.968405           0.924 (0.832 to 0.975)
	// Calibrated  1                  1.000
}

func ExampleEvaluation_ThresholdForRecall() {
	threshold, err := metric.Evaluate(payments()).ThresholdForRecall("fraud", 0.9)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(threshold)
	// Output:
	// Threshold for a recall of 90% on "fraud"
	//
	// Flag a row as "fraud" where its probability is at least 0.0736. With 95% confidence, that gives a recall of 90% or more on new rows like these.
	//
	// On the rows that chose it, with 95% intervals
	// Rule            Threshold  Recall                  Precision               Rows flagged
	// Chosen          0.0736     0.945 (0.904 to 0.972)  0.420 (0.374 to 0.467)  22.5%
	// With no margin  0.117      0.900 (0.850 to 0.938)  0.499 (0.446 to 0.551)  18.0%
	//
	// A threshold with no margin just reaches the recall on these rows, and is about as likely as not to fall short on new rows.
}
