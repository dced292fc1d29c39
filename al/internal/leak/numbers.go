package leak

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/index"
)

// A copy of a numeric target is within copyTolerance of its standard deviation, which
// allows for rounding, and has fewestCopied distinct values.
const copyTolerance, fewestCopied = 0.002, 12

// copiedTarget returns the first of several feature columns that is the numeric target in
// other units, or its logarithm or exponential. A column that only predicts it well is honest.
func (l Labels) copiedTarget() *Giveaway {
	part, same := l.Table.Subset(l.Rows), func(v float64) float64 { return v }
	for _, c := range l.Table.Roles() {
		if c.Role != data.Number || c.Trusted || len(l.Table.Columns()) == 1 {
			continue
		}
		values := part.Coded(c.Name)
		for _, values := range [][]float64{values, l.withoutPlaceholders(values, l.tabulate(index.UpTo(len(values)), values))} {
			for _, scales := range [][2]func(float64) float64{{same, same}, {math.Log, same}, {same, math.Log}, {same, math.Log1p}} {
				if copied, rows := onOneLine(l.Values, values, scales[0], scales[1]); 2*rows >= len(l.Rows) && copied > 0 {
					return &Giveaway{[]string{c.Name}, fmt.Sprintf("is a copy of the target, perhaps in other units, in %d of the %d rows checked", copied, len(l.Rows))}
				}
			}
		}
	}
	return nil
}

// onOneLine returns how many of the rows with finite f(a) and g(b) have them on one
// straight line, or 0 unless nearly all have.
func onOneLine(a, b []float64, f, g func(float64) float64) (copied, rows int) {
	var x, y []float64
	for i := range b {
		if u, v := f(a[i]), g(b[i]); !math.IsNaN(u+v) && !math.IsInf(u+v, 0) {
			x, y = append(x, u), append(y, v)
		}
	}
	order := index.UpTo(len(x))
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(x[i], x[j]) })
	if order = slices.CompactFunc(order, func(i, j int) bool { return x[i] == x[j] }); len(order) < fewestCopied {
		return 0, len(x)
	}
	tolerance := copyTolerance * stat.StdDev(index.Take(x, order[1:len(order)-1]), nil)
	for in := 1; in <= 3; in++ { // a slip may spoil the rows that fix one line
		first, last := order[in*len(order)/12], order[len(order)-1-in*len(order)/12]
		slope, near := (x[last]-x[first])/(y[last]-y[first]), 0
		for i := range x {
			if math.Abs(x[first]+slope*(y[i]-y[first])-x[i]) <= tolerance {
				near++
			}
		}
		if float64(len(x)-near) <= copySlips*float64(len(x)) {
			return near, len(x)
		}
	}
	return 0, len(x)
}
