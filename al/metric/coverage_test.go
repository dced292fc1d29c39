package metric_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

// world draws rows of two classes with one score each, which is standard normal
// for a negative and higher by signal for a positive. Its true figures follow
// from the normal distribution, with no help from the package.
type world struct {
	name          string
	rows          int
	share, signal float64
	hidden        float64 // the share of positives that look just like negatives
	bold          float64 // multiplies the model's log odds
}

var worlds = []world{
	{"even", 200, 0.5, 1.5, 0, 1},
	{"few rows", 30, 0.5, 1.5, 0, 1},
	{"nearly perfect", 100, 0.3, 4.5, 0, 1},
	{"nearly useless", 200, 0.3, 0.05, 0, 1},
	{"overconfident", 200, 0.3, 2, 0, 4},
	{"2% class", 1000, 0.02, 2, 0, 1},
	{"2% class, few rows", 250, 0.02, 2, 0, 1},
	{"2% class, weak", 500, 0.02, 0.7, 0, 1},
	{"2% class, nearly perfect", 500, 0.02, 4.5, 0, 1},
	{"2% class, a fifth hidden", 500, 0.02, 4, 0.2, 1},
	{"2% class, underconfident", 500, 0.02, 1, 0, 0.5},
	{"98% class", 1000, 0.98, 1.5, 0, 1},
}

const repeats = 1000

func (w world) logOdds(score float64) float64 {
	return w.bold * (math.Log(w.share/(1-w.share)) + w.signal*(score-w.signal/2))
}

// scoreAt returns the score at which the model gives a probability.
func (w world) scoreAt(proba float64) float64 {
	return (math.Log(proba/(1-proba)) - w.logOdds(0)) / (w.bold * w.signal)
}

func (w world) evaluate(random *rand.Rand) *metric.Evaluation {
	truth, logits := make([]int, w.rows), mat.NewDense(w.rows, 2, nil)
	for i := range truth {
		score := random.NormFloat64()
		if random.Float64() < w.share {
			if truth[i] = 1; random.Float64() >= w.hidden {
				score += w.signal
			}
		}
		logits.Set(i, 1, w.logOdds(score))
	}
	return metric.Evaluate(must(metric.FromLogits([]string{"no", "yes"}, truth, logits)))
}

func (w world) falseRate(score float64) float64 { return distuv.UnitNormal.CDF(-score) }

func (w world) recall(score float64) float64 {
	return w.hidden*w.falseRate(score) + (1-w.hidden)*w.falseRate(score-w.signal)
}

func (w world) precision(score float64) float64 {
	found := w.share * w.recall(score)
	return found / (found + (1-w.share)*w.falseRate(score))
}

var figureNames = []string{"accuracy", "balanced", "log loss", "precision", "recall", "F1", "ROC AUC", "AP"}

func figures(e *metric.Evaluation) []report.Interval {
	c := e.Classes[1]
	return []report.Interval{e.Accuracy, e.BalancedAccuracy, e.LogLoss, c.Precision, c.Recall, c.F1, c.ROCAUC, c.AveragePrecision}
}

func (w world) trueFigures() []float64 {
	var loss, auc, ap float64
	const step = 0.001
	for s := -9.0; s < 14; s += step {
		negative := step * distuv.UnitNormal.Prob(s)
		positive := w.hidden*negative + (1-w.hidden)*step*distuv.UnitNormal.Prob(s-w.signal)
		loss += w.share*positive*math.Log2(1+math.Exp(-w.logOdds(s))) + (1-w.share)*negative*math.Log2(1+math.Exp(w.logOdds(s)))
		auc += positive * (1 - w.falseRate(s))
		ap += positive * w.precision(s)
	}
	s := w.scoreAt(0.5)
	p, r, specificity := w.precision(s), w.recall(s), 1-w.falseRate(s)
	return []float64{w.share*r + (1-w.share)*specificity, (r + specificity) / 2, loss, p, r, 2 * p * r / (p + r), auc, ap}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	for _, w := range worlds {
		random, want := rand.New(rand.NewPCG(3, 4)), w.trueFigures()
		covered, width, runs := make([]float64, len(want)), make([]float64, len(want)), 0.0
		estimates := make([][]float64, len(want))
		for runs < repeats {
			e := w.evaluate(random)
			if e.Classes[1].Rows == 0 || e.Classes[0].Rows == 0 {
				continue
			}
			runs++
			for j, got := range figures(e) {
				if got.Low <= want[j] && want[j] <= got.High {
					covered[j]++
				}
				width[j] += got.High - got.Low
				estimates[j] = append(estimates[j], got.Mean)
			}
		}
		line := []string{fmt.Sprintf("%-25s", w.name)}
		for j, name := range figureNames {
			// The width is given in units of the estimates' own 95% spread.
			relative := width[j] / runs / (3.92 * stat.StdDev(estimates[j], nil))
			line = append(line, fmt.Sprintf("%s %.3f ×%.1f", name, covered[j]/runs, min(relative, 9.9)))
			if covered[j]/runs < 0.935 { // two standard errors under 0.95
				t.Errorf("%s: %s is covered in %.3f of runs", w.name, name, covered[j]/runs)
			}
			if w.name == "even" && relative > 1.5 {
				t.Errorf("%s: the interval of %s is %.1f times as wide as it need be", w.name, name, relative)
			}
		}
		t.Log(line)
	}
}

func TestBalancedAccuracyIsCoveredWithManySmallClasses(t *testing.T) {
	for name, c := range map[string]struct {
		rows   func(class int) int
		recall func(class int) float64
	}{
		"one row each":         {func(int) int { return 1 }, func(int) float64 { return 0.5 }},
		"one small weak class": {func(k int) int { return 4 + 30*min(k, 1) }, func(k int) float64 { return 0.5 + 0.49*float64(min(k, 1)) }},
	} {
		const classes, runs = 12, 400
		random, covered := rand.New(rand.NewPCG(5, 6)), 0.0
		for range runs {
			var truth []int
			var proba []float64
			want := 0.0
			for k := range classes {
				want += c.recall(k) / classes
				for range c.rows(k) {
					row := make([]float64, classes)
					if random.Float64() < c.recall(k) {
						row[k] = 1
					} else {
						row[(k+1)%classes] = 1
					}
					truth, proba = append(truth, k), append(proba, row...)
				}
			}
			o := must(metric.FromProba(names(classes), truth, mat.NewDense(len(truth), classes, proba)))
			if !metric.Evaluate(o).BalancedAccuracy.Excludes(want) {
				covered++
			}
		}
		if t.Logf("%s: %.3f", name, covered/runs); covered/runs < 0.935 {
			t.Errorf("%s: covered in %.3f of runs", name, covered/runs)
		}
	}
}

func TestAnAssuredThresholdHoldsOnNewRows(t *testing.T) {
	for _, c := range []struct {
		world
		goal    string
		wanted  float64
		assured float64 // the least share of runs in which it must be
	}{
		{world{"even", 400, 0.5, 1.5, 0, 1}, "recall", 0.9, 1},
		{world{"2% class", 3000, 0.02, 2, 0, 1}, "recall", 0.8, 1},
		{world{"even", 1000, 0.5, 2, 0, 1}, "precision", 0.8, 0.99},
		{world{"2% class", 3000, 0.02, 3, 0, 1}, "precision", 0.5, 0.9},
		// The worst case: every threshold falls just short.
		{world{"useless", 3000, 0.5, 1e-6, 0, 1}, "precision", 0.5001, 0},
	} {
		const runs = 400
		random := rand.New(rand.NewPCG(7, 8))
		find, truth := (*metric.Evaluation).ThresholdForRecall, c.recall
		if c.goal == "precision" {
			find, truth = (*metric.Evaluation).ThresholdForPrecision, c.precision
		}
		var assured, broken, bareShort float64
		for range runs {
			got, err := find(c.evaluate(random), "yes", c.wanted)
			if err != nil {
				continue
			}
			if truth(c.scoreAt(got.Bare.Proba)) < c.wanted {
				bareShort++
			}
			if got.Assured {
				if assured++; truth(c.scoreAt(got.Proba)) < c.wanted {
					broken++
				}
			}
		}
		result := fmt.Sprintf("%s, %s: assured in %.3f of runs, wrongly in %.3f; with no margin it falls short in %.3f", c.name, c.goal, assured/runs, broken/runs, bareShort/runs)
		if t.Log(result); broken/runs > 0.05 || assured/runs < c.assured || bareShort/runs < 0.25 {
			t.Error(result)
		}
	}
}
