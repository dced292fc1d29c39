package gp

import (
	"errors"
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/vec"
)

const (
	// Past manyLabels, each sweep costs much and a pair of them adds little. Parallel
	// updates overshoot by turns, so their number is even.
	epSweeps, fewerSweeps, manyLabels = 6, 4, 100

	epDamping = 0.8
	// leastPrecision keeps the variance 1/τ of a site that says nothing finite.
	leastPrecision = 1e-4
)

// gaussian is a one-dimensional normal density in natural parameters, which
// add when densities multiply: the precision τ, and ν = τ·mean.
type gaussian struct{ tau, nu float64 }

// normal returns the density with the given mean and standard deviation.
func normal(mean, sd float64) gaussian { return gaussian{1 / (sd * sd), mean / (sd * sd)} }

func (g gaussian) times(h gaussian) gaussian { return gaussian{g.tau + h.tau, g.nu + h.nu} }
func (g gaussian) over(h gaussian) gaussian  { return gaussian{g.tau - h.tau, g.nu - h.nu} }

func (g gaussian) moments() (mean, variance float64) { return g.nu / g.tau, 1 / g.tau }

// blurred returns the density after adding noise with the given standard deviation.
func (g gaussian) blurred(sd float64) gaussian {
	kept := 1 / (1 + g.tau*sd*sd)
	return gaussian{kept * g.tau, kept * g.nu}
}

// approach moves a site towards the one that gives its cavity the slope and
// curvature of the factor's log normaliser.
func (g *gaussian) approach(cavity gaussian, slope, curvature, step float64) {
	m, v := cavity.moments()
	g.tau += step * (curvature/(1-v*curvature) - g.tau)
	g.nu += step * ((slope+m*curvature)/(1-v*curvature) - g.nu)
}

// probit returns the slope and the negated curvature in m of ln Φ(m/√v).
func probit(m, v float64) (slope, curvature float64) {
	sd := math.Sqrt(v)
	a := max(m/sd, -25) // Φ underflows soon after
	hazard := math.Sqrt(2/math.Pi) * math.Exp(-a*a/2) / math.Erfc(-a/math.Sqrt2)
	return hazard / sd, hazard * (a + hazard) / v
}

// belief is the posterior of the latent functions. With k the kernel between a
// row and the basis rows, function c has the mean alpha[c]·k there, and the
// labels have lowered its variance by kᵀ·gains[c]·k.
type belief struct {
	alpha vec.Mat
	gains []vec.Mat // or one that all share
	// heldOut has a row for each class, with the mean at each basis row without its label.
	heldOut vec.Mat
}

// latents returns how many functions serve the classes.
func latents(classes int) int {
	if classes == 2 {
		return 1
	}
	return classes
}

// probitToLogit is the factor that turns a latent function into a logit.
func probitToLogit(classes int) float64 {
	if classes == 2 {
		return 1.7
	}
	return 1.3
}

var errIndefinite = errors.New("the GP's kernel is too ill-conditioned on the labelled rows: lower its weights")

// messages is what expectation propagation knows of one function at one row.
type messages struct {
	cavity gaussian // from the prior and all other rows
	site   gaussian // from this row's label
	win    gaussian // what beating this class adds to the site of the label's class
}

// propagate fits the latent functions by parallel expectation propagation, and
// lets the evidence move the kernel between sweeps. It always starts from the
// prior and takes the same sweeps, so the result depends on the labels alone.
func propagate(e *evidence, labels []int, classes int) (belief, error) {
	n, count, gram := len(labels), latents(classes), e.gram()
	fit, state := belief{alpha: vec.New(count, n), heldOut: vec.New(classes, n)}, make([][]messages, n)
	for range count {
		fit.gains = append(fit.gains, vec.New(n, n))
	}
	for i := range state {
		state[i] = slices.Repeat([]messages{{cavity: gaussian{tau: 1 / max(gram.At(i, i), 1e-9)}}}, count)
	}
	failed, step := make([]bool, count), 1.0
	sweeps := epSweeps
	if n > manyLabels {
		sweeps = fewerSweeps
	}
	for sweep := range sweeps {
		if sweep > 0 {
			e.update(fit)
			gram = e.gram()
		}
		for i, label := range labels {
			observe(state[i], label, step)
		}
		step = epDamping
		// Small systems are not worth a goroutine each.
		parallel.Chunks(count, 1+(1<<21)/(1+n*n*n), func(lo, hi int) {
			factor := vec.Borrow(n, n)
			defer factor.Release()
			for c := lo; c < hi; c++ {
				vec.Copy(*factor, gram)
				failed[c] = !fit.condition(c, *factor, state)
			}
		})
		if slices.Contains(failed, true) {
			return fit, errIndefinite
		}
	}
	return fit, nil
}

// observe updates one row's sites from its cavities. With one function, a label
// is the factor Φ(±f); with more, it is a factor Φ((f[label] − f[c])/√2) for
// each other class c.
func observe(row []messages, label int, step float64) {
	if len(row) == 1 {
		sign := float64(1 - 2*label)
		m, v := row[0].cavity.moments()
		slope, curvature := probit(sign*m, 1+v)
		row[0].site.approach(row[0].cavity, sign*slope, curvature, step)
		return
	}
	for c := range row {
		if c == label {
			continue
		}
		own, rival := &row[label], &row[c]
		rest := own.site.over(rival.win)
		cavity := own.cavity.times(rest)
		m, v := cavity.moments()
		rivalM, rivalV := rival.cavity.moments()
		slope, curvature := probit(m-rivalM, 2+v+rivalV)
		rival.win.approach(cavity, slope, curvature, step)
		rival.site.approach(rival.cavity, -slope, curvature, step)
		own.site = rest.times(rival.win)
	}
}

// condition sets function c to the regression on its sites, whose leave-one-out
// predictions are the new cavities. It overwrites gram, and reports success.
func (b belief) condition(c int, gram vec.Mat, state [][]messages) bool {
	noise, targets := make([]float64, len(state)), make([]float64, len(state))
	for i, row := range state {
		noise[i] = 1 / max(row[c].site.tau, leastPrecision)
		targets[i] = row[c].site.nu * noise[i]
		gram.Row(i)[i] += noise[i]
	}
	if !vec.Cholesky(gram) {
		return false
	}
	gain, alpha := b.gains[c], b.alpha.Row(c)
	vec.Inverse(gain, gram)
	vec.MulVec(alpha, gain, targets)
	for i, row := range state {
		v := max(1/gain.At(i, i)-noise[i], 1e-9)
		mean := targets[i] - alpha[i]/gain.At(i, i)
		row[c].cavity, b.heldOut.Row(c)[i] = gaussian{1 / v, mean / v}, mean
	}
	return true
}
