package identity

import (
	"slices"

	"github.com/querist-al/querist/al/internal/index"
)

// A row is clearly the same only if the cells that agree would single out nearly
// any row of the table: all but these shares, on each grid.
var mostConfusable = [len(grids)]float64{0.01, 0.001, 0.001}

const (
	confusionSample = 4000
	// maxHits bounds the rows that one claim keeps, where thousands are nearly equal.
	maxHits = 64
)

// pass is the table's rows on one grid, set beside some claims.
type pass struct {
	*search
	view      *view
	level     int
	blurred   []sketch // by row, once it is needed
	hits      map[int][]hit
	overflows map[int]bool // claims with more hits that count than they keep
	singles   map[int]bool // by column left out, whether the rest singles out rows
}

// hit is a row that differs from a claim's in one column, or in none for 0.
type hit struct{ row, column int }

// scan finds each claim's hits among the rows that have no owner.
func (s *search) scan(v *view, level int, claims []int) *pass {
	p := &pass{s, v, level, nil, map[int][]hit{}, map[int]bool{}, map[int]bool{}}
	type target struct {
		hash   uint64
		column int
	}
	// Most hashes fail this sieve on their low bits, which spares them the map.
	sieve, targets := make([]bool, 1<<20), map[target][]int{}
	for _, c := range claims {
		for column := range len(v.columns) + 1 {
			// A hash of 0 is that of no cells, which is no evidence.
			if t := (target{s.latest(c).Sketches[level].without(column), column}); t.hash != 0 {
				sieve[t.hash%(1<<20)], targets[t] = true, append(targets[t], c)
			}
		}
	}
	var variants []sketch
	v.eachRow(0, v.Rows, func(row int, cells []float64) {
		variants = grids[level].variants(variants[:0], cells)
		for column, tried := 0, variants; column <= len(cells); column, tried = column+1, tried[:min(len(tried), 1<<edgeCellsIfCorrected)] {
			for _, variant := range tried {
				if hash := variant.without(column); sieve[hash%(1<<20)] {
					for _, c := range targets[target{hash, column}] {
						p.note(c, hit{row, column}, cells)
					}
				}
			}
		}
	})
	return p
}

// note keeps a hit, unless it is a weaker one on the same row or there are many.
func (p *pass) note(claim int, h hit, cells []float64) {
	fingerprint, hits := p.latest(claim), p.hits[claim]
	switch {
	case len(hits) > 0 && hits[len(hits)-1].row == h.row, p.owners[h.row] != nil:
	case p.level == coarsest && !rounded(cells, fingerprint.Digits): // only rounding could have moved it so far
	case len(hits) < maxHits, h.row == p.claims[claim].Row, p.index.usable && p.sameIndex(fingerprint, h.row):
		p.hits[claim] = append(hits, h)
	case !p.crowded(fingerprint, h):
		p.overflows[claim] = true
	}
}

// crowded reports whether a hit may be another row that was always that near.
func (p *pass) crowded(fingerprint *Fingerprint, h hit) bool {
	return fingerprint.Crowded[p.level]&crowdedBit(h.column) == crowdedBit(h.column)
}

// settle gives claims the rows that are clearly theirs, among the hits with or
// without a corrected cell. The rest become candidates.
func (p *pass) settle(claims []int, corrected bool) {
	var requests []request
	var keys []uint64
	suitor := map[uint64]uint64{} // by a row's key, that of the claim which wants it; 0 for several
	for _, c := range claims {
		if p.matches[c].Row >= 0 {
			continue
		}
		hits := slices.DeleteFunc(slices.Clone(p.hits[c]), func(h hit) bool { return h.column > 0 != corrected || p.owners[h.row] != nil })
		if m := &p.matches[c]; len(m.Candidates) == 0 || p.level == 0 {
			for _, h := range hits {
				if p.level == 0 || !corrected || p.singlesOut(h.column) { // or else the likeness is slight
					m.Candidates = append(m.Candidates, h.row)
				}
			}
		}
		if key, ok := p.successor(c, hits); ok {
			if _, wanted := suitor[key]; !wanted {
				suitor[key] = p.latest(c).Key
			} else if suitor[key] != p.latest(c).Key {
				suitor[key] = 0
			}
			requests, keys = append(requests, request{claim: c, fingerprint: p.latest(c), changed: true}), append(keys, key)
		}
	}
	if len(requests) == 0 {
		return
	}
	groups := p.view.groups(keys)
	for i, r := range requests {
		requests[i].rows = groups[keys[i]]
		if suitor[keys[i]] == 0 { // only its index can decide
			requests[i].rows = slices.DeleteFunc(slices.Clone(groups[keys[i]]), func(row int) bool { return !p.index.usable || !p.sameIndex(r.fingerprint, row) })
		}
	}
	p.assign(requests)
}

// successor returns the key of the rows that a claim's row has become, if the hits leave no doubt.
func (p *pass) successor(claim int, hits []hit) (key uint64, ok bool) {
	fingerprint, keys := p.latest(claim), p.view.keys()
	hits = slices.DeleteFunc(hits, func(h hit) bool {
		return h.column > 0 && p.view.columns[h.column-1] != nil && p.view.columns[h.column-1].NamesRows()
	})
	if i := slices.IndexFunc(hits, func(h hit) bool { return p.index.usable && p.sameIndex(fingerprint, h.row) }); i >= 0 {
		return keys[hits[i].row], true
	}
	hits = slices.DeleteFunc(hits, func(h hit) bool { return p.crowded(fingerprint, h) })
	if len(hits) == 0 || p.overflows[claim] || slices.ContainsFunc(hits, func(h hit) bool { return keys[h.row] != keys[hits[0].row] }) {
		return 0, false
	}
	return keys[hits[0].row], p.singlesOut(hits[0].column)
}

// singlesOut reports whether the cells other than one tell nearly all rows apart.
// Where they do not, a new or edited row can agree with a deleted one by chance.
func (p *pass) singlesOut(column int) bool {
	singles, known := p.singles[column]
	if !known {
		sample := index.Sample(p.view.Rows, confusionSample)
		most, confusable := mostConfusable[p.level], p.confusable(column, sample)
		// One pair is no pattern, and a claim that was in it knows that it is crowded.
		rare := float64(confusable) <= most*float64(len(sample)) || p.level == 0 && confusable <= 2 && len(sample) >= 20
		singles = rare && p.unlikely(column, sample, most)
		p.singles[column] = singles
	}
	return singles
}

// wider returns the pass's grid with bins four times as wide. They leave a
// margin, since a few rows cannot show that a chance is small.
func (p *pass) wider() grid { return grid{grids[p.level].bits - 2, grids[p.level].floor} }

// confusable counts the sampled rows that agree with another, not their copy, in all columns but one.
func (p *pass) confusable(column int, sample []int) (count int) {
	if p.blurred == nil {
		p.blurred = make([]sketch, p.view.Rows)
		p.view.eachRow(0, p.view.Rows, func(row int, cells []float64) { p.blurred[row] = p.wider().sketch(cells) })
	}
	keys, keyOf, shared := p.view.keys(), make(map[uint64]uint64, len(sample)), map[uint64]bool{}
	for _, row := range sample {
		keyOf[p.blurred[row].without(column)] = keys[row]
	}
	for row, s := range p.blurred {
		if key, sampled := keyOf[s.without(column)]; sampled && key != keys[row] {
			shared[s.without(column)] = true
		}
	}
	for _, row := range sample {
		if shared[p.blurred[row].without(column)] {
			count++
		}
	}
	return count
}

// unlikely reports whether at most so many rows would agree with a given one in
// all columns but one, were the columns independent.
func (p *pass) unlikely(column int, sample []int, most float64) bool {
	// Copies of a row agree, but not by chance.
	seen := map[uint64]bool{}
	sample = slices.DeleteFunc(slices.Clone(sample), func(row int) bool {
		key := p.view.keys()[row]
		copied := seen[key]
		seen[key] = true
		return copied
	})
	expected, pairs := float64(p.view.Rows), max(1, len(sample)*(len(sample)-1)/2)
	for j, c := range p.view.columns {
		if j+1 == column || c == nil || expected <= most {
			continue
		}
		counts, agreeing := map[uint64]int{}, 0
		for _, row := range sample {
			t := p.wider().termOf(j+1, c.at(row))
			agreeing += counts[t]
			counts[t]++
		}
		expected *= float64(agreeing) / float64(pairs)
	}
	return expected <= most
}
