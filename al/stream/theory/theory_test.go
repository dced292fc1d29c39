package theory_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/stream"
	"github.com/querist-al/querist/al/stream/theory"
)

func matrixOf(rows int, row func(i int) []float64) *mat.Dense {
	x := mat.NewDense(rows, len(row(0)), nil)
	for i := range rows {
		x.SetRow(i, row(i))
	}
	return x
}

// line returns n points, one between each two of the cuts 0, 1, …, n.
func line(n int) *mat.Dense {
	return matrixOf(n, func(i int) []float64 { return []float64{float64(i) + 0.5} })
}

func TestKnownCoefficients(t *testing.T) {
	cuts := make([]float64, 101)
	for i := range cuts {
		cuts[i] = float64(i)
	}
	intervals := stream.Intervals(cuts)
	centred := func(width int) int { // the number of [a, a+width)
		a := 50 - width/2
		return a*(201-a)/2 + width
	}
	circle := matrixOf(360, func(i int) []float64 {
		sin, cos := math.Sincos((float64(i) + 0.5) * math.Pi / 180)
		return []float64{cos, sin}
	})
	normals := matrixOf(180, func(i int) []float64 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 180)
		return []float64{cos, sin}
	})
	cube := matrixOf(1000, func(i int) []float64 { return []float64{float64(i % 10), float64(i / 10 % 10), float64(i / 100)} })
	singletons := stream.Listed(51, 1, func(h int, x []float64) bool { return int(x[0]) == h-1 })
	for name, c := range map[string]struct {
		class       stream.Class
		target      int
		x           mat.Matrix
		floor, want float64
	}{
		"threshold inside":     {stream.Thresholds(cuts), 50, line(100), 0, 2},
		"threshold at the end": {stream.Thresholds(cuts), 0, line(100), 0, 1},
		"interval of 0.5":      {intervals, centred(50), line(100), 0, 4},
		"interval of 0.25":     {intervals, centred(25), line(100), 0, 4},
		"interval of 0.2":      {intervals, centred(20), line(100), 0, 100.0 / 21},
		"interval of 0.1":      {intervals, centred(10), line(100), 0, 100.0 / 11},
		"interval of 0.05":     {intervals, centred(5), line(100), 0, 100.0 / 6},
		"empty interval":       {intervals, 0, line(100), 0, 100},
		"with a floor":         {intervals, 0, line(100), 0.1, 10},
		"halfspaces":           {stream.Directions(normals, slices.Repeat([][]float64{{0}}, 180)...), 0, circle, 0, 2},
		"stumps":               {stream.Stumps(cuts[:11], cuts[:11], cuts[:11]), 10, cube, 0, 2},
		"singletons":           {singletons, 0, line(50), 0, 50},
		"no rival":             {stream.Thresholds([]float64{3, 3}), 1, line(10), 0, 0},
	} {
		d, err := theory.Theta(c.class, c.target, c.x, c.floor)
		if err != nil {
			t.Fatal(err)
		}
		if !scalar.EqualWithinAbs(d.Theta, c.want, 1e-9) {
			t.Errorf("%s: θ = %v, want %v", name, d.Theta, c.want)
		}
	}
}

func TestKappa(t *testing.T) {
	// Every cell has ten points, of which exactly two are flipped.
	x, y := matrixOf(100, func(i int) []float64 { return []float64{float64(i / 10)} }), make([]bool, 100)
	for i := range y {
		y[i] = (i >= 50) != (i%10 < 2)
	}
	cuts := stream.Grid(-0.5, 9.5, 10)
	for name, c := range map[string]struct {
		class stream.Class
		want  float64
	}{
		"thresholds": {stream.Thresholds(cuts), 1 / (1 - 2*0.2)},
		"intervals":  {stream.Intervals(cuts), 1 / (1 - 2*0.2)},
		"a tie":      {stream.Thresholds([]float64{4, 6}), math.Inf(1)},
		"no rival":   {stream.Thresholds([]float64{4.2, 4.7}), 0},
	} {
		kappa, _, err := theory.Kappa(c.class, x, y)
		if err != nil {
			t.Fatal(err)
		}
		if !scalar.EqualWithinAbs(kappa, c.want, 1e-12) {
			t.Errorf("%s: κ = %v, want %v", name, kappa, c.want)
		}
	}
}

func TestBounds(t *testing.T) {
	// ln(|H|/δ) is 5 and ln t is 3.
	b, at := theory.Bounds{Size: 10, Delta: 10 * math.Exp(-5), BestError: 0.1, Theta: 2, Kappa: 1.25}, math.Exp(3)
	got := []float64{b.Excess(at), b.Labels(at), b.LabelsWithKappa(at), b.VersionSpaceLabels(at)}
	for i, want := range []float64{8/at + math.Sqrt(0.8/at), 0.2*at + 540, 675, 0.2*at + 90} {
		if !scalar.EqualWithinAbs(got[i], want, 1e-9) {
			t.Errorf("bound %d is %v, want %v", i, got[i], want)
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	good, x := stream.Thresholds([]float64{1}), line(3)
	theta := func(_ *theory.Disagreement, err error) error { return err }
	kappa := func(_ float64, _ int, err error) error { return err }
	for want, err := range map[string]error{
		"no hypothesis class": theta(theory.Theta(nil, 0, x, 0)),
		"0 to 0":              theta(theory.Theta(good, 1, x, 0)),
		"floor":               theta(theory.Theta(good, 0, x, math.NaN())),
		"row 1, x[0] is NaN":  theta(theory.Theta(good, 0, mat.NewDense(2, 1, []float64{0, math.NaN()}), 0)),
		"at least one cut":    kappa(theory.Kappa(stream.Thresholds(nil), x, make([]bool, 3))),
		"no rows":             kappa(theory.Kappa(good, nil, nil)),
		"3 rows but 2 labels": kappa(theory.Kappa(good, x, make([]bool, 2))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
