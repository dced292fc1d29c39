package density

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/vec"
)

// Estimator estimates the ratio of two densities from a sample of each.
//
// [KDE], [ULSIF], [KLIEP] and [Classifier] work alike. They standardise the columns
// over both samples, and try two views: all columns (the 64 leading principal axes,
// if there are over 256), and up to 32 columns that differ on their own. They select
// the view and their settings by three-fold cross-validation on at most 1,500 rows
// of each sample, scoring the log loss of telling the samples apart, and then fit
// on at most 20,000.
//
// The ratio is exactly 1 unless the samples are shown to differ, by a column's rank
// tests or by a setting that beats the constant 1 by 2.5 standard errors, and the
// best setting beats it by one. Ratios are clipped to [0.0001, 10000]. The result is
// also a report.Reporter, which shows the setting, the clipping and the effective
// sample size.
type Estimator interface {
	// FitRatio returns source density / target density. The samples have the same
	// columns and at least one row each, and must not be modified.
	FitRatio(source, target mat.Matrix) (Ratio, error)
}

// Ratio is a fitted density ratio. It does not change, and is safe for concurrent use.
type Ratio interface {
	// SourceOverTarget returns source density / target density at each row of x,
	// which it must not modify. The values are finite and not negative.
	SourceOverTarget(x mat.Matrix) ([]float64, error)
}

// Func is a known ratio, source density / target density, as a function of one
// row. It is both an [Estimator] and a [Ratio]. The function must not modify or
// keep its argument, and must be safe for concurrent use.
type Func func(x []float64) float64

// FitRatio returns f, whatever the samples.
func (f Func) FitRatio(_, _ mat.Matrix) (Ratio, error) { return f, nil }

// SourceOverTarget calls f on each row of x. A result that is negative or not
// finite is an error.
func (f Func) SourceOverTarget(x mat.Matrix) ([]float64, error) {
	if f == nil {
		return nil, errors.New("the ratio function is nil")
	}
	rows := view(x)
	ratios := make([]float64, rows.Rows())
	for i := range ratios {
		if ratios[i] = f(rows.Row(i)); ratios[i] < 0 || !vec.Finite(ratios[i]) {
			return nil, fmt.Errorf("the ratio function gave %g for row %d: a ratio must be finite and not negative", ratios[i], i)
		}
	}
	return ratios, nil
}

// String returns a name for legends.
func (Func) String() string { return "given ratio" }
