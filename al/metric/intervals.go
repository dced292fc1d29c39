package metric

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/binomial"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/report"
)

// z95 is the normal quantile that leaves 2.5% above it.
const z95 = 1.959963984540054

func undefined() report.Interval {
	return report.Interval{Mean: math.NaN(), Low: math.NaN(), High: math.NaN()}
}

// share returns k/n with its Clopper–Pearson interval. Sums of shared-out ties
// can put k a rounding error above n.
func share(k, n float64) report.Interval { return binomial.Fractional(min(k, n), n) }

// likeShare returns the interval that mean would have as a share of n trials.
func likeShare(mean, n float64) report.Interval {
	interval := share(mean*n, n)
	interval.Mean = mean
	return interval
}

func (o *Outcomes) precisionInterval(k int) report.Interval {
	if predicted := o.predicted(k); predicted > 0 {
		return share(o.right(k), predicted)
	}
	return report.Interval{Mean: 0, Low: 0, High: 1}
}

// f1Interval goes by the Jaccard index J = TP/(TP+FP+FN), which is a binomial
// share, and of which F1 = 2J/(1+J) is a rising function.
func (o *Outcomes) f1Interval(k int) report.Interval {
	j := share(o.right(k), o.rows[k]+o.predicted(k)-o.right(k))
	return report.Interval{Mean: o.f1(k), Low: 2 * j.Low / (1 + j.Low), High: 2 * j.High / (1 + j.High)}
}

// meanRecall returns the mean recall of the classes that occur, with the wider
// of two intervals. Adding the recalls' margins in squares holds when one small
// class dominates, and a share of Kish's effective number of rows when there are many.
func meanRecall(classes []Class) report.Interval {
	var sum, below, above, inverses, n float64
	for _, c := range classes {
		if r := c.Recall; c.Rows > 0 {
			sum, inverses, n = sum+r.Mean, inverses+1/float64(c.Rows), n+1
			below, above = math.Hypot(below, r.Mean-r.Low), math.Hypot(above, r.High-r.Mean)
		}
	}
	mean := likeShare(sum/n, n*n/inverses)
	return report.Interval{Mean: mean.Mean, Low: min(mean.Low, (sum-below)/n), High: max(mean.High, (sum+above)/n)}
}

// logLossInterval allows for one more row that costs as much as the worst seen, or as
// the average row would if its prediction were turned round, whichever is more.
func (o *Outcomes) logLossInterval() report.Interval {
	loss, n, reversed := o.converted().loss, float64(o.Len()), 0.0
	for _, v := range loss {
		// The floor keeps a model that is certain, and right, from having no upper end.
		reversed -= math.Log(max(1-math.Exp(-v), 1/(n*n))) / n
	}
	nats := meanLoss(loss, o.loss, max(floats.Max(loss), reversed))
	return report.Interval{Mean: nats.Mean / math.Ln2, Low: nats.Low / math.Ln2, High: nats.High / math.Ln2}
}

// meanLoss treats the sum of the losses as a gamma variable, since a few costly rows skew
// it. As in Fay and Feuer's interval for weighted counts, the upper end allows for one more, unseen.
func meanLoss(losses []float64, sum, unseen float64) report.Interval {
	n := float64(len(losses))
	if n < 2 {
		return report.Interval{Mean: sum / n, Low: math.NaN(), High: math.NaN()}
	}
	variance := n * stat.Variance(losses, nil)
	if !vec.Finite(variance + unseen*unseen) {
		return report.Interval{Mean: sum / n, Low: 0, High: math.Inf(1)}
	}
	return report.Interval{Mean: sum / n, Low: min(sum, gammaQuantile(sum, variance, -z95)) / n, High: gammaQuantile(sum+unseen, variance+unseen*unseen, z95) / n}
}

// gammaQuantile returns the quantile of a gamma distribution that answers to the
// normal quantile z, by Wilson and Hilferty's cube.
func gammaQuantile(mean, variance, z float64) float64 {
	if mean == 0 {
		return 0
	}
	spread := math.Sqrt(variance) / mean / 3
	root := max(0, 1-spread*spread+z*spread)
	return mean * root * root * root
}

// rocAUCInterval takes DeLong's variance, with one more row on the smaller side
// that the model cannot tell from the other. Without it, a perfect ranking of a
// few rows would have no variance.
func (r ranking) rocAUCInterval() report.Interval {
	auc, m, n := r.rocAUC(), r.positives, r.negatives
	if n == 0 {
		return undefined()
	}
	square := func(v float64) float64 { return (v - auc) * (v - auc) }
	var negatives float64 // their squared deviations in the share of positives above them
	var before cut
	for _, c := range r.cuts {
		negatives += (c.negatives-c.tied-before.negatives)*square(before.positives/m) + c.tied*square((before.positives+c.positives)/2/m)
		before = c
	}
	negatives += (n - before.negatives) * square(1)
	deLong := r.mean(func(c cut) float64 { return square(r.outranked(c)) })/max(1, m-1) + negatives/n/max(1, n-1)
	few := min(m, n)
	padded := (few*auc + 0.5) / (few + 1)
	return likeShare(auc, padded*(1-padded)/(deLong+0.25/((few+1)*(few+1))))
}

// averagePrecisionInterval treats the average precision as a share of the
// positives, as Boyd, Eng and Page do, or of fewer where the rows' influences
// show more variance than that, as they do when the negatives are the few.
func (r ranking) averagePrecisionInterval() report.Interval {
	ap := r.averagePrecision()
	// One more positive or negative at a cut moves the summed precision of the
	// positives from there down by these amounts.
	var raise, lower, variance float64
	for i, c := range slices.Backward(r.cuts) {
		var above cut
		if i > 0 {
			above = r.cuts[i-1]
		}
		positives, flagged := c.positives-above.positives, c.flagged()
		raise += positives * c.negatives / (flagged * flagged)
		lower += positives * c.positives / (flagged * flagged)
		own := c.precision() - ap + raise
		variance += positives*own*own + (c.negatives-above.negatives)*lower*lower
	}
	trials := r.positives
	if fewer := ap * (1 - ap) * r.positives * r.positives / variance; fewer > 0 && fewer < trials {
		trials = fewer
	}
	return likeShare(ap, trials)
}
