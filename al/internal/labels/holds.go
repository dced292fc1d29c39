package labels

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/querist-al/querist/al/internal/labels/journal"
)

// For so long is a row kept from everyone else.
const (
	kernelHold = 30 * time.Minute
	sheetHold  = 7 * 24 * time.Hour
)

// holder is whom rows are kept for: a person's kernel, or a sheet.
type holder struct{ by, sheet string }

func holderOf(e journal.Entry) holder { return holder{e.By, e.File} }

func (h holder) voter() string { return cmp.Or(h.by, h.sheet) }

// hold returns the entry by which a kernel takes rows. Without rows it frees all that a holder has.
func (h holder) hold(rows []int) journal.Entry {
	numbers := make([]string, len(rows))
	for i, row := range rows {
		numbers[i] = strconv.Itoa(row)
	}
	return journal.Entry{Action: journal.Hold, By: h.by, Detail: journal.Detail{File: h.sheet, Rows: strings.Join(numbers, " ")}}
}

// playHold keeps the entries by which each holder has rows. A kernel has its last two
// suggestions, since it may ask for the next while a row of the one before is being read.
func (h *history) playHold(e journal.Entry) {
	switch held := h.holds[holderOf(e)]; {
	case e.Action == journal.Out:
		h.holds[holderOf(e)] = append(held, e)
	case e.Rows == "":
		delete(h.holds, holderOf(e))
	default:
		h.holds[holderOf(e)] = append(held[max(0, len(held)-1):], e)
	}
}

// playHolds plays the entries that are new, and reports true, if they are all holds. Those
// come with every suggestion, and change no label.
func (h *history) playHolds(entries []journal.Entry) bool {
	n := len(h.played)
	unchanged := func(e, played journal.Entry) bool {
		if e.By != played.By {
			e.By = personOf(e.By)
		}
		return e == played
	}
	if len(entries) < n || slices.ContainsFunc(entries[n:], func(e journal.Entry) bool { return e.Action != journal.Hold }) || !slices.EqualFunc(entries[:n], h.played, unchanged) {
		return false
	}
	for _, e := range entries[n:] {
		_ = h.play(e) // a hold cannot fail
	}
	return true
}

// rowsOf returns the rows that an entry holds. A kernel's are known by number alone: they
// are soon free again, and at worst a table that is sorted meanwhile gives two people one row.
func (s *Store) rowsOf(e journal.Entry) (rows []int) {
	if e.Action == journal.Out {
		rows = append(rows, s.records[e.ID].match.Row)
	}
	for number := range strings.FieldsSeq(e.Rows) {
		if row, err := strconv.Atoi(number); err == nil {
			rows = append(rows, row)
		}
	}
	return slices.DeleteFunc(rows, func(row int) bool { return s.checkRow(row) != nil })
}

func expired(e journal.Entry) bool {
	if e.Action == journal.Out {
		return time.Since(e.Time) > sheetHold
	}
	return time.Since(e.Time) > kernelHold
}

// reservations lists by row the voters for whom it is kept.
type reservations map[int][]string

// keptFrom returns the rows that are kept from a holder, with or without those on sheets.
func (s *Store) keptFrom(h holder, sheets bool) reservations {
	others := reservations{}
	for other, held := range s.holds {
		for _, e := range held {
			if other == h || expired(e) || other.sheet != "" && !sheets {
				continue
			}
			for _, row := range s.rowsOf(e) {
				others[row] = append(others[row], other.voter())
			}
		}
	}
	return others
}

// wants reports whether a row needs a holder's answer.
func (s *Store) wants(h holder, row int, others reservations) bool {
	voters := slices.Clone(others[row])
	for _, v := range votes(s.recordsAt[row]...) {
		if voter(v) == "" || voter(v) == h.voter() {
			return false
		}
		if isLabel(v) {
			voters = append(voters, voter(v))
		}
	}
	if _, inTable := s.tableLabel(row); inTable || s.skipped[row] || slices.Contains(voters, h.voter()) {
		return false
	}
	slices.Sort(voters)
	// The owner's answer would be a ruling, and no second opinion.
	return len(voters) == 0 || h.voter() != "" && s.overlaps(row) && len(slices.Compact(voters)) < s.team.People
}

// overlaps reports whether a row is among those that go to several people. A row's key
// is a hash, so that share of them is a random one, and the same for everyone.
func (s *Store) overlaps(row int) bool {
	return s.team.Overlap > 0 && float64(s.table.Keys()[row]>>11)/(1<<53) < s.team.Overlap
}

// kept returns the rows that a holder was last given, and is to be given again: those
// of a sheet, or of a kernel whose person has answered nothing since.
func (s *Store) kept(h holder) (rows []int, fresh bool) {
	held := s.holds[h]
	if len(held) == 0 {
		return nil, true
	}
	if h.sheet == "" {
		held = held[len(held)-1:]
		if s.lastAnswer[h.by].After(held[0].Time) {
			return nil, false
		}
	}
	for _, e := range held {
		rows = append(rows, s.rowsOf(e)...)
	}
	return rows, !expired(held[0]) && (h.sheet == "" || len(rows) == len(held))
}

// Selector returns a strategy's best min(k, free) rows among [Store.Free] of the excepted ones.
type Selector func(k int, except []int) ([]int, error)

// offer extends rows to as many as k for a holder: those that it has, an audit's, those that
// await a second opinion, and then what selector returns.
func (s *Store) offer(h holder, rows []int, k int, others reservations, selector Selector) ([]int, error) {
	kept, _ := s.kept(h)
	outstanding, offered := s.Outstanding(), map[int]bool{}
	var begun []int
	if s.team.Overlap > 0 {
		begun = slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(others)), maps.Keys(s.recordsAt))))
		begun = slices.DeleteFunc(begun, func(row int) bool { return others[row] == nil && !s.isAnswered(row) })
	}
	candidates := slices.Concat(rows, kept, outstanding, begun)
	rows = nil
	for _, row := range candidates {
		if len(rows) < k && !offered[row] && s.wants(h, row, others) {
			rows, offered[row] = append(rows, row), true
		}
	}
	if len(rows) == k {
		return rows, nil
	}
	except := slices.AppendSeq(slices.Clone(rows), maps.Keys(others))
	selected, err := selector(k-len(rows), slices.DeleteFunc(except, func(row int) bool { return s.isAnswered(row) || slices.Contains(outstanding, row) }))
	return append(rows, selected...), err
}

// reserve returns up to k rows for a holder, and records that it has them. The model
// is fitted outside the journal's lock, so others may take some of its rows first.
// It then tries again with more to spare.
func (s *Store) reserve(h holder, k int, sheets bool, selector Selector, record func(rows []int) []journal.Entry) (rows []int, err error) {
	for spare, enough := 0, false; !enough && err == nil; spare = 2*spare + 4 {
		if rows, err = s.offer(h, nil, k+spare, s.keptFrom(h, sheets), selector); err != nil {
			break
		}
		err = s.write(func() ([]journal.Entry, error) {
			others, offered := s.keptFrom(h, sheets), len(rows)
			rows = slices.DeleteFunc(rows, func(row int) bool { return !s.wants(h, row, others) })
			enough, rows = len(rows) >= min(k, offered), rows[:min(k, len(rows))]
			kept, fresh := s.kept(h)
			if !enough || fresh && (slices.Equal(rows, kept) || h.sheet == "" && slices.Equal(rows, kept[:min(len(rows), len(kept))])) {
				return nil, nil
			}
			return record(rows), nil
		})
	}
	return rows, err
}

// Suggest returns up to k rows for the annotator. In a team it keeps them from the others;
// for one person without a name it records nothing. Rows that are out on a sheet come
// last for that person, and in a team only when no other is left.
func (s *Store) Suggest(k int, selector Selector) (rows []int, err error) {
	h := holder{by: s.me}
	k = min(k, s.table.Len())
	if h.by == "" && !s.HasAnnotators() {
		others := s.keptFrom(h, true)
		if rows, err = s.offer(h, nil, k, others, selector); err != nil || len(others) == 0 {
			return rows, err
		}
		return s.offer(h, rows, k, nil, selector)
	}
	record := func(rows []int) []journal.Entry { return []journal.Entry{h.hold(rows)} }
	for _, sheets := range []bool{true, false} {
		if k > 0 && len(rows) == 0 && err == nil {
			rows, err = s.reserve(h, k, sheets, selector, record)
		}
	}
	return rows, err
}

// Release frees the rows of the sheets at some paths, or without paths those of the annotator's kernel.
func (s *Store) Release(paths ...string) error {
	releases := func() (entries []journal.Entry, _ error) {
		for h := range s.holds {
			if len(paths) == 0 && h == (holder{by: s.me}) || slices.ContainsFunc(paths, func(path string) bool { return s.sheetName(path) == h.sheet }) {
				entries = append(entries, h.hold(nil))
			}
		}
		return entries, nil
	}
	if entries, _ := releases(); entries == nil { // which spares creating a journal
		return nil
	}
	return s.write(releases)
}
