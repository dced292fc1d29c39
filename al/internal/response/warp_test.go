package response

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestAWarpStandardisesRisesAndInverts(t *testing.T) {
	values := []float64{-3, -2.5, 0, 1, 4, 30}
	for _, bend := range []float64{0, 0.5, 8, -0.5, -8} {
		w := NewWarp(values, bend)
		z := w.All(values)
		if mean, sd := stat.PopMeanStdDev(z, nil); math.Abs(mean) > 1e-12 || math.Abs(sd-1) > 1e-12 {
			t.Errorf("bend %g gives the mean %g and deviation %g", bend, mean, sd)
		}
		for i, want := range values {
			y, slope := w.Inverse(z[i])
			further, _ := w.Inverse(z[i] + 1e-7)
			if math.Abs(y-want) > 1e-9 || !(slope > 0) || math.Abs((further-y)/1e-7/slope-1) > 1e-4 {
				t.Errorf("bend %g takes %g to %g and back to %g, with the slope %g", bend, want, z[i], y, slope)
			}
		}
		if far, _ := w.Inverse(math.Copysign(20, bend)); math.Abs(far) > 1000 {
			t.Errorf("bend %g takes 20 deviations to %g", bend, far)
		}
	}
}
