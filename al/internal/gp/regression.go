package gp

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/response"
	"github.com/querist-al/querist/al/internal/vec"
)

const (
	exactValues = 400 // the labels that set the kernel, the noise and the warp
	sweeps      = 10
	// The first sweeps leave the target unbent, so that a mistyped label does not pass for skew.
	straightSweeps = 2
	// A bend costs this many nats, and so many more for each label, times ln(1 + |bend|).
	// The likelihood favours a bend that evens out the noise, which helps the squared error less.
	bendCost, bendCostPerLabel = 1, 0.12

	priorNoise, noiseSD, leastNoise = 0.05, 2, 1e-5 // shares of the target's variance, and the deviation of their log

	// A label is an outlier if its residual is outlierFactor times the largest that is left
	// without the top two and outlierShare more, and is also leastOutlier deviations of the target.
	outlierFactor, outlierShare, leastOutlier = 2.75, 0.06, 0.3
	fewestToShrink                            = 5

	// A parameter's pace changes by these factors when its step turns, and when it does not.
	slowing, hastening = 0.4, 1.2
)

var numberPriors = priors{common: 1.3, term: 2, constant: 1, column: 1.4}

// bends are those that a warp may have.
var bends = []float64{0, 0.25, 0.5, 1, 2, 4, 8, 16, 32, -0.25, -0.5, -1, -2, -4, -8, -16, -32}

// Regression is the posterior of a function whose values, with noise, are the warped labels.
type Regression struct {
	space *space
	mean  geometry.Expansion
	gain  vec.Mat // as in belief
	readings
}

// readings is the labels as a regression sees them, and what it makes of each without that label.
type readings struct {
	given []float64
	kept  []float64 // the same, with those that look mistaken drawn in
	warp  response.Warp
	noise float64 // a variance, on the warped scale as the rest are

	heldOut, heldOutVariance []float64 // the latter includes the noise
}

// Regress is like [Fit] for numbers.
func Regress(s Settings, pool pooled.Pool, rows []int, values []float64) (*Regression, func() *Regressor, error) {
	space, err := spaceOf(pool, s.Kernel, 2)
	if err != nil {
		return nil, nil, err
	}
	exact := min(len(rows), exactValues)
	first, err := pooled.Latest(pool, fitKey(s, 0, rows[:exact], values[:exact]), func() (Regression, error) {
		m := Regression{space: space}
		err := m.settle(newEvidence(s, space.geometry, space.points(pool, rows[:exact]), numberPriors, 1), values[:exact])
		return m, err
	})
	if err != nil {
		return nil, nil, err
	}
	m := &first
	if exact < len(rows) {
		if err := m.extend(pool, rows, values); err != nil {
			return nil, nil, err
		}
	}
	x, seed := vec.Of(pool.Gather(rows[:min(len(rows), treeRows)])), pool.Seed()
	return m, sync.OnceValue(func() *Regressor { return m.regressor(s, x, seed) }), nil
}

// settle conditions on the labels again and again. In between, it chooses the warp,
// draws in the labels that look mistaken, and lets the evidence move the kernel and the
// noise. It always starts from the prior, so the result depends on the labels alone.
func (m *Regression) settle(e *evidence, values []float64) error {
	n := len(values)
	m.readings = readings{given: values, kept: response.Fenced(values), noise: priorNoise, heldOut: make([]float64, n), heldOutVariance: make([]float64, n)}
	m.warp, m.gain = response.NewWarp(m.kept, 0), vec.New(n, n)
	e.stride = newPace(len(e.kernel) + len(e.kernel.Relevance())).stride
	alpha := vec.New(1, n)
	for sweep := 1; n > 0; sweep++ {
		gram := e.gram()
		for i := range n {
			gram.Row(i)[i] += m.noise + 1e-10*gram.At(i, i)
		}
		if !vec.Cholesky(gram) {
			return errIndefinite
		}
		vec.Inverse(m.gain, gram)
		if sweep > straightSweeps {
			m.chooseWarp()
		}
		m.condition(alpha.Row(0))
		m.shrinkOutliers(0)
		if m.condition(alpha.Row(0)); sweep == sweeps {
			break
		}
		e.update(belief{alpha: alpha, gains: []vec.Mat{m.gain}})
		logFactor, trace := math.Log(m.noise/priorNoise), mat.Trace(m.gain.Dense())
		mode, _ := normal(0, noiseSD).times(factorLikelihood(logFactor, m.noise*vec.Inner(alpha, alpha), m.noise*trace, 1)).moments()
		m.noise = max(leastNoise, m.noise*math.Exp(limited(mode-logFactor)))
	}
	m.mean = geometry.Expand(e.kernel, e.points, alpha)
	return nil
}

// condition stores the weights of the mean for the kept labels, and sets the held-out predictions.
func (m *Regression) condition(alpha []float64) {
	z := m.warp.All(m.kept)
	vec.MulVec(alpha, m.gain, z)
	for i := range z {
		m.heldOutVariance[i] = 1 / m.gain.At(i, i)
		m.heldOut[i] = z[i] - alpha[i]*m.heldOutVariance[i]
	}
}

// chooseWarp takes the warp under which the kept labels are likeliest, with the kernel
// as it is but for a common factor.
func (m *Regression) chooseWarp() {
	n, best := float64(len(m.kept)), math.Inf(-1)
	alpha := make([]float64, len(m.kept))
	for _, bend := range bends {
		w := response.NewWarp(m.kept, bend)
		z := w.All(m.kept)
		vec.MulVec(alpha, m.gain, z)
		score := -n/2*math.Log(vec.Dot(alpha, z)+1e-9) - (bendCost+bendCostPerLabel*n)*math.Log1p(math.Abs(bend))
		for _, v := range z {
			_, slope := w.Inverse(v)
			score -= math.Log(slope)
		}
		if score > best {
			m.warp, best = w, score
		}
	}
}

// shrinkOutliers draws in the labels, from a position on, that lie beyond all reason from their
// held-out predictions. The further out one is, the less it counts.
func (r *readings) shrinkOutliers(from int) {
	n := len(r.given)
	if n < fewestToShrink {
		return
	}
	residuals, sizes := r.warp.All(r.given), make([]float64, n)
	for i := range residuals {
		residuals[i] -= r.heldOut[i]
		sizes[i] = math.Abs(residuals[i]) / math.Sqrt(r.heldOutVariance[i])
	}
	slices.Sort(sizes)
	large := sizes[n-3-int(outlierShare*float64(n))]
	for i := from; i < n; i++ {
		residual, limit := residuals[i], max(outlierFactor*large*math.Sqrt(r.heldOutVariance[i]), leastOutlier)
		if r.kept[i] = r.given[i]; math.Abs(residual) > limit {
			share := limit / residual
			r.kept[i], _ = r.warp.Inverse(r.heldOut[i] + limit*share*share*share)
		}
	}
}

// pace sets each parameter's steps by their history, as resilient propagation does.
// Where the noise is slight, the curvatures that suit classes are far off.
type pace struct{ last, factor []float64 }

func newPace(parameters int) pace {
	return pace{make([]float64, parameters), slices.Repeat([]float64{1}, parameters)}
}

func (p pace) stride(parameter int, logStep float64) float64 {
	switch turn := p.last[parameter] * logStep; {
	case turn < 0:
		p.factor[parameter] *= slowing
	case turn > 0:
		p.factor[parameter] *= hastening
	}
	p.last[parameter] = logStep
	return limited(p.factor[parameter] * limited(logStep))
}

// Points returns the views of pool rows.
func (m *Regression) Points(pool pooled.Pool, rows []int) geometry.Points {
	return m.space.points(pool, rows)
}

// Posterior returns the joint distribution at the points, on the warped scale.
func (m *Regression) Posterior(p geometry.Points) pooled.Posterior {
	post := posterior(m.mean, []vec.Mat{m.gain}, p)
	post.Noise, post.Slopes = m.noise, make([]float64, p.Len())
	for i, z := range post.Mean.Row(0) {
		_, post.Slopes[i] = m.warp.Inverse(z)
	}
	return post
}
