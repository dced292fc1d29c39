package data

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/parallel"
)

// Journals store keys for ever, so their values must never change. A test pins them.
//
// A key is the sum, modulo 2⁶⁴, of one term for each cell that is not missing by the fixed list
// in cell.Read. It rests on cells as the file stores them: on a class's code in Parquet, and on a
// blank under a merged cell. The label column has no terms. Nor do the whole numbers of a row
// index (see isIndex), which pandas and R write anew, unless an option makes it a feature. Any other
// counter has them, since it travels with its row and tells equal rows apart.
//
//  1. Take the column's name in Unicode form NFKC and lower case, without white space, _, -
//     and full stops. If several columns then have one name, sort them by their own names, and
//     add a space and the rank to all but that of rank 0.
//  2. Let mask and factor be the high and low halves of that name's XXH3-128, with the lowest
//     bit of factor set.
//  3. The term is the exclusive or of the halves of the 128-bit product (value xor mask)·factor.
//
// A number's value is its float64 bits; below 2³⁶ in size, add 2¹⁶ to them and clear the lowest 17.
// Zero has no sign. A date's is 0xFFF8<<48 plus the milliseconds since the year 1 began, in UTC.
// A word's is 0x7FF8<<48 | XXH3-64(text)>>13 | 2. The text is trimmed, in form NFC, with LF for
// CRLF, and TRUE, True, FALSE and False are in lower case. A run of digits from 2⁵³ on is a word.

// salt is what sets one column's terms in a key apart from another's.
type salt struct{ mask, factor uint64 }

func (s salt) term(c cell.Cell) uint64 {
	high, low := bits.Mul64(uint64(c)^s.mask, s.factor)
	return high ^ low
}

// salt hashes a column's name, and its alphabetical rank if others fold to the same.
func (t *Table) salt(j int) salt {
	name, rank := cell.FoldName(t.names.all[j]), 0
	for _, other := range t.names.folded[name] {
		if t.names.all[other] < t.names.all[j] {
			rank++
		}
	}
	if rank > 0 {
		name += " " + strconv.Itoa(rank)
	}
	return newSalt(name)
}

func newSalt(name string) salt {
	hash := xxh3.HashString128(name)
	return salt{hash.Hi, hash.Lo | 1}
}

// inKey reports whether column j has terms in [Table.Keys].
func (t *Table) inKey(j int) bool { return t.columns[j].kind != label && !t.columns[j].merged }

// rewritten reports whether column j is a row index whose numbers have no terms.
func (t *Table) rewritten(j int) bool { return t.isIndex(j) && !t.columns[j].wanted }

// KeyColumns returns the names of the columns on which [Table.Keys] rest: all but
// the label, a row index and those that are empty.
func (t *Table) KeyColumns() (names []string) {
	t = t.asWritten()
	for j, c := range t.columns {
		filled := t.sheet.Rows - t.sheet.Count(j, cell.Missing)
		_, differs := t.sheet.Stored(j)
		if t.inKey(j) && (filled > 0 || differs) && (!t.rewritten(j) || t.sheet.Count(j, cell.Number) < filled || !t.allWhole(j)) {
			names = append(names, c.name)
		}
	}
	for _, c := range t.sheet.Omitted {
		names = append(names, c.Name)
	}
	return names
}

// KeysOver returns the keys that the rows had when the given names were the
// table's [Table.KeyColumns], so that they outlast a new column or another choice
// of label. Rows that were equal then and differ now get new keys, as nothing
// says which was which. If some of the columns are absent, it returns their
// names and [Table.Keys]. The keys must not be modified.
func (t *Table) KeysOver(columns []string) (keys []uint64, absent []string) {
	if slices.Equal(columns, t.KeyColumns()) {
		return t.Keys(), nil
	}
	now := t.Keys()
	if keys, absent = t.hashColumns(columns); absent != nil {
		return now, absent
	}
	first, parted := make(map[uint64]uint64, len(keys)), map[uint64]bool{}
	for row, key := range keys {
		if other, seen := first[key]; !seen {
			first[key] = now[row]
		} else if other != now[row] {
			parted[key] = true
		}
	}
	for row, key := range keys {
		if parted[key] {
			keys[row] = ^now[row] // unlike key even where the new cells are blank
		}
	}
	return keys, nil
}

// hashColumns returns the keys that the named columns give, or else the names that are absent.
func (t *Table) hashColumns(columns []string) (keys []uint64, absent []string) {
	chosen, meant := make([]bool, len(t.columns)), t.names
	// Keys over its table's columns alone make an export's rows those of the table.
	if !isOurs(t.sheet) || slices.ContainsFunc(columns, isAdded) {
		t = t.asWritten()
	}
	for _, name := range columns {
		if j, found := t.names.lookUp(name); found {
			chosen[j] = true
		} else if j, found := meant.lookUp(name); found {
			chosen[j] = true
		} else {
			absent = append(absent, name)
		}
	}
	omitted, absent := t.sheet.Constants(absent)
	if absent == nil {
		return t.hashRows(func(j int) bool { return chosen[j] }, omitted), nil
	}
	if stored := t.unspread(); stored != nil {
		if keys, lacking := stored.hashColumns(columns); lacking == nil {
			return keys, nil
		}
	}
	return nil, absent
}

// unspread returns the rows of t with the columns that its file stores, if they are others.
func (t *Table) unspread() *Table {
	if t.sheet.Unspread == nil {
		return nil
	}
	s := t.sheet.Unspread()
	if s == nil {
		return nil
	}
	stored := &contents{sheet: s, names: indexNames(s.Header()), columns: make([]column, len(s.Columns))}
	for j, c := range s.Columns {
		if same, found := t.names.exact[c.Name]; found {
			stored.columns[j] = t.columns[same]
		}
	}
	return stored.table(t.recipe)
}

// hashRows returns the keys that the chosen columns give, with some that the sheet leaves out.
func (t *Table) hashRows(chosen func(j int) bool, omitted []sheet.Constant) []uint64 {
	s := t.sheet
	var shared uint64
	for _, c := range omitted {
		shared += newSalt(cell.FoldName(c.Name)).term(c.Cell().Canonical(false))
	}
	salts := make([]salt, len(t.columns)) // the zero salt makes every term 0
	var others []func(row int) uint64
	for j, c := range t.columns {
		if !chosen(j) {
			continue
		}
		cells, differs := s.Stored(j)
		salt, index := t.salt(j), t.rewritten(j)
		if s.InValues(j) && !differs && s.Count(j, cell.Number) == s.Rows && !index {
			salts[s.Position(j)] = salt
			continue
		}
		others = append(others, func(row int) uint64 {
			v := cells.At(row)
			if v == cell.Blank || index && whole(v.Float()) {
				return 0
			}
			return salt.term(v.Canonical(c.order == cell.DayFirst))
		})
	}
	for len(salts) > 0 && salts[len(salts)-1] == (salt{}) {
		salts = salts[:len(salts)-1]
	}
	keys := make([]uint64, t.Len())
	parallel.Chunks(len(keys), blockRows(len(t.columns)), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			keys[i] = shared + sumTerms(s.Values[t.rows.at(i)*s.Stride:][:len(salts)], salts)
		}
		for _, term := range others {
			for i := lo; i < hi; i++ {
				keys[i] += term(t.rows.at(i))
			}
		}
	})
	return keys
}

func sumTerms(numbers []float64, salts []salt) (sum uint64) {
	for j, s := range salts[:len(numbers)] {
		sum += s.term(cell.Round(numbers[j]))
	}
	return sum
}
