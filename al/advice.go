package al

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/diagnose"
	"github.com/querist-al/querist/al/metric"
)

// Advice is what a [Status] suggests. docs/benchmarks.md says how often it is right.
//
// For classes, Settled takes 60 labels, three of each known class, and no column that gives the
// label away. By its own probabilities, the model must find half of each class, and held-out labels
// must show that it is not guessing. The second half of the labels may have changed at most 3% of
// any class's predictions; past 100 labels that grows with their square root, up to 8%.
// NoSignal takes 100 labels and a cross-validated ROC AUC under 0.61, with no class's clearly over 0.55.
//
// For numbers, Settled takes 60 labels whose second half moved the predictions by at most 45% of
// the error that the model expects. NoSignal takes 100 and a cross-validated R² under 0.05.
type Advice int

// Those from Settled on are advice to stop.
const (
	GoOn          Advice = iota // more labels may well help
	NoSignal                    // the labels look like guesses, so check them and the columns first
	Settled                     // the model predicts each class, and more labels are unlikely to change much
	BudgetSpent                 // whether or not the model is any good
	Finished                    // no row is left
	RecallReached               // a search has found as much of its class as was wanted; see [Recall]
)

// The thresholds of the advice, which al/bench/stop measures.
const (
	fewestToStop = 60  // labels
	leastRecall  = 0.5 // of each class

	// The change that counts as settled is settledChange up to 100 labels. It then grows
	// with their square root, since ever more of it is rows that swap sides to no gain.
	settledChange, mostSettledChange = 0.03, 0.08

	fewestForNoSignal = 100 // labels
	// Cross-validation flatters labels that a model chose, so a mean ROC AUC under
	// chanceAUC is no signal, and only a lower bound over plainAUC is proof of one.
	chanceAUC, plainAUC = 0.61, 0.8
	signalAUC           = 0.55 // a lower bound over this is more than luck
)

// evidence is what models show of the labels so far.
type evidence struct {
	classes []diagnose.Class   // now, against the model of the first half of the labels
	heldOut *metric.Evaluation // of all labels, by cross-validation
	later   *metric.Evaluation // of their second half, by the model of the first
}

// advise returns the advice and its reason. The evidence is nil if no row is left,
// or until two classes have labels.
func (s *Status) advise(budget int, e *evidence) (Advice, string) {
	switch {
	case s.left() == 0 && s.Tied > 0:
		return GoOn, fmt.Sprintf("%d ties wait for a ruling", s.Tied)
	case s.left() == 0:
		return Finished, "every row is labelled or skipped"
	case s.Audit != nil && s.Audit.Outstanding > 0:
		return GoOn, "the audit is unfinished"
	}
	advice, reason := s.judgeModel(e)
	switch spent := fmt.Sprintf("the budget of %d labels is spent", budget); {
	case budget <= 0 || s.Labelled < budget:
		return advice, reason
	case advice == Settled:
		return BudgetSpent, spent + ", and " + reason
	default:
		return BudgetSpent, spent + ". The model may not be ready: " + reason
	}
}

// judgeModel advises by the labels and the model alone.
func (s *Status) judgeModel(e *evidence) (Advice, string) {
	switch {
	case e == nil && s.numeric:
		return GoOn, "a model needs at least two different numbers"
	case e == nil:
		return GoOn, "a model needs labels of at least two classes"
	case s.Giveaway != "":
		return GoOn, fmt.Sprintf("first settle column %q, since no advice holds while it gives the label away", s.Giveaway)
	case s.numeric:
		return s.judgeNumbers(e.heldOut.Regression)
	case s.showsNoSignal(e):
		return NoSignal, fmt.Sprintf("the labels show no signal so far. Models of some of them rank the rest about as well as guessing would (a ROC AUC of %.2f, against 0.50). "+
			"Before you label more, check that the labels are consistent, and that the table has columns that bear on them", meanAUC(e.heldOut))
	}
	if weakness := s.weakClass(e); weakness != "" {
		return GoOn, weakness
	}
	if s.Labelled < fewestToStop {
		return GoOn, fmt.Sprintf("there are too few labels to tell whether the predictions have settled, which takes %d", fewestToStop)
	}
	worst := slices.MaxFunc(s.Changes, func(a, b Change) int { return cmp.Compare(a.Share, b.Share) })
	switch limit := settledLimit(s.Labelled); {
	case worst.Share > limit:
		return GoOn, fmt.Sprintf("the last %d labels changed %.1f%% of the predictions of class %q, and each class should be at %.1f%% or less", worst.To-worst.From, 100*worst.Share, worst.Class, 100*limit)
	case bestAUCBound(e.later) <= signalAUC && bestAUCBound(e.heldOut) <= plainAUC:
		return GoOn, "the predictions have settled, but the latest labels show no clear signal, so the model may be guessing. An Audit can tell"
	}
	return Settled, fmt.Sprintf("the last %d labels changed at most %.1f%% of any class's predictions, so more are unlikely to change much", worst.To-worst.From, 100*worst.Share)
}

func settledLimit(labels int) float64 {
	return min(mostSettledChange, settledChange*math.Sqrt(max(1, float64(labels)/100)))
}

// showsNoSignal reports whether labels that are enough to tell look like guesses.
func (s *Status) showsNoSignal(e *evidence) bool {
	const fewestOutside = 10 // labels outside the commonest class
	return s.Labelled >= fewestForNoSignal && s.Labelled-slices.Max(s.Counts) >= fewestOutside &&
		meanAUC(e.heldOut) < chanceAUC && max(bestAUCBound(e.heldOut), bestAUCBound(e.later)) <= signalAUC
}

// weakClass names a known class that the model hardly predicts, or returns "".
func (s *Status) weakClass(e *evidence) string {
	switch k := slices.Index(s.Counts, slices.Min(s.Counts)); {
	case s.Counts[k] == 0:
		return fmt.Sprintf("class %q has no label yet, so the model cannot predict it; label some rows of it if you know any", s.Classes[k])
	case s.Counts[k] < diagnose.LeastPerClass:
		return fmt.Sprintf("class %q has fewer than %d labels, which is too few to learn it from", s.Classes[k], diagnose.LeastPerClass)
	}
	for k, c := range e.classes {
		rows := c.Predicted * float64(s.Rows)
		switch {
		case rows == 0:
			return fmt.Sprintf("the model hardly ever predicts class %q, although %d labels have it", s.Classes[k], s.Counts[k])
		case c.Recall < leastRecall:
			return fmt.Sprintf("the model misses most of class %q: by its own probabilities, it finds %s of those rows", s.Classes[k], wholePercent(c.Recall))
		case rows < 1.25*float64(s.Counts[k]) && e.heldOut.Classes[k].Recall.Mean < leastRecall:
			return fmt.Sprintf("the model predicts class %q for hardly more rows than its %d labels, and misses most of those when it has not learnt from them", s.Classes[k], s.Counts[k])
		}
	}
	return ""
}

// meanAUC returns the mean of the classes' ROC AUC, weighted by their rows.
func meanAUC(e *metric.Evaluation) (mean float64) {
	for _, c := range e.Classes {
		if c.Rows > 0 {
			mean += c.ROCAUC.Mean * float64(c.Rows) / float64(e.Rows)
		}
	}
	return mean
}

// bestAUCBound returns the highest lower bound on a class's ROC AUC, or 0 if none has one.
func bestAUCBound(e *metric.Evaluation) (best float64) {
	for _, c := range e.Classes {
		if c.ROCAUC.Low > best {
			best = c.ROCAUC.Low
		}
	}
	return best
}
