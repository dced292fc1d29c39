package stream

import (
	"math"
	"math/rand/v2"

	"github.com/querist-al/querist/al/internal/name"
)

// AllLabels is passive learning: it asks about every point.
type AllLabels struct{}

// Start returns an [*ERM].
func (m AllLabels) Start(class Class, _ uint64) (OnlineLearner, error) {
	return startPlain(m, class, func(Tally, float64, float64) Step { return alwaysAsk })
}

// String returns "All labels".
func (AllLabels) String() string { return "All labels" }

var alwaysAsk = Step{Decision: Queried, Threshold: inf, Probability: 1, Weight: 1}

// CAL is the method of Cohn, Atlas and Ladner (1994). It asks where the
// hypotheses that fit every label so far disagree. Without noise it needs very
// few labels, but one wrong label can rule out the best hypothesis for good.
type CAL struct{}

// Start returns an [*ERM] for which every label is a hard constraint.
func (m CAL) Start(class Class, _ uint64) (OnlineLearner, error) {
	return startPlain(m, class, func(_ Tally, least, other float64) Step { return gapTest(other-least, 0, inf, inf) })
}

// String returns "CAL".
func (CAL) String() string { return "CAL" }

func startPlain(m Method, class Class, p policy) (OnlineLearner, error) {
	return asLearner(newERM(m, class, func(int) (policy, error) { return p, nil }))
}

// DHM is the method of Dasgupta, Hsu and Monteleoni (2007). Its model must obey
// every label that it has inferred. With E and E′ the least error counts on
// either side of a point, it infers a label if the gap is above
//
//	B² + B·(√E + √E′),  where B = C·√L and L = ln(|H|·n/Delta).
//
// The form is theirs, but the constant is not, so their guarantee does not carry over.
//
// The form has not been checked against the paper. It agrees with a public solution to an
// exercise of the course 02-750, Automation of Biological Research (2019), which has another B.
type DHM struct {
	C     float64 // 0 means 0.5
	Delta float64 // 0 means 0.05
}

// Start returns an [*ERM] for which every synthesised label is a hard constraint.
func (m DHM) Start(class Class, _ uint64) (OnlineLearner, error) {
	return asLearner(newERM(m, class, func(size int) (policy, error) {
		b, err := Rule(m).bound(defaultC, size)
		return func(t Tally, least, other float64) Step {
			threshold := inf
			if t.Seen > 0 {
				beta := b.c * math.Sqrt(b.log(t.Seen))
				threshold = beta * (beta + math.Sqrt(least) + math.Sqrt(other))
			}
			return gapTest(other-least, threshold, 1, inf)
		}, err
	}))
}

// String returns "DHM" and the settings that differ from the default.
func (m DHM) String() string {
	return name.With("DHM", setting("c", m.C, defaultC), setting("δ", m.Delta, defaultDelta))
}

// IWAL is importance-weighted active learning in the form of Beygelzimer, Hsu,
// Langford and Zhang (2010). It asks with probability p, gives the answer the
// weight 1/p and drops all other points. After n points, let G be the gap over n
// and b = C0·ln(n+1)/n. Then p = 1 if G ≤ √b + b, and otherwise p solves
//
//	G = (c₁/√p − c₁ + 1)·√b + (c₂/p − c₂ + 1)·b.
//
// Where no hypothesis disagrees, p is 0.
//
// The formulas have not been checked against the paper. They and the Theory constants agree with a
// public Python experiment, which takes b = C0·ln(k)/k at the kth point. The defaults are our own.
type IWAL struct {
	C0 float64 // 0 means 0.05
	// Theory selects c₁ = 5 + 2√2 and c₂ = 5, as the analysis needs. Otherwise both are 1.
	Theory bool
}

const defaultC0 = 0.05

// Start returns an [*ERM] with a weighted sample.
func (m IWAL) Start(class Class, seed uint64) (OnlineLearner, error) {
	return asLearner(newERM(m, class, func(size int) (policy, error) {
		b, err := Rule{C: m.C0}.bound(defaultC0, size)
		m.C0 = b.c
		coin := newCoin(seed)
		return func(t Tally, least, other float64) Step { return m.decide(t.Seen, other-least, coin) }, err
	}))
}

// String returns "IWAL" and the settings that differ from the default.
func (m IWAL) String() string {
	return name.With("IWAL", setting("C0", m.C0, defaultC0), name.If(m.Theory, "theory"))
}

func (m IWAL) decide(seen int, gap float64, coin *rand.Rand) Step {
	n := float64(seen)
	b := m.C0 * math.Log(n+1) / n
	step := Step{Threshold: n * (math.Sqrt(b) + b)}
	if seen == 0 {
		step.Threshold = inf
	}
	switch {
	case gap == inf:
	case gap <= step.Threshold:
		step.Probability = 1
	default:
		c1, c2 := 1.0, 1.0
		if m.Theory {
			c1, c2 = 5+2*math.Sqrt2, 5
		}
		// The equation is a quadratic in 1/√p.
		linear, rest := c1*math.Sqrt(b), gap/n+(c1-1)*math.Sqrt(b)+(c2-1)*b
		root := (linear + math.Sqrt(linear*linear+4*c2*b*rest)) / (2 * rest)
		step.Probability = min(root*root, 1)
	}
	if coin.Float64() < step.Probability {
		step.Decision, step.Weight = Queried, 1/step.Probability
	}
	return step
}

// newCoin returns a learner's random numbers, which differ from a stream's with the same seed.
func newCoin(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0xc01d)) }
