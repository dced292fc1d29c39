package stream

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/report"
	"github.com/querist-al/querist/al/stream/internal/points"
)

// Newton is online Newton logistic regression with the query rule of [Rule], for
// tables on which no finite class will do. It approximates the oracle, so the
// theorems do not cover it. With m the logit at a point and v its variance, the
// gap is m²/2v, the log loss that flipping the prediction would add. It asks if
//
//	gap ≤ C·(L + √(L·q)),  where L = ln(n/Delta).
//
// It keeps the weights w and the inverse Hessian S, so m = w·x and v = x·S·x. To learn
// y = ±1 it solves t = y·m + v·σ(−t), adds S·x·(y·t − m)/v to w, and adds σ(t)·σ(−t)·x·xᵀ to the Hessian.
//
// It standardises the columns as it goes, so their units and offsets do not
// matter, and it keeps outliers and sentinels out as a table's encoder does.
// It spot-checks a few of the points that it is sure of, and more as checks
// fail, so that a confident mistake is found. If the answers show that the stream
// is sorted by class, it predicts from a refit that does not depend on their
// order; that costs labels and accuracy, so shuffle if you can. A step costs O(columns²).
type Newton struct {
	Mode  Mode
	C     float64 // 0 means 0.01, or 0.1 for Synthesise, which locks in mistakes below that
	Delta float64 // 0 means 0.05
}

// Mode is what [Newton] does with a point that it is sure of.
type Mode int

// The modes.
const (
	Skip       Mode = iota // drop it, which needs the fewest labels
	Synthesise             // learn it with the predicted label, as Rule does
	Ask                    // ask all the same, which is passive learning
)

// Limits of [Linear]. Its matrix takes 8·columns² bytes, and it squares the values.
const (
	maxColumns   = 10_000
	maxMagnitude = 1e50
)

func (m Newton) defaultC() float64 { return [2]float64{0.01, 0.1}[bit(m.Mode == Synthesise)] }

// Start is [NewLinear] as a [Method]. It needs no class.
func (m Newton) Start(_ Class, seed uint64) (OnlineLearner, error) {
	return asLearner(NewLinear(m, seed))
}

// String returns "Newton" and the settings that differ from the default.
func (m Newton) String() string {
	mode := map[Mode]string{Synthesise: "synthesise", Ask: "all labels"}[m.Mode]
	return name.With("Newton", mode, setting("c", m.C, m.defaultC()), setting("δ", m.Delta, defaultDelta))
}

// Linear is the [OnlineLearner] for [Newton]. Its memory is bounded.
type Linear struct {
	settings  Newton
	bound     bound
	coin      *rand.Rand
	tally     Tally
	posterior posterior
	prior     prior
	checks    spotChecks
	archive   archive
	screen    screen
	first     []Step    // until the screen has settled
	z         []float64 // the present point, less the origin, with a final 1
	usual     float64   // a running median of the logit's variance
}

// NewLinear returns a learner whose spot checks are fixed by the seed. The first
// point sets the number of columns, up to 10,000.
func NewLinear(settings Newton, seed uint64) (*Linear, error) {
	if settings.Mode < Skip || settings.Mode > Ask {
		return nil, fmt.Errorf("there is no mode %d: use Skip, Synthesise or Ask", settings.Mode)
	}
	b, err := Rule{settings.C, settings.Delta}.bound(settings.defaultC(), 1)
	if err != nil {
		return nil, err
	}
	return &Linear{settings: settings, bound: b, coin: newCoin(seed), usual: 1}, nil
}

// check returns an error unless x is like the first point.
func (l *Linear) check(x []float64) error {
	if len(x) != len(l.z)-1 {
		return fmt.Errorf("the point has length %d, and the first had %d", len(x), len(l.z)-1)
	}
	return checkMagnitude(x)
}

// take stores x in z.
func (l *Linear) take(x []float64) { vec.Axpy(l.z[:copy(l.z, x)], -1, l.prior.origin) }

func checkMagnitude(x []float64) error {
	if vec.Dot(x, x) <= maxMagnitude*maxMagnitude {
		return nil
	}
	if err := points.Check(x, 0); err != nil {
		return err
	}
	return fmt.Errorf("the point holds values of about %g or more: rescale them", maxMagnitude)
}

func (l *Linear) begin(x []float64) error {
	if l.coin == nil {
		return errors.New("the learner has no settings: make it with NewLinear")
	}
	if len(x) < 1 || len(x) > maxColumns {
		return fmt.Errorf("the point has length %d, and Newton takes from 1 to %d columns", len(x), maxColumns)
	}
	if err := checkMagnitude(x); err != nil {
		return err
	}
	l.prior, l.posterior = newPrior(x)
	l.screen = newScreen(x)
	l.z = make([]float64, len(x)+1)
	l.z[len(x)] = 1
	return nil
}

// Observe decides about the next point and learns from it. It calls ask only to
// query. After an error the learner is as it was.
func (l *Linear) Observe(x []float64, ask func() bool) (Step, error) {
	if ask == nil {
		return Step{}, errNoAsk
	}
	if l.z == nil {
		if err := l.begin(x); err != nil {
			return Step{}, err
		}
	}
	if err := l.check(x); err != nil {
		return Step{}, err
	}
	l.take(l.screen.admit(x))
	l.prior.add(l.z)
	step := Step{Threshold: inf, Probability: 1}
	if l.settings.Mode != Ask {
		step.Threshold = l.bound.threshold(l.tally)
	}
	m := l.posterior.logit(l.z)
	v, prepared := l.variance(m, step.Threshold)
	step.Gap, step.Label = m*m/(2*v), m > 0
	sure := step.Gap > step.Threshold
	if sure {
		step.Probability = l.checks.rate(&l.tally)
	}
	if step.Probability == 1 || l.coin.Float64() < step.Probability {
		step.Decision, step.Label = Queried, ask()
		if sure {
			l.checks.count(step.Label != (m > 0))
		}
		if l.tally.run >= 3 && step.Label == l.tally.last {
			l.archive.add(l.z, step.Label, 1/step.Probability, l.coin)
		}
	} else if l.settings.Mode == Synthesise {
		step.Decision = Synthesised
	}
	l.tally.count(&step)
	moved := l.prior.mayLag(l.tally.Seen, v) && l.prior.follow(&l.posterior, l.tally.Seen)
	if step.Decision != Skipped {
		if moved || !prepared {
			m, v = l.posterior.logit(l.z), l.posterior.prepare(l.z)
		}
		step.Weight = 1
		l.posterior.learn(m, v, step.Label, step.Weight)
	}
	if l.tally.Seen <= screenedPoints {
		l.review(step)
	}
	return step, nil
}

// review keeps the first steps until there are enough points to tell which values
// were wild. If any were, it learns from those points afresh without them.
func (l *Linear) review(step Step) {
	if l.first = append(l.first, step); len(l.first) < screenedPoints {
		return
	}
	steps, points := l.first, l.screen.settle()
	if l.first = nil; points == nil {
		return
	}
	l.prior, l.posterior = newPrior(points[0])
	l.archive = archive{}
	for _, x := range points {
		l.take(x)
		l.prior.add(l.z)
	}
	l.prior.follow(&l.posterior, len(points))
	for i, step := range steps {
		if l.take(points[i]); step.Decision == Queried {
			l.posterior.learn(l.posterior.logit(l.z), l.posterior.prepare(l.z), step.Label, step.Weight)
		}
	}
}

// variance returns that of the logit m at z. Preparing gives it too, at a higher cost,
// so it prepares at once if recent variances suggest that the point will be learnt.
func (l *Linear) variance(m, threshold float64) (v float64, prepared bool) {
	if prepared = l.settings.Mode == Synthesise || m*m <= 2*l.usual*threshold; prepared {
		v = l.posterior.prepare(l.z)
	} else {
		v = l.posterior.covariance.Quadratic(l.z)
	}
	l.usual *= [2]float64{0.9, 1 / 0.9}[bit(v > l.usual)]
	return v, prepared
}

// Predict returns whether true is the likelier label for x.
func (l *Linear) Predict(x []float64) (bool, error) {
	p, err := l.Probability(x)
	return p > 0.5, err
}

// Probability returns the model's chance that x is true, or 0.5 before any point.
// It is fitted mostly near the boundary, and may be poorly calibrated elsewhere.
func (l *Linear) Probability(x []float64) (float64, error) {
	if l.z == nil {
		return 0.5, points.Check(x, 0)
	}
	if err := l.check(x); err != nil {
		return 0, err
	}
	l.take(l.screen.tidy(x))
	weights := l.posterior.mean
	if l.tally.sorted() {
		weights = l.archive.refit(&l.prior, l.tally.Seen)
	}
	return 1 / (1 + math.Exp(-vec.Dot(weights, l.z))), nil
}

// Tally returns the counts so far.
func (l *Linear) Tally() Tally { return l.tally }

// Report gives the counts and any [Tally.Warning].
func (l *Linear) Report() report.Report { return l.tally.report(l.settings.String(), notCovered) }

// String returns the report as text.
func (l *Linear) String() string { return l.Report().String() }

func (*Linear) caveat() string { return notCovered }
func (Newton) caveat() string  { return notCovered }

const notCovered = "Newton approximates the ERM oracle, so the theorems do not cover it."
