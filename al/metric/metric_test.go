package metric_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/metric"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func near(a, b float64) bool {
	return math.Abs(a-b) <= 1e-10*max(1, math.Abs(b)) || math.IsNaN(a) && math.IsNaN(b)
}

func names(n int) []string {
	classes := make([]string, n)
	for k := range classes {
		classes[k] = fmt.Sprint("c", k)
	}
	return classes
}

func TestValuesWorkedByHand(t *testing.T) {
	none, nan := math.Inf(-1), math.NaN()
	o := must(metric.FromLogits(names(4), []int{0, 0, 1, 2}, mat.NewDense(4, 4, []float64{
		1e-300, 0, none, none, // right, though its probabilities tie
		5, 5, none, none, // half right
		none, 0, none, none, // right and sure
		0, none, none, none, // its class has probability 0
	})))
	for row, want := range []int{0, 0, 1, 0} {
		if got := o.Predicted(row); got != want {
			t.Errorf("row %d is predicted as %d, want %d", row, got, want)
		}
	}
	for _, c := range []struct {
		m    metric.Metric
		want float64
	}{
		{metric.Error, 1.5 / 4},
		{metric.BalancedError, (0.25 + 0 + 1) / 3},
		{metric.LogLoss, (1 + 1 + 0 + 1074) / 4.0},
		{metric.Entropy, 2.0 / 4},
		{metric.Recall("c0"), 0.75},
		{metric.Precision("c0"), 1.5 / 2.5},
		{metric.Precision("c2"), 0},
		{metric.F1, (3/4.5 + 2/2.5 + 0) / 3},
		{metric.ROCAUC, (0.5 + 1 + 0.5) / 3},
		{metric.AveragePrecision, (2.0/3 + 1 + 0.25) / 3},
		{metric.Recall("c3"), nan},
		{metric.Precision("c3"), nan},
		{metric.F1Of("unknown"), nan},
	} {
		if got := c.m.Of(o); !near(got, c.want) {
			t.Errorf("%v = %v, want %v", c.m, got, c.want)
		}
		if got := c.m.Of(&metric.Outcomes{}); !math.IsNaN(got) {
			t.Errorf("%v of no rows = %v, want NaN", c.m, got)
		}
	}
}

func TestBadInputIsExplained(t *testing.T) {
	row := func(values ...float64) mat.Matrix { return mat.NewDense(1, len(values), values) }
	fails := func(_ *metric.Outcomes, err error) string { return fmt.Sprint(err) }
	two, first := names(2), []int{0}
	for _, c := range [][2]string{
		{fails(metric.FromLogits(two, first, row(0, math.NaN()))), "logit of NaN or +Inf"},
		{fails(metric.FromLogits(two, first, row(0, math.Inf(1)))), "logit of NaN or +Inf"},
		{fails(metric.FromLogits(two, first, row(math.Inf(-1), math.Inf(-1)))), "logit of NaN or +Inf"},
		{fails(metric.FromLogits(two, first, row(0, 0, 0))), "one logit for each row and class: 1 by 2, and not 1 by 3"},
		{fails(metric.FromLogits(two, first, nil)), "not 0 by 0"},
		{fails(metric.FromLogits(two, first, (*mat.Dense)(nil))), "not 0 by 0"},
		{fails(metric.FromLogits(two, nil, row(0, 0))), "no labelled rows"},
		{fails(metric.FromLogits(two, []int{-1}, row(0, 0))), "row 0 has the true class -1"},
		{fails(metric.FromProba([]string{"a", "a"}, first, row(1, 0))), `"a" is named twice`},
		{fails(metric.FromProba(two, first, row(-0.5, 1.5))), `row 0 gives the class "c0" a probability of -0.5`},
		{fails(metric.FromProba(two, first, row(1, math.NaN()))), "probability of NaN"},
		{fails(metric.FromProba(two, first, row(0.5, 0.4))), "row 0 add up to 0.9"},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("error %q, want one with %q", c[0], c[1])
		}
	}
}

// noisyLogits returns rows of equally common classes, whose own logit is higher by signal on average.
func noisyLogits(rows, classes int, signal float64) ([]string, []int, *mat.Dense) {
	random := rand.New(rand.NewPCG(1, 2))
	truth, logits := make([]int, rows), mat.NewDense(rows, classes, nil)
	for i := range truth {
		truth[i] = random.IntN(classes)
		row := logits.RawRowView(i)
		for k := range row {
			row[k] = random.NormFloat64()
		}
		row[truth[i]] += signal
	}
	return names(classes), truth, logits
}

func BenchmarkCheckpoint(b *testing.B) {
	for _, k := range []int{2, 10, 26} {
		classes, truth, logits := noisyLogits(3000, k, 1)
		b.Run(fmt.Sprint(k, " classes"), func(b *testing.B) {
			for b.Loop() {
				o := must(metric.FromLogits(classes, truth, logits))
				for _, m := range []metric.Metric{metric.Error, metric.BalancedError, metric.LogLoss, metric.Entropy} {
					m.Of(o)
				}
			}
		})
	}
}

func BenchmarkEvaluate(b *testing.B) {
	for _, size := range [][2]int{{1_000_000, 2}, {1_000_000, 10}, {20_000, 1000}} {
		classes, truth, logits := noisyLogits(size[0], size[1], 1)
		b.Run(fmt.Sprintf("%d rows, %d classes", size[0], size[1]), func(b *testing.B) {
			for b.Loop() {
				metric.Evaluate(must(metric.FromLogits(classes, truth, logits))).Report()
			}
		})
	}
}
