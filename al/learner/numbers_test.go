package learner_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/response"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
)

func orPanic[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// measurements returns a pool of standard normal rows with a value for each, and the first labelled.
func measurements(rows, columns, labels int, f func(x []float64, rng *rand.Rand) float64) (s learner.Sample, values []float64) {
	rng, x := rand.New(rand.NewPCG(3, 4)), mat.NewDense(rows, columns, nil)
	x.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, x)
	for row := range rows {
		values = append(values, f(x.RawRowView(row), rng))
	}
	return learner.Sample{Pool: orPanic(learner.NewPool(x, 1)), Rows: index.UpTo(labels), Numeric: true, Values: slices.Clone(values[:labels])}, values
}

// scoreRest returns the GP's outcomes on the last two fifths of the rows, which have no label.
func scoreRest(s learner.Sample, values []float64) *metric.Outcomes {
	from := 3 * len(values) / 5
	x := s.Pool.Matrix().Slice(from, len(values), 0, s.Pool.Dim())
	return orPanic(metric.FromEstimates(values[from:], orPanic(learner.Estimates(orPanic(learner.GP{}.FitNumbers(s)), x))))
}

func plane(x []float64, rng *rand.Rand) float64 { return 5 + 2*x[0] - x[1] + 0.3*rng.NormFloat64() }

func TestRidgeSolvesTheNormalEquations(t *testing.T) {
	for _, columns := range []int{3, 30} {
		s, _ := measurements(40, columns, 20, plane)
		mean, sd := s.Pool.Moments()
		design := mat.NewDense(40, columns+1, slices.Repeat([]float64{1}, 40*(columns+1)))
		design.Slice(0, 40, 0, columns).(*mat.Dense).Apply(func(_, j int, v float64) float64 { return (v - mean[j]) / sd[j] }, s.Pool.Matrix())
		var system, inverse, want, spread mat.Dense
		known := design.Slice(0, 20, 0, columns+1)
		system.Mul(known.T(), known)
		for j := range columns {
			system.Set(j, j, system.At(j, j)+2.5)
		}
		if err := inverse.Inverse(&system); err != nil {
			t.Fatal(err)
		}
		want.Product(design, &inverse, known.T(), mat.NewVecDense(20, s.Values))
		spread.Product(design, &inverse, design.T())

		got := orPanic(learner.Estimates(orPanic(learner.Ridge{Strength: 2.5}.FitNumbers(s)), s.Pool.Matrix()))
		unit := func(row int) float64 {
			return (got.At(row, learner.Upper) - got.At(row, learner.Mean)) / math.Sqrt(1+spread.At(row, row))
		}
		for row := range 40 {
			if math.Abs(got.At(row, learner.Mean)-want.At(row, 0)) > 1e-9 || math.Abs(unit(row)/unit(0)-1) > 1e-9 {
				t.Fatalf("with %d columns, row %d has %v; want the mean %g, and a width in proportion to its deviation", columns, row, got.RawRowView(row), want.At(row, 0))
			}
		}
	}
}

// The adversary spreads each row's probability over a grid of values, as near to the base as it
// can be over the target, while it matches the labels' moments. Newton's method solves that
// directly, with no word of a normal density. The predictor's best reply is the same distribution.
func TestRBAForNumbersSolvesThePrimalGame(t *testing.T) {
	const n, grid = 12, 401
	s, _ := measurements(n, 1, n, func(x []float64, rng *rand.Rand) float64 { return x[0] + 0.8*rng.NormFloat64() })
	ratio := func(x []float64) float64 { return math.Exp(-x[0]) }
	mean, sd := stat.PopMeanStdDev(s.Values, nil)

	p, base, weights := make([]float64, n*grid), make([]float64, n*grid), make([]float64, n*grid)
	constraints, wanted := mat.NewDense(n+3, n*grid, nil), mat.NewVecDense(n+3, nil)
	valueAt := func(k int) float64 { return mean + 2*sd*(12*float64(k)/(grid-1)-6) }
	for i := range n {
		x, given := s.Pool.Row(i), s.Values[i]
		wanted.SetVec(i, 1)
		for k := range grid {
			at, y := i*grid+k, valueAt(k)
			base[at], weights[at] = math.Exp(-(y-mean)*(y-mean)/(8*sd*sd)), 1/ratio(x)
			constraints.Set(i, at, 1)
			for c, moment := range []float64{y - given, (y - given) * x[0], y*y - given*given} {
				constraints.Set(n+c, at, moment)
			}
		}
	}
	copy(p, base)
	floats.Scale(n/floats.Sum(p), p)
	for range 200 {
		var scaled, system mat.Dense
		var pull, multipliers, step mat.VecDense
		slopes := mat.NewVecDense(len(p), nil)
		for at := range p {
			slopes.SetVec(at, weights[at]*math.Log(p[at]/base[at]))
		}
		scaled.Apply(func(_, at int, v float64) float64 { return v * p[at] / weights[at] }, constraints)
		system.Mul(&scaled, constraints.T())
		pull.MulVec(&scaled, slopes)
		multipliers.MulVec(constraints, mat.NewVecDense(len(p), p))
		pull.AddVec(&pull, wanted)
		pull.SubVec(&pull, &multipliers)
		if err := multipliers.SolveVec(&system, &pull); err != nil {
			t.Fatal(err)
		}
		step.MulVec(constraints.T(), &multipliers)
		for at := range p {
			p[at] = max(1e-200, p[at]*math.Exp(0.5*(step.AtVec(at)-slopes.AtVec(at))/weights[at]))
		}
	}

	rba := learner.RBA{Ratio: density.Func(ratio), Penalty: learner.Penalty{Strength: 1e-9}}
	got, values := orPanic(learner.Estimates(orPanic(rba.FitNumbers(s)), s.Pool.Matrix())), make([]float64, grid)
	for k := range values {
		values[k] = valueAt(k)
	}
	for i := range n {
		m, deviation := stat.PopMeanStdDev(values, p[i*grid:][:grid])
		if want := []float64{m, m - response.Z*deviation, m + response.Z*deviation}; !floats.EqualApprox(got.RawRowView(i), want, 1e-4) {
			t.Errorf("row %d has %v, and the game gives %v", i, got.RawRowView(i), want)
		}
	}
}

func TestTheGPCopesWithAwkwardTargets(t *testing.T) {
	wave := func(x []float64) float64 { return math.Sin(1.5*x[0]) + x[1]/2 }
	for name, c := range map[string]struct {
		f       func(x []float64, rng *rand.Rand) float64
		mostMAE float64
	}{
		"skewed":      {func(x []float64, rng *rand.Rand) float64 { return math.Exp(1.5*wave(x) + 0.1*rng.NormFloat64()) }, 0.35},
		"left-skewed": {func(x []float64, rng *rand.Rand) float64 { return -math.Exp(1.5*wave(x) + 0.1*rng.NormFloat64()) }, 0.35},
		"heavy-tailed": {func(x []float64, rng *rand.Rand) float64 {
			return wave(x) + 0.1*rng.NormFloat64()/math.Sqrt(rng.ExpFloat64())
		}, 0.2},
		"repeated":    {func(x []float64, _ *rand.Rand) float64 { return math.Round(wave(x)) }, 0.25},
		"mostly zero": {func(x []float64, _ *rand.Rand) float64 { return max(0, wave(x)-1) }, 0.04},
	} {
		s, values := measurements(2000, 4, 150, c.f)
		if o := scoreRest(s, values); metric.MAE.Of(o) > c.mostMAE || metric.Coverage.Of(o) < 0.85 || metric.Coverage.Of(o) > 0.97 {
			t.Errorf("%s: the MAE is %.3f, and the coverage %.3f", name, metric.MAE.Of(o), metric.Coverage.Of(o))
		}
	}
}

func TestAMistypedLabelDoesTheGPLittleHarm(t *testing.T) {
	for _, labels := range []int{25, 100} {
		s, values := measurements(600, 3, labels, plane)
		clean := metric.RMSE.Of(scoreRest(s, values))
		for _, typed := range []float64{10 * values[3], 1e6, -999, -2 * values[3]} {
			s.Values[3] = typed
			if o := scoreRest(s, values); metric.RMSE.Of(o) > 1.2*clean || metric.Width.Of(o) > 8*clean {
				t.Errorf("%g among %d labels takes the RMSE from %.3f to %.3f, with a width of %.3f", typed, labels, clean, metric.RMSE.Of(o), metric.Width.Of(o))
			}
		}
	}
}

func TestTheGPLearnsFromLabelsPastTheFirst400(t *testing.T) {
	first := math.Inf(1)
	for _, labels := range []int{400, 800, 1600} {
		s, values := measurements(3000, 4, labels, func(x []float64, rng *rand.Rand) float64 {
			return math.Sin(x[0]*x[1]) + math.Cos(x[2]+x[3]) + 0.1*rng.NormFloat64()
		})
		s.Values[labels-1] = 1e4
		o := scoreRest(s, values)
		if mae := metric.MAE.Of(o); mae > 0.92*first || math.Abs(metric.Coverage.Of(o)-0.9) > 0.04 {
			t.Errorf("%d labels take the MAE from %.3f to %.3f, with a coverage of %.3f", labels, first, mae, metric.Coverage.Of(o))
		}
		if labels == 400 {
			first = metric.MAE.Of(o)
		}
	}
}

func ExampleRidge() {
	pool, _ := learner.NewPool(mat.NewDense(5, 1, []float64{0, 1, 2, 3, 4}), 0)
	model, _ := learner.Ridge{Strength: 1e-9}.FitNumbers(learner.Sample{Pool: pool, Rows: []int{0, 1, 2, 3}, Numeric: true, Values: []float64{1, 3.1, 4.9, 7}})
	estimates, _ := learner.Estimates(model, mat.NewDense(1, 1, []float64{4}))
	fmt.Printf("%.2f\n", estimates.At(0, learner.Mean))
	// Output: 8.95
}
