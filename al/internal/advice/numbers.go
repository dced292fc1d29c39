package advice

import (
	"fmt"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/metric"
)

// The thresholds for numbers, which al/bench/numbers measures.
const (
	// If doubling the labels moved the predictions by a share s of their error, it
	// lowered that error by about s²/2.
	settledNumberChange = 0.45
	chanceR2            = 0.05 // a cross-validated R² under this is no signal
	fewestToEndSearch   = 30   // labels
	patience            = 15   // labels without a better value
)

// Leader is the best label in a search for extreme numbers.
type Leader struct {
	Row       int
	Value     float64
	Since     int // the labels that came after it
	Promising int // the unanswered rows whose interval reaches past it
}

func (e *Evidence) judgeNumbers(heldOut *metric.Regression) (Verdict, string) {
	moved := fmt.Sprintf("the last %d labels moved the predictions by %s of their expected error", e.Latest, name.Percent(e.Moved))
	switch chance := e.Labels >= fewestForNoSignal && heldOut.R2.Mean < chanceR2; {
	case chance && e.Suspects > 0 && heldOut.MAE.Mean < heldOut.GuessMAE:
		return GoOn, "a few labels far from the rest hide how good the model is; check those listed below"
	case chance:
		return noSignal(fmt.Sprintf("predict the rest about as well as their mean would (an R² of %.2f)", heldOut.R2.Mean))
	case e.Leader != nil:
		return e.judgeLeader(heldOut)
	case e.Labels < fewestToStop:
		return tooFew()
	case e.Moved > settledNumberChange:
		return GoOn, fmt.Sprintf("%s, and that should be %s or less", moved, name.Percent(settledNumberChange))
	case !hasSignal(heldOut):
		return mayBeGuessing("the labels")
	}
	return Settled, moved + ", so more are unlikely to lower that error much"
}

// hasSignal goes by the absolute error too, which one wrong label does not swamp.
func hasSignal(heldOut *metric.Regression) bool {
	return heldOut.R2.Low > 0 || heldOut.MAE.High < heldOut.GuessMAE
}

func (e *Evidence) judgeLeader(heldOut *metric.Regression) (Verdict, string) {
	best := e.Leader
	found := fmt.Sprintf("the best label is %s, in row %d", name.Number(best.Value), best.Row)
	switch {
	case best.Promising > 0:
		return GoOn, fmt.Sprintf("%s, and the 90%% intervals of %d unlabelled rows reach past it", found, best.Promising)
	case e.Labels < fewestToEndSearch || best.Since < patience || !hasSignal(heldOut):
		return GoOn, found + ", and it is too early to trust the model that nothing better is left"
	}
	return Settled, fmt.Sprintf("%s. The %d labels since were no better, and no unlabelled row's 90%% interval reaches past it. A better row may remain where the model does not expect one", found, best.Since)
}
