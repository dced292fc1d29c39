package density_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/density"
)

// bruteLogDensity is the definition, written as plainly as possible.
func bruteLogDensity(centres, x *mat.Dense, h float64) []float64 {
	n, d := centres.Dims()
	rows, _ := x.Dims()
	values, terms := make([]float64, rows), make([]float64, n)
	for i := range values {
		for c := range terms {
			z := floats.Distance(x.RawRowView(i), centres.RawRowView(c), 2) / h
			terms[c] = -z * z / 2
		}
		values[i] = floats.LogSumExp(terms) - math.Log(float64(n)) - float64(d)*math.Log(h*math.Sqrt(2*math.Pi))
	}
	return values
}

func TestLogDensityMatchesBruteForce(t *testing.T) {
	for name, c := range map[string]struct {
		centres, x *mat.Dense
		h          float64
	}{
		"several blocks":    {normal(1, 37, 5, 0, 1), normal(2, 777, 5, 0, 1), 0.7},
		"one of everything": {normal(1, 1, 1, 0, 1), normal(2, 1, 1, 0, 1), 2},
		"all underflow":     {normal(1, 20, 3, 0, 1), normal(2, 50, 3, 1e4, 1), 0.5},
		"some underflow":    {normal(1, 20, 2, 0, 1), normal(2, 600, 2, 0, 30), 1},
		"large offset":      {normal(1, 30, 4, 1e12, 1), normal(2, 40, 4, 1e12, 1), 0.3},
		"many columns":      {normal(1, 15, 2000, 0, 1), normal(2, 20, 2000, 0, 1), 0.5},
		"many centres":      {normal(1, 5000, 2, 0, 1), normal(2, 9, 2, 0, 1), 0.1},
		"tiny units":        {normal(1, 30, 3, 0, 1e-100), normal(2, 30, 3, 0, 1e-100), 1e-100},
		"narrow at centres": {normal(1, 30, 3, 5, 1), normal(1, 30, 3, 5, 1), 1e-9},
		"slices":            {normal(1, 30, 9, 0, 1).Slice(2, 20, 1, 4).(*mat.Dense), normal(2, 300, 7, 0, 1).Slice(0, 300, 3, 6).(*mat.Dense), 1},
	} {
		got := must(must(density.KDE{Bandwidth: c.h}.Fit(c.centres)).LogDensity(c.x))
		near(t, name, got, bruteLogDensity(c.centres, c.x, c.h), 1e-11)
	}
}

func TestLargeJobsStayAccurate(t *testing.T) {
	for _, c := range []struct{ offset, h float64 }{{0, 1}, {1e12, 0.5}, {0, 1e-3}} {
		centres, x := normal(1, 1024, 4, c.offset, 1), normal(2, 1<<14, 4, c.offset, 1)
		x.Set(7, 0, c.offset+1e4)
		got := must(must(density.KDE{Bandwidth: c.h}.Fit(centres)).LogDensity(x))
		for i, want := range bruteLogDensity(centres, x.Slice(0, 300, 0, 4).(*mat.Dense), c.h) {
			if !(math.Abs(got[i]-want) < 1e-5+1e-13*math.Abs(want)) {
				t.Fatalf("%+v: row %d has %v, want %v", c, i, got[i], want)
			}
		}
	}
}

func TestOverflowingDistanceHasNoDensity(t *testing.T) {
	e := must(density.KDE{Bandwidth: 1}.Fit(mat.NewDense(1, 1, []float64{0})))
	got := must(e.LogDensity(mat.NewDense(2, 1, []float64{1e200, 0})))
	if got[0] > -1e300 || math.IsNaN(got[0]) || math.Abs(got[1]+math.Log(2*math.Pi)/2) > 1e-12 {
		t.Errorf("got %v", got)
	}
}

func TestEstimateDoesNotFollowItsSample(t *testing.T) {
	x, query := normal(1, 10, 2, 0, 1), normal(2, 2, 4, 0, 1).T()
	e := must(density.KDE{}.Fit(x))
	before := must(e.LogDensity(query))
	x.Zero()
	near(t, "after the sample changed", must(e.LogDensity(query)), before, 0)
}

func TestSelectedBandwidth(t *testing.T) {
	wild := normal(3, 500, 1, 0, 1)
	wild.Set(0, 0, 1e9)
	var doubled mat.Dense
	doubled.Stack(normal(4, 250, 2, 0, 1), normal(4, 250, 2, 0, 1))
	for name, c := range map[string]struct {
		x  *mat.Dense
		sd float64
	}{
		"small": {normal(1, 200, 1, 0, 1), 1}, "large units": {normal(2, 400, 3, 1e6, 1e3), 1e3},
		"sampled": {normal(5, 30_000, 2, 0, 1), 1}, "a wild row": {wild, 1}, "copies": {&doubled, 1},
	} {
		n, d := c.x.Dims()
		best := c.sd * math.Pow(4/float64((d+2)*n), 1/float64(d+4)) // for a Gaussian (Silverman 1986)
		if h := must(density.KDE{}.Fit(c.x)).Bandwidth(); h < best/2 || h > 2*best {
			t.Errorf("%s: h = %g, want about %g", name, h, best)
		}
	}
	for _, rows := range []int{1, 5} {
		if h := must(density.KDE{}.Fit(mat.NewDense(rows, 2, slices.Repeat([]float64{3}, 2*rows)))).Bandwidth(); h != 1 {
			t.Errorf("%d equal rows: h = %g, want 1", rows, h)
		}
	}
}

func TestKDEExplainsBadInput(t *testing.T) {
	x := normal(1, 600, 3, 0, 1)
	e := must(density.KDE{Bandwidth: 1}.Fit(x))
	for _, h := range []float64{-1, math.NaN(), math.Inf(1)} {
		_, err := density.KDE{Bandwidth: h}.Fit(x)
		failsWith(t, err, "KDE.Bandwidth")
	}
	for _, empty := range []mat.Matrix{nil, &mat.Dense{}, (*mat.Dense)(nil)} {
		_, err := density.KDE{}.Fit(empty)
		failsWith(t, err, "no rows")
		near(t, "no rows", must(e.LogDensity(empty)), nil, 0)
	}
	_, err := e.LogDensity(normal(1, 2, 4, 0, 1))
	failsWith(t, err, "has 4 columns")
	for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
		x.Set(555, 2, bad)
		_, err = e.LogDensity(x)
		failsWith(t, err, "row 555, column 2")
		_, err = density.KDE{}.Fit(x)
		failsWith(t, err, "row 555, column 2")
	}
}
