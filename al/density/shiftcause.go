package density

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/leak"
)

// Cause is a likely reason why a column moved, which calls for other steps than weights.
type Cause int

const (
	// Stamp is a date, a Unix time or a counter, which moves on whatever the rows are like.
	Stamp Cause = iota + 1
	// OutOfRange is any other column in which most of the target lies outside the
	// source's range, as after a change of units or codes.
	OutOfRange
	// Missing is a change in how often a column has no value.
	Missing
)

// explain sets the causes of the columns that moved. The tables have the values x.
func explain(columns []ColumnShift, source *data.Table, x [2]*mat.Dense) {
	const counterOutside, mostOutside = 0.25, 0.5 // shares of the target beyond the source's range
	names, texts, times := source.Columns(), source.TextColumns(), source.Encoder().Times()
	for i, c := range columns {
		if !c.Moved {
			continue
		}
		from, to := mat.Col(nil, c.index, x[0]), mat.Col(nil, c.index, x[1])
		switch outside := shareOutside(from, to); {
		case slices.ContainsFunc(texts, func(name string) bool { return strings.HasPrefix(c.Name, name+": topic ") }):
			// A topic has no units, and is no column that could be dropped.
		case slices.Contains(times, c.Name), outside > counterOutside && leak.Counts(from):
			columns[i].Cause = Stamp
		case slices.ContainsFunc(names, func(name string) bool { return c.Name == missingIn(name) }):
			columns[i].Cause = Missing
		case outside > mostOutside:
			columns[i].Cause = OutOfRange
		}
	}
}

// shareOutside returns the share of the target's values outside the source's range.
func shareOutside(source, target []float64) float64 {
	low, high, outside := slices.Min(source), slices.Max(source), 0.0
	for _, v := range target {
		if v < low || v > high {
			outside++
		}
	}
	return outside / float64(len(target))
}
