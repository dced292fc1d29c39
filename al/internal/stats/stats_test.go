package stats

import (
	"math"
	"testing"
)

func TestMeanMatchesTheTTable(t *testing.T) {
	// s = √2.5 and t(0.975, 4) = 2.776445.
	got := Mean([]float64{1, 2, 3, 4, 5})
	if half := 2.776445 * math.Sqrt(2.5/5); got.Mean != 3 || math.Abs(got.High-3-half) > 1e-6 || math.Abs(3-got.Low-half) > 1e-6 {
		t.Errorf("got %+v, want 3 ± %g", got, half)
	}
	if one := Mean([]float64{7}); one.Mean != 7 || one.Excludes(0) {
		t.Errorf("one value gave %+v, which should have no bounds", one)
	}
}

func TestReachIgnoresALuckyDip(t *testing.T) {
	x, y := []float64{10, 20, 30, 40}, []float64{0.1, 0.5, 0.3, 0.2}
	for target, want := range map[float64]float64{0.6: 10, 0.4: 25, 0.2: 40} {
		if got, ok := Reach(x, y, target); !ok || math.Abs(got-want) > 1e-9 {
			t.Errorf("Reach(%g) = %g, %t, want %g", target, got, ok, want)
		}
	}
	if _, ok := Reach(x, y, 0.15); ok {
		t.Error("reached a target below the curve's end")
	}
}

func TestAveragesWeighCheckpointsByWidth(t *testing.T) {
	if got := (Runs{{1, 1, 0}}).Averages([]float64{1, 2, 10})[0]; got != 0.2 {
		t.Errorf("got %g, want 0.2", got)
	}
}

func TestJackknifeOfAMeanIsItsTInterval(t *testing.T) {
	x := []float64{1, 2, 4, 8, 15}
	var without []float64
	for _, v := range x {
		without = append(without, (30-v)/4)
	}
	if got, want := Jackknife(6, without), Mean(x); math.Abs(got.Low-want.Low)+math.Abs(got.High-want.High) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}
