package density

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/report"
)

// function is a ratio of a point's coordinates. At most one of its fields is set.
// It is not an interface, in which a file could nest values without limit.
type function struct {
	Quotient  *quotient  // of KDE
	KernelSum *kernelSum // of ULSIF and KLIEP
	Odds      *odds      // of Classifier
}

// one is the constant 1.
var one function

// store stores the ratio in dst for each column of u.
func (f function) store(dst []float64, u vec.Mat) {
	switch {
	case f.Quotient != nil:
		f.Quotient.store(dst, u)
	case f.KernelSum != nil:
		f.KernelSum.store(dst, u)
	case f.Odds != nil:
		f.Odds.store(dst, u)
	default:
		for i := range dst {
			dst[i] = 1
		}
	}
}

func (f function) valid(dims int) bool {
	switch {
	case f.Quotient != nil:
		return f.Quotient.valid(dims) && f.KernelSum == nil && f.Odds == nil
	case f.KernelSum != nil:
		return f.KernelSum.valid(dims) && f.Odds == nil
	}
	return f.Odds == nil || f.Odds.valid(dims)
}

// twoSampleRatio is the part of a [fitted] that evaluates new rows, and is saved.
type twoSampleRatio struct {
	Space    space
	Function function
}

// Valid implements [codec.Decoded].
func (r *twoSampleRatio) Valid() bool { return r.Space.valid() && r.Function.valid(r.Space.dims()) }

// fitted is the Ratio that the estimators return.
type fitted struct {
	ratio         twoSampleRatio
	name, setting string
	atSource      []float64 // the ratio at the rows that it was fitted on
	atTarget      []float64
}

func newFitted(name, setting string, sp space, p pair, f function) *fitted {
	at := func(u vec.Mat) []float64 {
		values := make([]float64, u.Cols())
		f.store(values, u)
		clip(values, 1/ratioLimit, ratioLimit)
		return values
	}
	return &fitted{twoSampleRatio{sp, f}, name, setting, at(p.source), at(p.target)}
}

// SourceOverTarget implements [Ratio].
func (r *fitted) SourceOverTarget(x mat.Matrix) ([]float64, error) {
	values, err := r.ratio.Space.evaluate(x, r.ratio.Function.store)
	clip(values, 1/ratioLimit, ratioLimit)
	return values, err
}

// Report gives the setting chosen, the effective sample size and what was clipped.
func (r *fitted) Report() report.Report {
	if r.atSource == nil {
		return decodedReport()
	}
	all := slices.Concat(r.atSource, r.atTarget)
	clipped := floats.Count(func(v float64) bool { return v == ratioLimit || v == 1/ratioLimit }, all)
	t := report.Table{Caption: "Source density over target density: " + r.name, Header: []string{"Quantity", "Value"}}
	t.AddRow("Rows used", fmt.Sprintf("%d source, %d target", len(r.atSource), len(r.atTarget)))
	t.AddRow("Setting", r.setting)
	t.AddRow("Ratio", fmt.Sprintf("%.3g to %.3g", floats.Min(all), floats.Max(all)))
	t.AddRow("Rows clipped", name.FinePercent(float64(clipped)/float64(len(all))))
	t.AddRow("Effective source rows with weights 1/r", fmt.Sprintf("%.1f", effectiveSize(r.atSource)))
	return t.Report()
}

// String returns the report as text.
func (r *fitted) String() string { return r.Report().String() }

// effectiveSize returns Kish's (Σw)²/Σw² for the weights w = 1/r.
func effectiveSize(ratios []float64) float64 {
	var sum, squares float64
	for _, r := range ratios {
		sum, squares = sum+1/r, squares+1/(r*r)
	}
	if squares == 0 {
		return 0
	}
	return sum * sum / squares
}
