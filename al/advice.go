package al

import (
	"fmt"

	"github.com/querist-al/querist/al/internal/advice"
	"github.com/querist-al/querist/al/internal/search"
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

// advise sets the advice and its reason. The evidence is nil in a search, if no row is
// left, and until two labels differ.
func (s *Status) advise(budget int, e *advice.Evidence) {
	switch {
	case s.left() == 0 && s.Tied > 0:
		s.Advice, s.Reason = GoOn, fmt.Sprintf("%d ties wait for a ruling", s.Tied)
	case s.left() == 0:
		s.Advice, s.Reason = Finished, "every row is labelled or skipped"
	case s.Search != nil && s.Search.Reached:
		s.Advice, s.Reason = RecallReached, search.Reason(s.Search)
	case s.Search != nil:
		s.Advice, s.Reason = GoOn, search.Reason(s.Search)
		s.stopIfSpent(budget, ", although ")
	case s.Audit != nil && s.Audit.Outstanding > 0:
		s.Advice, s.Reason = GoOn, "the audit is unfinished"
	default:
		if s.Advice, s.Reason = s.judgeModel(e); s.Advice == Settled {
			s.stopIfSpent(budget, ", and ")
		} else {
			s.stopIfSpent(budget, ". The model may not be ready: ")
		}
	}
	s.Stop = s.Advice >= Settled
}

// stopIfSpent overrules the advice once the budget is spent, and links the reason to that.
func (s *Status) stopIfSpent(budget int, link string) {
	if budget > 0 && s.Labelled >= budget {
		s.Advice, s.Reason = BudgetSpent, fmt.Sprintf("the budget of %d labels is spent%s%s", budget, link, s.Reason)
	}
}

// judgeModel advises by the labels and the model alone.
func (s *Status) judgeModel(e *advice.Evidence) (Advice, string) {
	switch {
	case e == nil && s.numeric:
		return GoOn, "a model needs at least two different numbers"
	case e == nil:
		return GoOn, "a model needs labels of at least two classes"
	case s.Giveaway != "":
		return GoOn, fmt.Sprintf("first settle column %q, since no advice holds while it gives the label away", s.Giveaway)
	}
	verdict, reason := e.Judge()
	return map[advice.Verdict]Advice{advice.GoOn: GoOn, advice.NoSignal: NoSignal, advice.Settled: Settled}[verdict], reason
}
