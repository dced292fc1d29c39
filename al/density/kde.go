package density

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/report"
)

// KDE is Gaussian kernel density estimation. For n rows xᵢ of d columns,
//
//	p(x) = (1/n)·Σᵢ (2πh²)^(−d/2)·exp(−‖x − xᵢ‖²/(2h²)).
//
// One bandwidth serves all columns, so they should be in comparable units.
type KDE struct {
	// Bandwidth is h, in the units of the columns. With 0, Fit selects the h that
	// gives each row the highest density when it and its copies are left out,
	// ignoring the most isolated 1% of rows. Above 1,000 rows it selects on a
	// sample and shrinks h at the rate n^(−1/(d+4)). If all rows are equal, h is 1.
	Bandwidth float64
}

// String returns a name for legends.
func (k KDE) String() string {
	return name.With("KDE", name.If(k.Bandwidth != 0, "bandwidth %g", k.Bandwidth))
}

// Outside this range h² or its reciprocal would overflow.
const minBandwidth, maxBandwidth = 1e-150, 1e150

func (k KDE) check() error {
	if h := k.Bandwidth; h == 0 || h >= minBandwidth && h <= maxBandwidth {
		return nil
	}
	return fmt.Errorf("KDE.Bandwidth is %g: it must be positive (from %g to %g), or 0 to select one",
		k.Bandwidth, minBandwidth, maxBandwidth)
}

// Fit returns the estimate that has a kernel at every row of x. It is an error if
// x is empty or holds a value that is not finite.
func (k KDE) Fit(x mat.Matrix) (*Estimate, error) {
	if err := k.check(); err != nil {
		return nil, err
	}
	rows, err := sampleOf("sample", x)
	if err != nil {
		return nil, err
	}
	h := k.Bandwidth
	if h == 0 {
		h = min(max(selectBandwidth(rows), minBandwidth), maxBandwidth)
	}
	return &Estimate{mixture{vec.Clone(rows), h * h}, h}, nil
}

// FitRatio makes KDE an [Estimator]: it divides two estimates that share one
// bandwidth, each from at most 1,000 rows. With Bandwidth 0, that is selected for
// the ratio itself, as [Estimator] describes, and is not the one that Fit selects.
func (k KDE) FitRatio(source, target mat.Matrix) (Ratio, error) {
	const rows = 1000
	if k.Bandwidth == 0 {
		widths := []float64{1.4, 1, 0.7, 0.5, 0.35, 0.25, 0.18, 0.12, 0.08, 0.04}
		candidates := byWidth(widths, func(p pair, h float64) func(float64) function {
			return func(float64) function { return divide(p, h) }
		})
		return family{name: k.String(), candidates: candidates, penalties: []float64{0}, rows: rows}.fitRatio(source, target)
	}
	s, t, err := samplesOf(source, target)
	if err = cmp.Or(k.check(), err); err != nil {
		return nil, err
	}
	sp := space{Columns: s.Cols()}
	p := pair{source: sp.points(draw(s, rows), nil), target: sp.points(draw(t, rows), nil)}
	return newFitted(k.String(), "bandwidth as given", sp, p, divide(p, k.Bandwidth)), nil
}

// quotient is the source's kernel density over the target's.
type quotient struct{ Source, Target mixture }

// divide returns the quotient with a kernel of bandwidth h at each point.
func divide(p pair, h float64) function {
	return function{Quotient: &quotient{mixture{p.source.T(), h * h}, mixture{p.target.T(), h * h}}}
}

func (q *quotient) store(dst []float64, u vec.Mat) {
	below := make([]float64, len(dst))
	q.Source.logDensity(dst, u)
	q.Target.logDensity(below, u)
	vec.Axpy(dst, -1, below)
	vec.Exp(dst, dst, 1)
}

func (q *quotient) valid(dims int) bool { return q.Source.valid(dims) && q.Target.valid(dims) }

// Estimate is a fitted kernel density.
type Estimate struct {
	mixture   mixture
	bandwidth float64
}

// Bandwidth returns h, as it was given or selected.
func (e *Estimate) Bandwidth() float64 { return e.bandwidth }

// LogDensity returns ln p at each row of x. No kernel is skipped, so the cost is
// rows × kernels × columns, and the result stays accurate so far from the sample
// that p itself would round to 0.
//
// From 4,096 rows and 2²⁴ pairs of a row and a kernel, it may work in float32
// wherever that is certain to change ln p by less than 10⁻⁴.
func (e *Estimate) LogDensity(x mat.Matrix) ([]float64, error) {
	return space{Columns: e.mixture.Centres.Cols()}.evaluate(x, e.mixture.logDensityFor(view(x)))
}

// Report describes the estimate.
func (e *Estimate) Report() report.Report {
	t := report.Table{Caption: "Gaussian kernel density", Header: []string{"Kernels", "Columns", "Bandwidth"}}
	t.AddRow(e.mixture.Centres.Rows(), e.mixture.Centres.Cols(), fmt.Sprintf("%.3g", e.bandwidth))
	return t.Report()
}

// String returns the report as text.
func (e *Estimate) String() string { return e.Report().String() }

// mixture is an equal mixture of N(centre, variance·I) over the rows of Centres.
type mixture struct {
	Centres  vec.Mat
	Variance float64
}

func (m mixture) valid(dims int) bool {
	return m.Centres.Rows() > 0 && m.Centres.Cols() == dims && m.Variance > 0
}

// logSums stores the log of the sum of the kernels, each scaled to a peak of 1.
func (m mixture) logSums(dst []float64, u vec.Mat) {
	vec.LogKernelSums(dst, m.Centres, u, nil, m.gamma())
}

func (m mixture) gamma() float64 { return 1 / (2 * m.Variance) }

// logScale returns what must be added to a log sum to make it a log density.
func (m mixture) logScale() float64 {
	return -math.Log(float64(m.Centres.Rows())) - float64(m.Centres.Cols())/2*math.Log(2*math.Pi*m.Variance)
}

// singlePairs is the size of job from which float32 saves milliseconds.
const singlePairs = 1 << 24

// logDensityFor returns the quicker form of logDensity for the rows of x.
func (m mixture) logDensityFor(x vec.Mat) func(dst []float64, u vec.Mat) {
	const trialRows = vec.Block
	if x.Rows()*m.Centres.Rows() < singlePairs || x.Rows() < 16*trialRows || x.Cols() != m.Centres.Cols() {
		return m.logDensity
	}
	single := vec.NewSingleKernels(m.Centres, m.gamma())
	trial := space{}.points(x, index.Sample(x.Rows(), trialRows))
	if redone := single.LogSums(make([]float64, trial.Cols()), trial); redone > trialRows/3 {
		return m.logDensity
	}
	return func(dst []float64, u vec.Mat) {
		single.LogSums(dst, u)
		vec.Affine(dst, dst, 1, m.logScale())
	}
}

func (m mixture) logDensity(dst []float64, u vec.Mat) {
	m.logSums(dst, u)
	vec.Affine(dst, dst, 1, m.logScale())
}
