package identity

import (
	"slices"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/splitmix"
)

// Finder describes and finds the rows of one table. It is not safe for concurrent use.
type Finder struct {
	table Table
	views map[uint64]*view
	byID  idIndex // if the table has an ID column
}

// NewFinder returns the finder of a table, or the first fault in its ID column.
func NewFinder(t Table) (f *Finder, fault *IDError) {
	f = &Finder{table: t, views: map[uint64]*view{}}
	if t.ID != nil {
		f.byID, fault = indexIDs(t)
	}
	return f, fault
}

// Learn makes a list of columns known, and returns its [Pin] and those that the table lacks.
func (f *Finder) Learn(columns []string) (pin uint64, absent []string) {
	if pin = Pin(columns); f.views[pin] == nil {
		f.views[pin] = newView(f.table, columns)
	}
	return pin, f.views[pin].absent
}

// Describe returns the fingerprints of rows, over columns that are known.
func (f *Finder) Describe(pin uint64, rows []int) []Fingerprint {
	prints := make([]Fingerprint, len(rows))
	parallel.Chunks(len(rows), 1, func(i, _ int) { prints[i] = f.views[pin].describe(rows[i]) })
	return prints
}

// Digest returns a hash of all that fingerprints over known columns depend on.
func (f *Finder) Digest(pin uint64) uint64 {
	digest := splitmix.Step(pin + f.table.ID.tag())
	add := func(row int, bits uint64) { digest += splitmix.Step(bits + uint64(row)<<32) }
	for row, key := range f.views[pin].keys() {
		add(row, key)
	}
	for _, c := range []*Column{f.table.Index, f.table.ID, f.table.Label} {
		digest = splitmix.Step(digest)
		f.table.each(c, func(row int, v float64) bool {
			add(row, hashOf(v))
			return true
		})
	}
	return digest
}

// Census returns that of the table, over columns that are known.
func (f *Finder) Census(pin uint64) *Census { return f.views[pin].census() }

// LabelCell returns hashes of the label column's name and of a row's cell in it, or 0 and 0.
func (f *Finder) LabelCell(row int) (column, cell uint64) {
	return f.table.Label.tag(), f.table.labelHash(row)
}

// Claim is a row that was seen before.
type Claim struct {
	Prints []Fingerprint // oldest first; there is at least one
	Row    int           // where it was
	// Search says to look among rows whose cells differ, which takes passes over the table.
	Search bool
	// Copied reports whether a row's label in the table is the answer given for this one.
	Copied func(row int) bool
}

// Match is where a claim's row is now.
type Match struct {
	Row        int   // −1 if it is gone, or if that is not clear
	Changed    bool  // its cells differ from the latest fingerprint's
	Candidates []int // if it is not clear, a few rows that it may be
}

// Locate finds the row of each claim. Only claims with one fingerprint share a row.
// before is the latest census of the table, or the zero one if there is none.
func (f *Finder) Locate(claims []Claim, before Census) []Match {
	s := search{Finder: f, claims: claims, before: before, matches: slices.Repeat([]Match{{Row: -1}}, len(claims)), owners: map[int]*Fingerprint{}}
	open := s.byPlaces(s.byIDs())
	for age := 1; len(open) > 0; age++ {
		var requests []request
		for _, c := range open {
			if prints := claims[c].Prints; age <= len(prints) && s.matches[c].Row < 0 {
				requests = append(requests, request{claim: c, fingerprint: &prints[len(prints)-age], changed: age > 1})
			}
		}
		if requests == nil {
			break
		}
		s.byKeys(requests, age == 1)
	}
	open = slices.DeleteFunc(open, func(c int) bool { return s.matches[c].Row >= 0 || !claims[c].Search })
	s.bySketches(open)
	s.suggest(open)
	return s.matches
}
