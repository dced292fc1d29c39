package identity

import (
	"maps"
	"slices"
)

// search is one call of [Finder.Locate].
type search struct {
	*Finder
	claims  []Claim
	matches []Match
	owners  map[int]*Fingerprint // by row
	index   indexTrust
	before  Census // of the table when the claims were last seen
}

// indexTrust is what the rows show of the table's index. One that travels with its
// rows tells equal rows apart, and one that was written anew tells nothing.
type indexTrust struct {
	usable bool // an equal index shows that a row is the same
	strict bool // another index shows that it is not
}

// request is a claim's wish for one of some equal rows.
type request struct {
	claim       int
	fingerprint *Fingerprint
	rows        []int // in the order that numbers copies
	changed     bool
}

// shrunk reports whether some of the equal rows have gone, so that this one may have.
func (r request) shrunk() bool { return uint64(len(r.rows)) < r.fingerprint.Copies }

func (s *search) latest(claim int) *Fingerprint {
	prints := s.claims[claim].Prints
	return &prints[len(prints)-1]
}

// give lets a claim have a row, unless another row's claim has it.
func (s *search) give(r request, row int) {
	if owner := s.owners[row]; owner == nil || *owner == *r.fingerprint {
		s.owners[row], s.matches[r.claim] = r.fingerprint, Match{Row: row, Changed: r.changed}
	}
}

// byIDs settles the claims that know a value of the table's ID column, and returns the others.
func (s *search) byIDs() (open []int) {
	tag := s.table.ID.tag()
	for c, claim := range s.claims {
		var known *Fingerprint
		for i, fingerprint := range claim.Prints {
			if tag != 0 && fingerprint.IDColumn == tag {
				known = &claim.Prints[i]
			}
		}
		if known == nil {
			open = append(open, c)
		} else if row := s.byID.row(known.ID); row >= 0 {
			s.owners[row], s.matches[c].Row = known, row
		}
	}
	return open
}

// byPlaces settles the open claims if each is of a row that had no equal and is where
// it was, and otherwise returns them all. It spares an unchanged table the keys of its other rows.
func (s *search) byPlaces(open []int) []int {
	var rows []int
	for _, c := range open {
		row := s.claims[c].Row
		if row < 0 || row >= s.table.Rows || s.latest(c).Copies != 1 {
			return open
		}
		rows = append(rows, row)
	}
	if rows == nil {
		return nil
	}
	pin, keys := s.table.Current(rows)
	owners := maps.Clone(s.owners)
	for k, row := range rows {
		f := s.latest(open[k])
		if f.Columns != pin || f.Key != keys[k] || f.Index != s.table.indexHash(row) || f.Label != s.table.labelHash(row) || owners[row] != nil {
			return open
		}
		owners[row] = f
	}
	for k, row := range rows {
		s.matches[open[k]].Row = row
	}
	return nil
}

// byKeys settles requests among the rows that have their keys.
func (s *search) byKeys(requests []request, first bool) {
	keys := map[uint64][]uint64{}
	for _, r := range requests {
		keys[r.fingerprint.Columns] = append(keys[r.fingerprint.Columns], r.fingerprint.Key)
	}
	for pin, wanted := range keys {
		if s.views[pin] == nil || s.views[pin].absent != nil {
			continue
		}
		groups := s.views[pin].groups(wanted)
		for i, r := range requests {
			if r.fingerprint.Columns == pin {
				requests[i].rows = groups[r.fingerprint.Key]
			}
		}
	}
	if first {
		s.judgeIndex(requests)
	}
	s.assign(requests)
}

func (s *search) sameIndex(fingerprint *Fingerprint, row int) bool {
	return fingerprint.Index != 0 && fingerprint.Index == s.table.indexHash(row)
}

// judgeIndex sees how many rows that are surely still there have kept their index.
func (s *search) judgeIndex(requests []request) {
	if s.table.Index == nil {
		return
	}
	kept, votes := 0, 0
	for _, r := range requests {
		switch {
		case slices.ContainsFunc(r.rows, func(row int) bool { return s.sameIndex(r.fingerprint, row) }):
			kept, votes = kept+1, votes+1
		case r.fingerprint.Index != 0 && !r.shrunk(): // or else it may be the one that has gone
			votes++
		}
	}
	if !s.table.indexCounts() {
		s.index = indexTrust{usable: 2*kept >= votes, strict: 2*kept >= votes && kept > 0}
	}
}

// assign gives each request one of its equal rows, by the surest signs first.
func (s *search) assign(requests []request) {
	nth := func(r request, n int) bool { return uint64(n) == r.fingerprint.Copy }
	alike := func(r request, row int) bool { return s.table.labelHash(row) == r.fingerprint.Label }
	// The rows may be told apart by place only if none has gone, and their index does not speak.
	free := func(r request) bool {
		return r.fingerprint.Copies > 0 && !r.shrunk() && (!s.index.strict || r.fingerprint.Index == 0)
	}
	relabelled := map[int]bool{} // the label column has changed among a claim's rows
	for _, r := range requests {
		if r.fingerprint.Label != 0 && len(r.rows) > 1 {
			relabelled[r.claim] = uint64(len(slices.DeleteFunc(slices.Clone(r.rows), func(row int) bool { return !alike(r, row) }))) < r.fingerprint.Alike
		}
	}
	for _, fits := range []func(r request, n, row int) bool{
		func(r request, _, row int) bool { return s.index.usable && s.sameIndex(r.fingerprint, row) },
		func(r request, n, _ int) bool { return r.fingerprint.Copies == 0 && nth(r, n) },
		func(r request, _, row int) bool {
			return free(r) && relabelled[r.claim] && !alike(r, row) && s.claims[r.claim].Copied(row)
		},
		func(r request, n, row int) bool { return free(r) && nth(r, n) && alike(r, row) },
		func(r request, _, row int) bool { return free(r) && alike(r, row) },
		func(r request, n, _ int) bool { return free(r) && nth(r, n) },
		func(r request, _, _ int) bool { return free(r) },
	} {
		for _, r := range requests {
			for n := 0; n < len(r.rows) && s.matches[r.claim].Row < 0; n++ {
				if fits(r, n, r.rows[n]) {
					s.give(r, r.rows[n])
				}
			}
		}
	}
}

// bySketches settles claims among rows whose cells have changed, on ever coarser grids.
func (s *search) bySketches(open []int) {
	byPin := map[uint64][]int{}
	for _, c := range open {
		if fingerprint := s.latest(c); fingerprint.Copies > 0 && s.views[fingerprint.Columns] != nil {
			byPin[fingerprint.Columns] = append(byPin[fingerprint.Columns], c)
		}
	}
	for _, pin := range slices.Sorted(maps.Keys(byPin)) {
		for level, claims := 0, byPin[pin]; level < len(grids) && len(claims) > 0; level++ {
			pass := s.scan(s.views[pin], level, claims)
			pass.settle(claims, false)
			pass.settle(claims, true)
			claims = slices.DeleteFunc(claims, func(c int) bool { return s.matches[c].Row >= 0 })
		}
	}
}

func (s *search) noneMoved() bool {
	for c, m := range s.matches {
		if m.Row >= 0 && m.Row != s.claims[c].Row {
			return false
		}
	}
	return true
}

const maxCandidates = 5

// suggest finishes the candidates of the claims that are left. If no row has
// moved, the one in a claim's old place is the best, or else a last resort.
func (s *search) suggest(open []int) {
	inPlace := (s.before.Rows == 0 || s.before.Rows == s.table.Rows) && s.noneMoved()
	for _, c := range open {
		m, was := &s.matches[c], s.claims[c].Row
		m.Candidates = slices.DeleteFunc(m.Candidates, func(row int) bool { return s.owners[row] != nil })
		if m.Row < 0 && inPlace && was >= 0 && was < s.table.Rows && s.owners[was] == nil && (len(m.Candidates) == 0 || slices.Contains(m.Candidates, was)) {
			m.Candidates = []int{was}
		}
		m.Candidates = m.Candidates[:min(len(m.Candidates), maxCandidates)]
	}
}
