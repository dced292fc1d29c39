package theory

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/report"
	"github.com/querist-al/querist/al/stream"
	"github.com/querist-al/querist/al/stream/internal/points"
)

// Disagreement describes how a class disagrees with a target on a sample.
// With d(h) the share of the points on which h differs from the target, DIS(r)
// holds the points on which some h with d(h) ≤ r differs from it.
type Disagreement struct {
	// Theta is the disagreement coefficient, the largest P(DIS(r))/r. It is 0 if
	// no hypothesis differs from the target.
	Theta float64
	// Radius lists each r at which DIS(r) grows, and then 1. Mass lists P(DIS(r)) there.
	Radius, Mass []float64
}

// Theta measures the disagreement of a class with its hypothesis number target, on
// the rows of x taken as equally likely. Radii below floor are ignored: θ can grow
// without limit as the sample and the class get finer. It costs O(rows·|H|).
func Theta(class stream.Class, target int, x mat.Matrix, floor float64) (*Disagreement, error) {
	sample, err := sampleOf(class, x)
	switch {
	case err != nil:
		return nil, err
	case target < 0 || target >= class.Len():
		return nil, fmt.Errorf("the target is %d, and the hypotheses are 0 to %d", target, class.Len()-1)
	case !(floor >= 0 && floor <= 1):
		return nil, fmt.Errorf("the floor is %v, and must be from 0 to 1", floor)
	}
	n := float64(len(sample))
	radii := slices.Repeat([]float64{math.Inf(1)}, len(sample))
	eachRival(class, target, sample, func(differs []int) {
		for _, i := range differs {
			radii[i] = min(radii[i], max(floor, float64(len(differs))/n))
		}
	})
	slices.Sort(radii)
	d := &Disagreement{}
	for i, r := range radii {
		if !math.IsInf(r, 1) && (i+1 == len(radii) || radii[i+1] > r) {
			mass := float64(i+1) / n
			d.Radius, d.Mass, d.Theta = append(d.Radius, r), append(d.Mass, mass), max(d.Theta, mass/r)
		}
	}
	if last := len(d.Radius) - 1; last >= 0 && d.Radius[last] < 1 {
		d.Radius, d.Mass = append(d.Radius, 1), append(d.Mass, d.Mass[last])
	}
	return d, nil
}

// Curve returns P(DIS(r))/r against r, under a name.
func (d *Disagreement) Curve(name string) report.Curve {
	ratios := make([]float64, len(d.Mass))
	return report.Line(name, d.Radius, floats.DivTo(ratios, d.Mass, d.Radius))
}

// Report gives θ and the curve whose highest point it is.
func (d *Disagreement) Report() report.Report {
	r := report.Report{}
	r.Add(report.Curves{
		X: report.Axis{Name: "Radius r", Log: true}, Y: report.Axis{Name: "P(DIS(r)) / r"},
		Lines: []report.Curve{d.Curve("Disagreement")},
	})
	r.Say("The disagreement coefficient θ is %.4g.", d.Theta)
	return r
}

// String returns the report as text.
func (d *Disagreement) String() string { return d.Report().String() }

// Kappa returns the largest d(h, h*)/(err(h) − err(h*)) on the rows of x with the
// labels y, and the number of h*, the first hypothesis of least error. Those that
// agree with h* everywhere are left out. So κ is 0 if all do, and +Inf if another
// ties with it. Labels sampled with noise inflate it. It costs O(rows·|H|).
func Kappa(class stream.Class, x mat.Matrix, y []bool) (kappa float64, best int, err error) {
	sample, err := sampleOf(class, x)
	if err != nil {
		return 0, 0, err
	}
	if len(y) != len(sample) {
		return 0, 0, fmt.Errorf("there are %d rows but %d labels", len(sample), len(y))
	}
	oracle, err := class.NewOracle()
	if err != nil {
		return 0, 0, err
	}
	for i, point := range sample {
		oracle.Add(point, y[i], 1)
	}
	best = oracle.Best()
	// A rival errs once more where it leaves a right h*, and once less where it leaves a wrong one.
	cost := make([]int, len(sample))
	for i, point := range sample {
		cost[i] = 1
		if class.Predict(best, point) != y[i] {
			cost[i] = -1
		}
	}
	eachRival(class, best, sample, func(differs []int) {
		excess := 0
		for _, i := range differs {
			excess += cost[i]
		}
		kappa = max(kappa, float64(len(differs))/float64(excess))
	})
	return kappa, best, nil
}

// eachRival calls visit for each hypothesis that differs from target, with the points where it does.
func eachRival(class stream.Class, target int, sample [][]float64, visit func(differs []int)) {
	says := make([]bool, len(sample))
	for i, point := range sample {
		says[i] = class.Predict(target, point)
	}
	var differs []int
	for h := range class.Len() {
		differs = differs[:0]
		for i, point := range sample {
			if class.Predict(h, point) != says[i] {
				differs = append(differs, i)
			}
		}
		if len(differs) > 0 {
			visit(differs)
		}
	}
}

// sampleOf returns the points to measure a class on, if a learner would accept both.
func sampleOf(class stream.Class, x mat.Matrix) ([][]float64, error) {
	if _, err := stream.NewERM(class, stream.Rule{}); err != nil {
		return nil, err
	}
	sample, err := points.Of(x, class.Columns())
	if err != nil {
		return nil, fmt.Errorf("the sample: %w", err)
	}
	return sample, nil
}
