package data

import (
	"math"
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/outlier"
	"github.com/querist-al/querist/al/internal/parallel"
)

const (
	maxEncoded    = 64 // values of one category that get a feature of their own
	fewestMissing = 5  // missing values that get one; a rarer feature is mostly noise
)

// fitEncoder returns the table's encoder, learnt from the rows that its recipe names.
func (t *Table) fitEncoder() *Encoder { return t.fitEncoderWithout(make([]bool, len(t.features))) }

// fitEncoderWithout is like fitEncoder, but learns nothing of the marked features.
func (t *Table) fitEncoderWithout(skipped []bool) *Encoder {
	if like := t.recipe.like; like != nil && t.recipe.learnFrom == nil {
		return t.encoderWith(like.Inputs, like.Vocabulary)
	}
	rows := selection{t.recipe.learnFrom, t.sheet.Rows}
	inputs := make([]input, len(t.features))
	parallel.Chunks(len(inputs), 1, func(k, _ int) { inputs[k] = t.newInput(t.features[k], rows) })
	totals := t.totals(rows, skipped)
	parallel.Chunks(len(inputs), 16, func(lo, hi int) {
		for k := lo; k < hi; k++ {
			if inputs[k].Kind.isMeasured() && !skipped[k] {
				inputs[k].learnValues(t.features[k], rows, totals[k])
			}
		}
	})
	e := t.encoderWith(inputs, t.learnText(inputs, rows))
	if sheet.ForMatrix.Check(t.Len(), e.width(), t.sheet.FileSize) != nil { // checkWidth did not count the indicators
		for k := range inputs {
			inputs[k].Indicator = false
		}
	}
	return e
}

// learnValues completes the encoding of a number or a date from the column's total.
func (in *input) learnValues(c *column, rows selection, all total) {
	in.Fence, in.Blank = all.Fence(), chance(rows.len()-all.Count, rows.len())
	in.ZeroOne = in.Kind == number && in.Clock == noClock && !all.other
	at := func(row int) float64 { return c.value(c.cells.At(rows.at(row))) }
	if in.Fence.Closed && !outlier.Clean(rows.len(), at, all.Low, all.High) {
		values := make([]float64, rows.len())
		c.values(values, 1, rows, 0, rows.len())
		values = slices.DeleteFunc(values, math.IsNaN)
		in.Fence = outlier.Learn(values)
		if in.HadWild = in.Fence.Low > all.Low || in.Fence.High < all.High; in.HadWild {
			for i, v := range values {
				values[i] = in.Fence.Apply(v)
			}
			all = total{}
			all.add(values)
		}
	}
	in.Fill = all.Mean()
	missing := rows.len() - all.Count
	in.Indicator = all.Count > 0 && (missing >= fewestMissing || min(missing, all.Count) > 1 && all.Low == all.High)
	if in.isTime() { // time moves on, and no label says what that does
		in.Fence.Reach, in.Fence.Closed = 0, all.Count >= outlier.FewestValues
	}
}

// isTime reports whether a column holds dates, or has a range that could be an hour or
// more of the years 2001 to 2096, in seconds or milliseconds since 1970.
func (in *input) isTime() bool {
	f := in.Fence
	return in.Kind == date || slices.ContainsFunc([]float64{1, 1000}, func(second float64) bool {
		return f.Low >= 1e9*second && f.High <= 4e9*second && f.High-f.Low >= 3600*second
	})
}

// newInput returns a column's encoding, less what [input.learnValues] and [Table.learnText] add.
func (t *Table) newInput(c *column, rows selection) input {
	in := input{Name: c.name, Kind: c.kind, Rule: c.rule, Clock: c.clock, Strict: c.strict, Lenient: c.lenient, Order: c.order}
	if c.kind == freeText {
		in.Topics = t.mostTopics(rows)
	}
	if c.kind != category {
		return in
	}
	levels := slices.Clone(c.levels)
	if rows.chosen != nil {
		for k := range levels {
			levels[k].count = 0
		}
		codebook, cells := cell.NewCodebook(codes(levels)), c.cells
		for _, i := range rows.chosen {
			if k := codebook.Code(cells.At(int(i))); k != unknown {
				levels[k].count++
			}
		}
		levels = slices.DeleteFunc(levels, func(l level) bool { return l.count == 0 })
	}
	if in.Binary = len(levels) == 2 && levels[0].count+levels[1].count == rows.len(); in.Binary {
		in.Fill = float64(levels[1].count) / float64(rows.len())
	}
	filled := 0
	for _, l := range levels {
		filled += l.count
	}
	if len(levels) > maxEncoded {
		slices.SortStableFunc(levels, func(a, b level) int { return b.count - a.count })
		levels = levels[:maxEncoded]
		slices.SortFunc(levels, inOrder)
	}
	novel := filled // as Good and Turing showed, new values are about as common as those seen once
	for _, l := range levels {
		if l.count > 1 {
			novel -= l.count
		}
	}
	in.Categories, in.Blank, in.Novel = levelNames(levels), chance(rows.len()-filled, rows.len()), chance(novel, filled)
	return in
}

// chance returns Laplace's estimate for what happened k times in n.
func chance(k, n int) float64 { return float64(k+1) / float64(n+2) }

// total sums up the values of a column.
type total struct {
	outlier.Summary
	other bool // some are neither 0 nor 1
}

// add takes in the values that are not NaN.
func (t *total) add(values []float64) {
	t.Add(values)
	t.other = t.other || slices.ContainsFunc(values, func(v float64) bool { return v != 0 && v != 1 && !math.IsNaN(v) })
}

// totals returns the total of each feature column of numbers or dates over some rows, but for those that are skipped.
func (t *Table) totals(rows selection, skipped []bool) []total {
	size, block := max(1024, rows.len()/64), blockRows(len(t.columns))
	parts := make([][]total, (rows.len()+size-1)/size)
	parallel.Chunks(rows.len(), size, func(lo, hi int) {
		part, values := make([]total, len(t.features)), make([]float64, block)
		parts[lo/size] = part
		for ; lo < hi; lo += block {
			n := min(block, hi-lo)
			for k, c := range t.features {
				if !c.kind.isMeasured() || skipped[k] {
					continue
				}
				c.values(values, 1, rows, lo, lo+n)
				part[k].add(values[:n])
			}
		}
	})
	totals := make([]total, len(t.features))
	for _, part := range parts {
		for k := range totals {
			all := &totals[k]
			all.Merge(part[k].Summary)
			all.other = all.other || part[k].other
		}
	}
	return totals
}
