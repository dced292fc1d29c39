package gp

import (
	"math"

	"github.com/querist-al/querist/al/internal/vec"
)

const stackingPasses = 8

// member is one part of a weighted sum of logits. Its weight starts at the median of
// a log-normal prior, and 0 leaves it out.
type member struct {
	weight, sd float64
	heldOut    vec.Mat // its logits at each labelled row, from a fit without that row's label
}

// stack moves the weights to the mode of their prior times the likelihood of the
// labels under softmax(Σ weight·heldOut), by damped Newton steps in each log weight.
// It returns that sum.
func stack(labels []int, members ...*member) vec.Mat {
	z, p := vec.New(members[0].heldOut.Rows(), len(labels)), vec.New(members[0].heldOut.Rows(), len(labels))
	for _, m := range members {
		if m.weight > 0 {
			vec.Add(z, m.weight, m.heldOut)
		}
	}
	logFactors := make([]float64, len(members))
	for range stackingPasses {
		for k, m := range members {
			if m.weight == 0 {
				continue
			}
			vec.Copy(p, z)
			vec.Softmax(p, nil)
			slope, curvature := m.derivatives(p, labels)
			firmness := 1 / (m.sd * m.sd)
			step := limited((slope - firmness*logFactors[k]) / (curvature + max(0, -slope) + firmness))
			vec.Add(z, m.weight*math.Expm1(step), m.heldOut)
			m.weight *= math.Exp(step)
			logFactors[k] += step
		}
	}
	return z
}

const (
	// A kernel that was fitted to n labels gains about optimism·√n nats on them by
	// chance, even if each is held out in turn, give or take optimismSpread.
	optimism, optimismSpread = 1.2, 4
	optimismLabels           = 150 // past which that gain stops growing, as the kernel has only so many weights
	leastTrust               = 0.2
	distrustLabels           = 50 // at which a model without gain has lost half of what it can
)

// trust returns the weight to give a model's logits against the log class shares. It is
// near 1 unless its held-out logits beat those shares by no more than chance would.
func trust(labels []int, heldOut vec.Mat, logShares []float64) float64 {
	n, gain, logSums := float64(len(labels)), 0.0, make([]float64, len(labels))
	vec.Softmax(vec.Clone(heldOut), logSums)
	for i, label := range labels {
		gain += heldOut.At(label, i) - logSums[i] - logShares[label]
	}
	byChance := 1 / (1 + math.Exp((gain-optimism*math.Sqrt(min(n, optimismLabels)))/optimismSpread))
	return 1 - (1-leastTrust)*byChance*n/(n+distrustLabels)
}

// derivatives returns the slope and the Fisher information of the log likelihood in
// the member's log weight, where the probabilities are p. It overwrites them.
func (m *member) derivatives(p vec.Mat, labels []int) (slope, information float64) {
	mean, variance := summedMoments(p, m.heldOut)
	for i, label := range labels {
		slope += m.heldOut.At(label, i)
	}
	return m.weight * (slope - mean), m.weight * m.weight * variance
}
