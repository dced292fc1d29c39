package identity

import "slices"

// maxHits bounds the rows that one claim keeps, where thousands are nearly equal.
const maxHits = 64

// pass is the table's rows on one grid, set beside some claims.
type pass struct {
	*search
	view      *view
	level     int
	hits      map[int][]hit
	overflows map[int]bool // claims with more hits that count than they keep
	agreement agreement

	// How many rows are new since the census, and how many claims have such a hit.
	newRows, explained int
	ordered            bool // the rows have kept their numbers
}

// hit is a row that differs from a claim's in one column, or in none for 0.
type hit struct{ row, column int }

// scan finds each claim's hits among the rows that have no owner.
func (s *search) scan(v *view, level int, claims []int) *pass {
	p := &pass{search: s, view: v, level: level, hits: map[int][]hit{}, overflows: map[int]bool{}, agreement: agreement{view: v, grid: grids[level]}}
	type target struct {
		hash   uint64
		column int
	}
	wanted, targets := make(sieve, 1<<20), map[target][]int{}
	for _, c := range claims {
		for column := range len(v.columns) + 1 {
			// A hash of 0 is that of no cells, which is no evidence.
			if t := (target{s.latest(c).Sketches[level].without(column), column}); t.hash != 0 {
				wanted.add(t.hash)
				targets[t] = append(targets[t], c)
			}
		}
	}
	var variants []sketch
	v.eachRow(0, v.Rows, func(row int, cells []float64) {
		variants = grids[level].variants(variants[:0], cells)
		for column := range len(cells) + 1 {
			if column == 1 { // from here on, a cell was corrected
				variants = variants[:min(len(variants), 1<<edgeCellsIfCorrected)]
			}
			for _, variant := range variants {
				if hash := variant.without(column); wanted.mayHave(hash) {
					for _, c := range targets[target{hash, column}] {
						p.note(c, hit{row, column}, cells)
					}
				}
			}
		}
	})
	p.newRows = p.before.newRows(v.census())
	for c, hits := range p.hits {
		if slices.ContainsFunc(hits, func(h hit) bool { return p.history(c, h.row) >= perhapsNew }) {
			p.explained++
		}
	}
	inPlace := 0
	for c, claim := range s.claims {
		if s.matches[c].Row >= 0 || slices.ContainsFunc(p.hits[c], func(h hit) bool { return h.row == claim.Row }) {
			inPlace++
		}
	}
	p.ordered = s.noneMoved() && 2*inPlace > len(s.claims) // a few are so by chance
	return p
}

// history returns what the census shows of a row since a claim's row was last seen.
func (p *pass) history(claim, row int) history {
	now := p.view.census()
	if p.before.Rows == 0 || p.before.history(now, p.latest(claim).Key) == old { // that row went before the census
		return unknown
	}
	return p.before.history(now, p.view.keys()[row])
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
	suitor := map[uint64]uint64{} // by a row's key, that of the claim which it is like; 0 for several
	for row := range p.owners {   // a copy of such a row may be the one that its claim meant
		suitor[p.view.keys()[row]] = 0
	}
	want := func(claim int, key uint64) {
		if other, wanted := suitor[key]; wanted && other != p.latest(claim).Key {
			suitor[key] = 0
		} else {
			suitor[key] = p.latest(claim).Key
		}
	}
	for _, c := range claims {
		if p.matches[c].Row >= 0 {
			continue
		}
		hits := slices.DeleteFunc(slices.Clone(p.hits[c]), func(h hit) bool { return (h.column > 0) != corrected || p.owners[h.row] != nil })
		if m := &p.matches[c]; len(m.Candidates) == 0 || p.level == 0 {
			for _, h := range hits {
				if p.level == 0 || !corrected || float64(p.view.Rows)*p.agreement.chance(h.column) <= slightChance { // or else the likeness is slight
					m.Candidates = append(m.Candidates, h.row)
				}
			}
		}
		hits = slices.DeleteFunc(hits, p.changesID)
		for _, h := range hits {
			if p.agreement.chance(h.column) <= slightChance {
				want(c, p.view.keys()[h.row])
			}
		}
		if key, ok := p.successor(c, hits); ok {
			want(c, key)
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

func (p *pass) changesID(h hit) bool {
	return h.column > 0 && p.view.columns[h.column-1] != nil && p.view.columns[h.column-1].NamesRows()
}

// successor returns the key of the rows that a claim's row has become, if the hits leave no doubt.
func (p *pass) successor(claim int, hits []hit) (key uint64, ok bool) {
	fingerprint, keys := p.latest(claim), p.view.keys()
	if i := slices.IndexFunc(hits, func(h hit) bool { return p.index.usable && p.sameIndex(fingerprint, h.row) }); i >= 0 {
		return keys[hits[i].row], true
	}
	hits = slices.DeleteFunc(hits, func(h hit) bool {
		past := p.history(claim, h.row)
		return past == old || p.crowded(fingerprint, h) && (past != surelyNew || !p.noneGone(claim, h.row))
	})
	if len(hits) == 0 || p.overflows[claim] || slices.ContainsFunc(hits, func(h hit) bool { return keys[h.row] != keys[hits[0].row] }) {
		return 0, false
	}
	return keys[hits[0].row], p.clear(claim, hits[0])
}

// A changed row is clearly a claim's own if the chance that another record would
// agree as well is negligible, or slight while no row seems to have been deleted.
const negligibleChance, slightChance = 1e-5, 1e-2

// clear reports whether a claim's only hit is its own row, and not a new record
// that happens to be like a deleted one.
func (p *pass) clear(claim int, h hit) bool {
	if h.column == 0 && exact(p.view.cells(h.row)) == p.latest(claim).Exact {
		return true // as an equal key would be
	}
	rivals, limit := p.view.Rows, negligibleChance // the rows that could have agreed by chance
	moved, manyNew := h.column == 0 || p.level > 0, 4*p.newRows >= p.view.Rows
	switch {
	case h.column > 0 && p.view.columns[h.column-1] == nil: // the column has gone from every row
		limit = slightChance
	case p.history(claim, h.row) == unknown:
	case p.inPlace(claim, h.row) && (p.level == 0 || !manyNew): // after coarse rounding, it may be the next row, moved up
		rivals, limit = 1, slightChance
	case moved && !manyNew: // rounding would have changed more rows
	default:
		// Any new row that is no label's correction may have replaced one. The count of
		// new rows is an estimate, hence the quarter.
		rivals = 1 + max(0, p.newRows-p.explained-p.explained/4)
		if p.noneGone(claim, h.row) && (moved || rivals == 1) {
			limit = slightChance
		}
	}
	return float64(rivals)*p.agreement.chance(h.column) <= limit
}

// noneGone reports whether there is no sign of a deletion, should the row be the claim's.
func (p *pass) noneGone(claim, row int) bool {
	return p.history(claim, row) != unknown && (p.before.Rows == p.view.Rows || p.inPlace(claim, row))
}

// inPlace reports whether a row is where the claim's was, in a table that has at most grown at its end.
func (p *pass) inPlace(claim, row int) bool {
	return row == p.claims[claim].Row && p.before.Rows <= p.view.Rows && p.ordered
}
