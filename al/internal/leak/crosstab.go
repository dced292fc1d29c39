package leak

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// crosstab sets a column's values against the classes, over the rows that have a value.
type crosstab struct {
	rows   int
	counts []int   // of each class
	levels []level // in rising order of value
}

// level is the labels that share a value.
type level struct {
	rows         int
	drawn        int // the class of one of them, at random
	class, count int // their commonest class, and its labels
	example      int // one of those
}

// tabulate takes the labels at the given positions, which are in random order.
func (l Labels) tabulate(positions []int, values []float64) crosstab {
	positions = slices.DeleteFunc(slices.Clone(positions), func(i int) bool { return math.IsNaN(values[i]) })
	slices.SortFunc(positions, func(a, b int) int { return cmp.Or(cmp.Compare(values[a], values[b]), a-b) })
	t, tally := crosstab{rows: len(positions), counts: make([]int, len(l.Names))}, make([]int, len(l.Names))
	for len(positions) > 0 {
		v, n := level{drawn: l.Classes[positions[0]]}, 0
		for ; n < len(positions) && values[positions[n]] == values[positions[0]]; n++ {
			class := l.Classes[positions[n]]
			t.counts[class]++
			if tally[class]++; tally[class] > v.count {
				v.class, v.count, v.example = class, tally[class], positions[n]
			}
		}
		v.rows = n
		for _, i := range positions[:n] {
			tally[l.Classes[i]] = 0
		}
		t.levels, positions = append(t.levels, v), positions[n:]
	}
	return t
}

// reading is a rule that reads a class from each of some values.
type reading struct {
	rows, slips int
	minority    int     // the slips of always answering the commonest class
	bits        float64 // that the rule saves in describing the labels, itself included
	examples    []int   // a label that fits each of the values
}

// within reports whether the rule slips on at most a share of the rows.
func (r reading) within(share float64) bool {
	return r.minority > 0 && float64(r.slips) <= min(share*float64(r.rows), slipsPerMinority*float64(r.minority))
}

// isCopy reports whether the rule is as right as a copy, with the evidence that is needed.
func (r reading) isCopy(neededBits float64) bool { return r.within(copySlips) && r.bits >= neededBits }

// lookup reads every value as its commonest class.
func (t crosstab) lookup() reading { return t.read(t.levels) }

// oneToOne reads each class from the one value that has most of it.
func (t crosstab) oneToOne() reading {
	best := make([]level, len(t.counts))
	for _, v := range t.levels {
		if v.count > best[v.class].count {
			best[v.class] = v
		}
	}
	return t.read(slices.DeleteFunc(best, func(v level) bool { return v.count == 0 }))
}

func (t crosstab) read(levels []level) reading {
	r := reading{rows: t.rows, slips: t.rows, minority: t.rows - slices.Max(t.counts), bits: information(t.counts, t.rows)}
	for _, v := range levels {
		r.slips -= v.count
		r.bits -= math.Log2(float64(t.rows) / float64(t.counts[v.class]))
		r.examples = append(r.examples, v.example)
	}
	r.bits -= t.exceptions(r.slips, t.rows)
	return r
}

// inBlocks reports whether the class seldom changes from one value to the next.
func (t crosstab) inBlocks(neededBits float64) bool {
	n, counts, changes := len(t.levels), make([]int, len(t.counts)), 0
	for i, v := range t.levels {
		if counts[v.drawn]++; i > 0 && v.drawn != t.levels[i-1].drawn {
			changes++
		}
	}
	byChance, unavoidable := float64(n), -1
	for _, count := range counts {
		if count > 0 {
			byChance -= float64(count*count) / float64(n)
			unavoidable++
		}
	}
	return float64(changes-unavoidable) <= blockChanges*byChance && information(counts, n)-t.exceptions(changes, n) >= neededBits
}

// information returns the bits that describe n labels with these counts, one by one.
func information(counts []int, n int) (bits float64) {
	for _, count := range counts {
		if count > 0 {
			bits += float64(count) * math.Log2(float64(n)/float64(count))
		}
	}
	return bits
}

// exceptions returns the bits that point out k of n labels, and give each another class.
func (t crosstab) exceptions(k, n int) float64 {
	return combin.LogGeneralizedBinomial(float64(n), float64(k))/math.Ln2 + float64(k)*math.Log2(float64(max(1, len(t.counts)-1)))
}
