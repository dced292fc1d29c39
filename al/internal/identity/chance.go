package identity

import (
	"slices"

	"github.com/querist-al/querist/al/internal/index"
)

// distinctSample returns up to so many rows, no two of them equal. Copies of a row
// agree, but not by chance.
func (v *view) distinctSample(size int) []int {
	keys, seen := v.keys(), map[uint64]bool{}
	return slices.DeleteFunc(index.Sample(v.Rows, size), func(row int) bool {
		copied := seen[keys[row]]
		seen[keys[row]] = true
		return copied
	})
}

// equalPairs returns how many pairs of values are equal, and how many pairs there are.
func equalPairs(values []uint64) (equal, all int) {
	counts := make(map[uint64]int, len(values))
	for _, v := range values {
		equal += counts[v]
		counts[v]++
	}
	return equal, len(values) * (len(values) - 1) / 2
}

// agreement estimates how often two records of a table have the same cells on a grid.
type agreement struct {
	view *view
	grid grid

	// These wait for their first use.
	sample   []int
	sketches []sketch  // by row
	byColumn []float64 // the chance for that column alone
	chances  map[int]float64
}

// chance returns the chance that a record agrees with a given one in all columns
// but one, or in all for column 0. It is the greater of what independent columns
// would give and what the table's rows show, since related columns agree together.
func (a *agreement) chance(column int) float64 {
	if a.chances == nil {
		a.survey()
	}
	chance, known := a.chances[column]
	if !known {
		chance = 1
		for j, p := range a.byColumn {
			if j+1 != column {
				chance *= p
			}
		}
		if chance = max(chance, a.observed(column)); column > 0 { // any column could have been the one
			chance *= float64(len(a.byColumn))
		}
		a.chances[column] = chance
	}
	return chance
}

func (a *agreement) survey() {
	const sampleSize = 4000
	v, wider := a.view, grid{a.grid.bits - 1, a.grid.floor} // as a number near an edge is tried on both sides
	a.sample, a.sketches, a.chances = v.distinctSample(sampleSize), make([]sketch, v.Rows), map[int]float64{}
	v.eachRow(0, v.Rows, func(row int, cells []float64) { a.sketches[row] = wider.sketch(cells) })
	bins := make([]uint64, len(a.sample))
	for _, c := range v.columns {
		chance := 1.0
		if c != nil {
			for i, row := range a.sample {
				bins[i] = wider.bin(c.At(row))
			}
			// A few rows cannot show that a chance is small. That is not asked of an ID, nor
			// of the columns that are left where one has gone, since they are all there is.
			equal, all := equalPairs(bins)
			if chance = float64(equal+1) / float64(all+1); equal == 0 && (v.absent != nil || c.NamesRows()) {
				chance = 0
			}
		}
		a.byColumn = append(a.byColumn, chance)
	}
}

// observed returns the share of pairs of unequal rows that agree in all columns but one.
func (a *agreement) observed(column int) float64 {
	keys, sampled := a.view.keys(), make(map[uint64]uint64, len(a.sample))
	others := map[uint64]int{}
	for _, row := range a.sample {
		sampled[a.sketches[row].without(column)] = keys[row]
	}
	for row, s := range a.sketches {
		if key, found := sampled[s.without(column)]; found && key != keys[row] {
			others[s.without(column)]++
		}
	}
	pairs := -2 // one pair is no pattern, and a claim that was in it knows that it is crowded
	for _, row := range a.sample {
		pairs += others[a.sketches[row].without(column)]
	}
	return float64(pairs) / float64(len(a.sample)) / float64(len(keys))
}
