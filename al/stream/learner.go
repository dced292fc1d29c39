package stream

import (
	"errors"
	"fmt"
)

// OnlineLearner sees points one at a time and decides which to ask about. It is not
// safe for concurrent use.
type OnlineLearner interface {
	// Observe takes the next point, which it must neither modify nor keep. It
	// calls ask once if it wants the label, and otherwise not at all. After an
	// error it has asked and learnt nothing.
	Observe(x []float64, ask func() bool) (Step, error)
	// Predict returns the present model's label for x.
	Predict(x []float64) (bool, error)
}

// Method is the settings of an [OnlineLearner]: [Rule], [Newton], or one of the
// baselines [AllLabels], [CAL], [DHM] and [IWAL]. Legends use its String method if
// it has one.
type Method interface {
	// Start returns a learner that has seen nothing. The seed fixes its coin tosses.
	Start(class Class, seed uint64) (OnlineLearner, error)
}

// Decision is what a learner did with a point.
type Decision int

// The decisions.
const (
	Skipped     Decision = iota // neither asked about nor learnt
	Queried                     // learnt with the label that was asked for
	Synthesised                 // learnt with the learner's own label
	OverBudget                  // not considered, since the [Limit] was reached
)

// String returns the decision in words.
func (d Decision) String() string {
	names := [...]string{"skipped", "queried", "synthesised", "over budget"}
	if d < 0 || int(d) >= len(names) {
		return fmt.Sprintf("Decision(%d)", int(d))
	}
	return names[d]
}

// Step records one decision.
type Step struct {
	Decision Decision
	// Label is the answer to a query, and otherwise the learner's prediction.
	Label bool
	// Gap is what it would cost to give the point the other label: in errors for
	// an oracle, +Inf if no hypothesis does, and in nats of log loss for [Newton].
	Gap float64
	// Threshold is the gap up to which the learner is sure to ask. It is +Inf at
	// the first point.
	Threshold float64
	// Probability is the chance that the learner had of asking.
	Probability float64
	// Weight is the point's weight in the sample: 0 if it was left out, and +Inf
	// for a hard constraint.
	Weight float64
}

var errNoAsk = errors.New("ask is nil: pass a function that returns the point's label")

// Limit returns a learner that passes points to l until it has asked for the
// given number of labels. From then on the model stays as it is, and each step
// is [OverBudget] and carries its prediction.
func Limit(l OnlineLearner, labels int) OnlineLearner { return &limited{l, labels} }

type limited struct {
	OnlineLearner
	left int
}

func (l *limited) Predict(x []float64) (bool, error) {
	if l.OnlineLearner == nil {
		return false, errors.New("there is no learner to limit")
	}
	return l.OnlineLearner.Predict(x)
}

func (l *limited) Observe(x []float64, ask func() bool) (Step, error) {
	switch {
	case ask == nil:
		return Step{}, errNoAsk
	case l.left <= 0 || l.OnlineLearner == nil:
		label, err := l.Predict(x)
		return Step{Decision: OverBudget, Label: label}, err
	}
	return l.OnlineLearner.Observe(x, func() bool {
		l.left--
		return ask()
	})
}
