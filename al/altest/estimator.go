package altest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/internal/name"
)

// Estimator returns nil if e keeps the contract of [density.Estimator]. Its
// ratios must be finite, not negative and repeatable, and its inputs must stay as
// they were. For two samples of one Gaussian they must be within 0.25 of 1 on
// average, and for shifted ones larger on the source's side, also where the tables
// had outliers, sentinels, missing values or later dates before they were encoded.
func Estimator(e density.Estimator) error {
	sound := inEveryScene(scenes(), name.Of(e), func(s scene) error {
		sample := s.sample()
		source := sample.Pool.Gather(append(sample.Rows, 0))
		before := mat.DenseCopyOf(source)
		want, err := ratios(e, source, sample.Pool.Matrix())
		if err != nil {
			return err
		}
		if got, err := ratios(e, before, s.x); err != nil || !slices.Equal(got, want) {
			return errors.Join(errors.New("the same samples gave other ratios"), err)
		}
		if !mat.Equal(source, before) {
			return errors.New("it modified the source")
		}
		return s.unchanged(sample)
	})
	failures := []error{sound, attempt(name.Of(e), "Gaussian samples", func() error { return calibrated(e) })}
	for _, d := range dirts {
		failures = append(failures, attempt(name.Of(e), d.name, func() error { return seesShiftThrough(e, d) }))
	}
	return errors.Join(failures...)
}

// ratios returns the estimated ratio at each target row, having checked it.
func ratios(e density.Estimator, source, target *mat.Dense) ([]float64, error) {
	ratio, err := e.FitRatio(source, target)
	if err != nil {
		return nil, err
	}
	r, err := ratio.SourceOverTarget(target)
	if err != nil {
		return nil, err
	}
	if n, _ := target.Dims(); len(r) != n {
		return nil, fmt.Errorf("it gave %d ratios for %d rows", len(r), n)
	}
	if i := slices.IndexFunc(r, func(v float64) bool { return !(v >= 0) || math.IsInf(v, 1) }); i >= 0 {
		return nil, fmt.Errorf("it gave a ratio of %g", r[i])
	}
	return r, nil
}

func calibrated(e density.Estimator) error {
	rng := rand.New(rand.NewPCG(3, 4))
	gaussian := func(mean float64) *mat.Dense {
		x := mat.NewDense(400, 2, nil)
		x.Apply(func(int, int, float64) float64 { return mean + rng.NormFloat64() }, x)
		return x
	}
	target := gaussian(0)
	r, err := ratios(e, gaussian(0), target)
	if err != nil {
		return err
	}
	off := 0.0
	for _, v := range r {
		off += math.Abs(v-1) / float64(len(r))
	}
	if off > 0.25 {
		return fmt.Errorf("for two samples of one distribution, its ratios are %.2f from 1 on average", off)
	}
	if r, err = ratios(e, gaussian(0.7), target); err != nil {
		return err
	}
	if !(stat.Correlation(r, mat.Col(nil, 0, target), nil) > 0) {
		return errors.New("its ratios do not grow towards the source; they must be source density over target density")
	}
	return nil
}

// seesShiftThrough checks the ratio of a dirty table's class 1 to the whole of a later one.
func seesShiftThrough(e density.Estimator, d dirt) error {
	first, later, err := d.recipe().tables()
	if err != nil {
		return err
	}
	var source []float64
	for row := range first.Len() {
		if class, _ := first.Class(row); class == 1 {
			source = append(source, first.Matrix().RawRowView(row)...)
		}
	}
	_, width := first.Matrix().Dims()
	r, err := ratios(e, mat.NewDense(len(source)/width, width, source), later.Matrix())
	if err != nil {
		return err
	}
	var sums, counts [2]float64
	for row, v := range r {
		class, _ := later.Class(row)
		sums[class], counts[class] = sums[class]+v, counts[class]+1
	}
	if !(sums[1]/counts[1] > sums[0]/counts[0]) {
		return errors.New("its ratios are no larger where the source is")
	}
	return nil
}
