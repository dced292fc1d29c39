// Package advice judges by a campaign's labels and models whether more labels would
// help. The doc comment of al.Advice gives its rules in words.
package advice

import (
	"fmt"

	"github.com/querist-al/querist/al/internal/diagnose"
	"github.com/querist-al/querist/al/metric"
)

// Verdict is the part of al.Advice that depends on the model.
type Verdict int

// These are as in package al.
const (
	GoOn Verdict = iota
	NoSignal
	Settled
)

// The fewest labels for each verdict.
const fewestToStop, fewestForNoSignal = 60, 100

// Evidence is what models show of the labels so far.
type Evidence struct {
	Rows, Labels int
	Latest       int                // the labels in the second half
	HeldOut      *metric.Evaluation // of all labels, by cross-validation

	// For classes.
	Names   []string
	Counts  []int              // of labels
	Classes []diagnose.Class   // now, against the model of the first half of the labels
	Later   *metric.Evaluation // of their second half, by the model of the first

	// For numbers.
	Moved    float64 // see [diagnose.WatchNumbers]
	Suspects int     // labels far from their predictions
	Leader   *Leader // nil unless extreme numbers are sought
}

// Judge returns the verdict and its reason.
func (e *Evidence) Judge() (Verdict, string) {
	if e.HeldOut.Regression != nil {
		return e.judgeNumbers(e.HeldOut.Regression)
	}
	return e.judgeClasses()
}

// The verdicts that classes and numbers share.

func noSignal(score string) (Verdict, string) {
	return NoSignal, "the labels show no signal so far. Models of some of them " + score +
		". Before you label more, check that the labels are consistent, and that the table has columns that bear on them"
}

func tooFew() (Verdict, string) {
	return GoOn, fmt.Sprintf("there are too few labels to tell whether the predictions have settled, which takes %d", fewestToStop)
}

func mayBeGuessing(labels string) (Verdict, string) {
	return GoOn, "the predictions have settled, but " + labels + " show no clear signal, so the model may be guessing. An Audit can tell"
}
