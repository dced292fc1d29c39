package experiment

import (
	"slices"

	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

// The measures of a search for extreme numbers, which are of the pool and not of the test rows.
var (
	Largest  = metric.Metric{Name: "Largest value found", HigherIsBetter: true}
	Smallest = metric.Metric{Name: "Smallest value found"}
)

// Best returns the measure of a search in a direction.
func Best(direction float64) metric.Metric {
	if direction < 0 {
		return Smallest
	}
	return Largest
}

// IsBest reports whether a metric is [Largest] or [Smallest].
func IsBest(m metric.Metric) bool { return m.Name == Largest.Name || m.Name == Smallest.Name }

// numeric reports whether the target is a number, whose unit may have any size.
func (c *Comparison) numeric() bool {
	return slices.ContainsFunc(c.Metrics, func(m metric.Metric) bool { return m.Name == metric.RMSE.Name })
}

// cell writes a score for a table.
func (c *Comparison) cell(score report.Interval) string {
	if c.numeric() {
		return score.Figures()
	}
	return score.String()
}
