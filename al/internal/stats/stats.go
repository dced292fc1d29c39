// Package stats summarises repeated runs.
package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/querist-al/querist/al/report"
)

// Mean returns the mean of x with its 95% Student t interval,
// mean ± t(0.975, n−1)·s/√n. With fewer than two values the bounds are NaN.
func Mean(x []float64) report.Interval {
	if len(x) < 2 {
		return report.Interval{Mean: stat.Mean(x, nil), Low: math.NaN(), High: math.NaN()}
	}
	n := float64(len(x))
	mean, sd := stat.MeanStdDev(x, nil)
	half := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * sd / math.Sqrt(n)
	return report.Interval{Mean: mean, Low: mean - half, High: mean + half}
}

// Paired returns the mean of a[i] − b[i] with its 95% t interval.
func Paired(a, b []float64) report.Interval { return Mean(minus(a, b)) }

// minus returns a − b, with 0 where they differ only by rounding, which would
// otherwise pass for a small but certain difference.
func minus(a, b []float64) []float64 {
	d := floats.SubTo(make([]float64, len(a)), a, b)
	for i := range d {
		if math.Abs(d[i]) < 1e-12*math.Abs(a[i]) {
			d[i] = 0
		}
	}
	return d
}

// Jackknife returns an estimate with its 95% t interval, from the values that it
// takes without each of g equal groups of the sample. With fewer than two, or if
// one is NaN, the bounds are NaN.
func Jackknife(estimate float64, without []float64) report.Interval {
	// The standard error is g − 1 times that of the mean of those values.
	spread := Mean(without)
	half := (spread.High - spread.Mean) * float64(len(without)-1)
	return report.Interval{Mean: estimate, Low: estimate - half, High: estimate + half}
}

// Runs holds one measure of one method: Runs[r][j] is repeat r at checkpoint j.
type Runs [][]float64

// At returns every repeat's value at checkpoint j.
func (runs Runs) At(j int) []float64 {
	values := make([]float64, len(runs))
	for r, run := range runs {
		values[r] = run[j]
	}
	return values
}

// Last returns every repeat's value at the last checkpoint.
func (runs Runs) Last() []float64 { return runs.At(len(runs[0]) - 1) }

// First returns the runs up to so many checkpoints.
func (runs Runs) First(checkpoints int) Runs {
	cut := make(Runs, len(runs))
	for r, run := range runs {
		cut[r] = run[:checkpoints]
	}
	return cut
}

// Times returns the runs multiplied by a factor.
func (runs Runs) Times(factor float64) Runs {
	scaled := make(Runs, len(runs))
	for r, run := range runs {
		scaled[r] = floats.ScaleTo(make([]float64, len(run)), factor, run)
	}
	return scaled
}

// X returns as many of the checkpoints as the runs reach.
func (runs Runs) X(checkpoints []int) []float64 { return Floats(checkpoints[:len(runs[0])]) }

// Floats returns counts as an axis takes them.
func Floats(counts []int) []float64 {
	x := make([]float64, len(counts))
	for j, n := range counts {
		x[j] = float64(n)
	}
	return x
}

// Means returns the mean over the repeats at each checkpoint.
func (runs Runs) Means() []float64 {
	if len(runs) == 0 {
		return nil
	}
	means := make([]float64, len(runs[0]))
	for _, run := range runs {
		floats.Add(means, run)
	}
	floats.Scale(1/float64(len(runs)), means)
	return means
}

// Minus returns the differences from other, repeat by repeat.
func (runs Runs) Minus(other Runs) Runs {
	diff := make(Runs, len(runs))
	for r, run := range runs {
		diff[r] = minus(run, other[r])
	}
	return diff
}

// Curve returns the mean and its interval at each checkpoint x[j], for values that
// cannot lie outside low to high.
func (runs Runs) Curve(name string, x []float64, low, high float64) report.Curve {
	c := report.Curve{Name: name, X: x, Y: make([]report.Interval, len(x))}
	for j := range x {
		c.Y[j] = Mean(runs.At(j)).Clip(low, high)
	}
	return c
}

// Reach returns the x from which the curve y stays at or below target,
// interpolated linearly between checkpoints. It returns false if the curve ends
// above the target. Asking it to stay keeps one lucky dip from counting.
func Reach(x, y []float64, target float64) (float64, bool) {
	// Means of the same counts differ by the order of their sums.
	rounding, j := 1e-12*max(1, math.Abs(target)), len(y)
	for j > 0 && y[j-1] <= target+rounding {
		j--
	}
	switch j {
	case len(y):
		return 0, false
	case 0:
		return x[0], true
	}
	return x[j] - (x[j]-x[j-1])*(target+rounding-y[j])/(y[j-1]-y[j]), true
}
