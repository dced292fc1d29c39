package stream

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/report"
	"github.com/querist-al/querist/al/stream/internal/points"
)

// PaperC is the multiplier that Beygelzimer, Hsu, Langford and Zhang give.
// It saves no label for the first few thousand points.
const PaperC = 5

// Rule is the method of Beygelzimer, Hsu, Langford and Zhang. After n points and
// q queries it synthesises a label if the gap is strictly above
//
//	C·(L + √(L·q)),  where L = ln(|H|·n/Delta),
//
// and asks otherwise. It always synthesises where no hypothesis disagrees, and
// otherwise always asks about the first point. The gap is the difference between the
// least error counts of the hypotheses that call the point true and false.
type Rule struct {
	// C is the multiplier; 0 means 0.5, which rests on experiment, not on proof.
	// From about 0.1 down, noise leads to wrong labels that reinforce themselves.
	C float64
	// Delta is the chance of failure that the theorems allow; 0 means 0.05.
	Delta float64
}

const (
	defaultC     = 0.5
	defaultDelta = 0.05
)

// Start is [NewERM] as a [Method].
func (r Rule) Start(class Class, _ uint64) (OnlineLearner, error) { return asLearner(NewERM(class, r)) }

// String returns "ERM" and the settings that differ from the default.
func (r Rule) String() string {
	return name.With("ERM", setting("c", r.C, defaultC), setting("δ", r.Delta, defaultDelta))
}

// bound is a rule with its defaults filled in, for a class of a known size.
type bound struct {
	c, logSizeOverDelta float64
	// logs[i] is ln(from+i). One at a time, logarithms would be a fifth of a step.
	logs [64]float64
	from int
}

func (r Rule) bound(fallbackC float64, size int) (bound, error) {
	c, delta := cmp.Or(r.C, fallbackC), cmp.Or(r.Delta, defaultDelta)
	switch {
	case !(c > 0 && vec.Finite(c)):
		return bound{}, fmt.Errorf("the constant (C, or C0 for IWAL) is %v, and must be positive, or 0 for the default", c)
	case !(delta > 0 && delta < 1):
		return bound{}, fmt.Errorf("the value of Delta is %v, and must lie between 0 and 1, or be 0 for the default", delta)
	}
	return bound{c: c, logSizeOverDelta: math.Log(float64(size)) - math.Log(delta), from: -64}, nil
}

// log returns L for n ≥ 1 points. From one call to the next, n must not fall.
func (b *bound) log(n int) float64 {
	if n >= b.from+len(b.logs) {
		b.from = n
		for i := range b.logs {
			b.logs[i] = float64(n + i)
		}
		vec.Log(b.logs[:], b.logs[:])
	}
	return b.logSizeOverDelta + b.logs[n-b.from]
}

func (b *bound) threshold(t Tally) float64 {
	if t.Seen == 0 {
		return inf
	}
	l := b.log(t.Seen)
	return b.c * (l + math.Sqrt(l*float64(t.Queried)))
}

// ERM is an [OnlineLearner] whose model is the empirical risk minimiser of its sample.
// It reaches the class only through an [Oracle], and its memory does not grow
// with the stream.
type ERM struct {
	name    string
	class   Class
	columns int
	oracle  Oracle
	policy  policy
	tally   Tally
	best    int // −1 if the sample has changed since the oracle was asked
}

// policy is what sets the methods on an oracle apart. It sees the least error on
// either side of a point, least ≤ other, and sets all of a step but Label and Gap.
type policy func(t Tally, least, other float64) Step

// NewERM returns the paper's learner for a class.
func NewERM(class Class, rule Rule) (*ERM, error) {
	return newERM(rule, class, func(size int) (policy, error) {
		b, err := rule.bound(defaultC, size)
		return func(t Tally, least, other float64) Step {
			return gapTest(other-least, b.threshold(t), 1, 1)
		}, err
	})
}

// gapTest synthesises above the threshold and queries otherwise, with the given weights.
func gapTest(gap, threshold, queried, synthesised float64) Step {
	if gap > threshold || gap == inf {
		return Step{Decision: Synthesised, Threshold: threshold, Weight: synthesised}
	}
	return Step{Decision: Queried, Threshold: threshold, Probability: 1, Weight: queried}
}

func newERM(method Method, class Class, policyFor func(size int) (policy, error)) (*ERM, error) {
	oracle, err := open(class)
	if err != nil {
		return nil, err
	}
	p, err := policyFor(class.Len())
	if err != nil {
		return nil, err
	}
	return &ERM{name: name.Of(method), class: class, columns: class.Columns(), oracle: oracle, policy: p, best: -1}, nil
}

// Observe decides about the next point and learns from it. It calls ask only to
// query. The point must be finite and as long as the class needs; after an error
// the learner is as it was.
func (e *ERM) Observe(x []float64, ask func() bool) (Step, error) {
	if ask == nil {
		return Step{}, errNoAsk
	}
	if err := e.check(x); err != nil {
		return Step{}, err
	}
	ifFalse, ifTrue := e.oracle.Least(x)
	least, other := min(ifFalse, ifTrue), max(ifFalse, ifTrue)
	if !(least >= 0 && least < inf) {
		return Step{}, fmt.Errorf("the oracle's least errors are %v and %v: neither may be negative or NaN, and one must be finite", ifFalse, ifTrue)
	}
	step := e.policy(e.tally, least, other)
	step.Gap, step.Label = other-least, ifTrue < ifFalse
	if step.Decision == Queried {
		step.Label = ask()
	}
	if step.Weight > 0 {
		e.oracle.Add(x, step.Label, step.Weight)
		e.best = -1
	}
	e.tally.count(&step)
	return step, nil
}

func (e *ERM) check(x []float64) error {
	if e == nil || e.oracle == nil {
		return errors.New("the learner has no class: make it with NewERM")
	}
	return points.Check(x, e.columns)
}

// Best returns the number of the hypothesis with the least error on the sample,
// the lowest of a tie.
func (e *ERM) Best() int {
	if e.best < 0 {
		e.best = e.oracle.Best()
	}
	return e.best
}

// Predict returns what the best hypothesis says about x.
func (e *ERM) Predict(x []float64) (bool, error) {
	if err := e.check(x); err != nil {
		return false, err
	}
	return e.class.Predict(e.Best(), x), nil
}

// Tally returns the counts so far.
func (e *ERM) Tally() Tally { return e.tally }

// Report gives the counts, the model and any [Tally.Warning].
func (e *ERM) Report() report.Report { return e.tally.report(e.name, e.model()) }

func (e *ERM) model() string { return fmt.Sprintf("Its model is %s.", describe(e.class, e.Best())) }

// String returns the report as text.
func (e *ERM) String() string { return e.Report().String() }

// asLearner keeps a nil pointer out of the interface.
func asLearner[L OnlineLearner](l L, err error) (OnlineLearner, error) {
	if err != nil {
		return nil, err
	}
	return l, nil
}

// setting returns "key = value", or nothing for a default.
func setting(key string, value, usual float64) string {
	return name.If(value != 0 && value != usual, "%s = %g", key, value)
}
