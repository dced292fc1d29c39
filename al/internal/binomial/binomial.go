// Package binomial gives confidence intervals for a share of independent trials.
package binomial

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/querist-al/querist/al/report"
)

// Interval returns k/n with its 95% Clopper–Pearson interval, which holds the
// true share at least 95% of the time, whatever that share and n are. All three
// values are NaN unless n > 0 and 0 ≤ k ≤ n.
func Interval(k, n int) report.Interval { return Fractional(float64(k), float64(n)) }

// Fractional is [Interval] for counts that need not be whole, as when ties are
// shared out or n is an effective sample size.
func Fractional(k, n float64) report.Interval {
	if !(n > 0 && 0 <= k && k <= n) {
		return report.Interval{Mean: math.NaN(), Low: math.NaN(), High: math.NaN()}
	}
	return report.Interval{Mean: k / n, Low: Lower(k, n, 0.025), High: 1 - Lower(n-k, n, 0.025)}
}

// Lower returns the share at which k or more successes in n trials have the
// chance alpha: the alpha quantile of Beta(k, n−k+1), or 0 if k is 0.
func Lower(k, n, alpha float64) float64 {
	if k <= 0 {
		return 0
	}
	return mathext.InvRegIncBeta(k, n-k+1, alpha)
}
