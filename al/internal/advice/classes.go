package advice

import (
	"fmt"
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/diagnose"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/metric"
)

// The thresholds for classes, which al/bench/stop measures.
const (
	leastRecall = 0.5  // of each class
	leastReach  = 1.25 // predicted rows for each label of a class; with fewer, the model may only repeat its labels

	// The change that counts as settled is settledChange up to 100 labels. It then grows
	// with their square root, since ever more of it is rows that swap sides to no gain.
	settledChange, mostSettledChange = 0.03, 0.08

	// Cross-validation flatters labels that a model chose, so a mean ROC AUC under
	// chanceAUC is no signal, and only a lower bound over plainAUC is proof of one.
	chanceAUC, plainAUC = 0.61, 0.8
	signalAUC           = 0.55 // a lower bound over this is more than luck
)

func (e *Evidence) judgeClasses() (Verdict, string) {
	worst := 0
	for k, c := range e.Classes {
		if c.Changed > e.Classes[worst].Changed {
			worst = k
		}
	}
	switch weakness, changed, limit := e.weakClass(), e.Classes[worst].Changed, SettledLimit(e.Labels); {
	case e.showsNoSignal():
		return noSignal(fmt.Sprintf("rank the rest about as well as guessing would (a ROC AUC of %.2f, against 0.50)", meanAUC(e.HeldOut)))
	case weakness != "":
		return GoOn, weakness
	case e.Labels < fewestToStop:
		return tooFew()
	case changed > limit:
		return GoOn, fmt.Sprintf("the last %d labels changed %s of the predictions of class %q, and each class should be at %s or less",
			e.Latest, name.FinePercent(changed), e.Names[worst], name.FinePercent(limit))
	case bestAUCBound(e.Later) <= signalAUC && bestAUCBound(e.HeldOut) <= plainAUC:
		return mayBeGuessing("the latest labels")
	default:
		return Settled, fmt.Sprintf("the last %d labels changed at most %s of any class's predictions, so more are unlikely to change much", e.Latest, name.FinePercent(changed))
	}
}

// SettledLimit returns the most that a class's predictions may change, and still count as settled.
func SettledLimit(labels int) float64 {
	return min(mostSettledChange, settledChange*math.Sqrt(max(1, float64(labels)/100)))
}

// showsNoSignal reports whether labels that are enough to tell look like guesses.
func (e *Evidence) showsNoSignal() bool {
	const fewestOutside = 10 // labels outside the commonest class
	return e.Labels >= fewestForNoSignal && e.Labels-slices.Max(e.Counts) >= fewestOutside &&
		meanAUC(e.HeldOut) < chanceAUC && max(bestAUCBound(e.HeldOut), bestAUCBound(e.Later)) <= signalAUC
}

// weakClass names a known class that the model hardly predicts, or returns "".
func (e *Evidence) weakClass() string {
	switch k := slices.Index(e.Counts, slices.Min(e.Counts)); {
	case e.Counts[k] == 0:
		return fmt.Sprintf("class %q has no label yet, so the model cannot predict it; label some rows of it if you know any", e.Names[k])
	case e.Counts[k] < diagnose.LeastPerClass:
		return fmt.Sprintf("class %q has fewer than %d labels, which is too few to learn it from", e.Names[k], diagnose.LeastPerClass)
	}
	for k, c := range e.Classes {
		rows := c.Predicted * float64(e.Rows)
		switch {
		case rows == 0:
			return fmt.Sprintf("the model hardly ever predicts class %q, although %d labels have it", e.Names[k], e.Counts[k])
		case c.Recall < leastRecall:
			return fmt.Sprintf("the model misses most of class %q: by its own probabilities, it finds %s of those rows", e.Names[k], name.Percent(c.Recall))
		case rows < leastReach*float64(e.Counts[k]) && e.HeldOut.Classes[k].Recall.Mean < leastRecall:
			return fmt.Sprintf("the model predicts class %q for hardly more rows than its %d labels, and misses most of those when it has not learnt from them", e.Names[k], e.Counts[k])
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
