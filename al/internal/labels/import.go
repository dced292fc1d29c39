package labels

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/labels/journal"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/output"
	"github.com/querist-al/querist/al/report"
)

// ImportSheet records the answers in a sheet, and returns a few sentences on what it found.
func (s *Store) ImportSheet(path string, opts ...data.Option) (report.Text, error) {
	var found *sheet
	var before map[int]string
	err := s.write(func() (_ []journal.Entry, err error) {
		if found, err = s.readSheet(path, opts...); err != nil {
			return nil, err
		}
		before = maps.Clone(s.labels)
		return append(found.fresh, s.returned(found)...), nil
	})
	if err != nil {
		return "", err
	}
	var replaced, overruled, tied []int
	for _, e := range found.fresh {
		switch was, now := before[e.Row], s.labels[e.Row]; {
		case s.tied[e.Row]:
			tied = append(tied, e.Row)
		case now != e.Class:
			overruled = append(overruled, e.Row)
		case was != "" && was != now:
			replaced = append(replaced, e.Row)
		}
	}
	text := fmt.Sprintf("Recorded %d new labels from %s.", len(found.fresh), path)
	say := func(applies bool, format string, args ...any) { text += name.If(applies, format, args...) }
	say(len(found.newClasses) > 0, " New classes: %s.", name.List(found.newClasses, strconv.Quote))
	say(len(replaced) > 0, " They replace the labels of rows %s.", name.List(replaced, strconv.Itoa))
	say(len(overruled) > 0, " Rows %s have other labels, by the other answers to them.", name.List(overruled, strconv.Itoa))
	say(len(tied) > 0, " Rows %s are now ties, without a label until the owner's Label or nb.Review rules on them.", name.List(tied, strconv.Itoa))
	say(len(found.outdated) > 0, " Rows %s keep the answers that replaced the sheet's; Label changes them.", name.List(found.outdated, strconv.Itoa))
	say(found.blank > 0, " %d rows have no answer in column %s.", found.blank, output.LabelColumn)
	say(len(found.newClasses) > 0, " If a new class is a slip, UndoImport takes the sheet back.")
	return report.Text(text), nil
}

// returned returns the entries that free the rows of a sheet that has come back, under whatever name.
func (s *Store) returned(found *sheet) (entries []journal.Entry) {
	done := map[holder]bool{}
	for _, line := range found.lines {
		if h := holderOf(line.out); !done[h] && slices.Contains(s.holds[h], line.out) {
			done[h], entries = true, append(entries, h.hold(nil))
		}
	}
	return entries
}

// UndoImport takes back what still stands of the latest import from a path. An
// annotator can take back only their own.
func (s *Store) UndoImport(path string) (report.Text, error) {
	var entries []journal.Entry
	file := s.sheetName(path)
	err := s.write(func() ([]journal.Entry, error) {
		last := latest(s.played, func(e journal.Entry) bool {
			return isLabel(e) && e.File == file && (s.me == "" || s.isOwn(e))
		})
		if last.Import == "" {
			return nil, fmt.Errorf("no answer of yours was imported from %s; give the path that ImportBatch was given", path)
		}
		for _, r := range s.ordered {
			if e := latest(r.answers, func(e journal.Entry) bool { return e.Import == last.Import }); isLabel(e) {
				undo := s.undoing(e, r)
				undo.Import = e.Import
				entries = append(entries, undo)
			}
		}
		return entries, nil
	})
	if err != nil {
		return "", err
	}
	return report.Text(fmt.Sprintf("Took back %d labels from %s.", len(entries), path)), nil
}

// sheet is a sheet that has come back, and what it would add to a campaign.
type sheet struct {
	header []string
	lines  []sheetLine

	fresh      []journal.Entry // the answers to record
	outdated   []int           // rows whose answer has since been corrected or taken back
	newClasses []string
	blank      int
}

type sheetLine struct {
	cells  []string
	answer string
	row    int           // −1 if it is gone, or if there is a fault
	out    journal.Entry // by which it went out; version 1 had none
	fault  error         // in its ID
}

func (s *Store) readSheet(path string, opts ...data.Option) (*sheet, error) {
	header, rows, err := data.Cells(path, opts...)
	if err != nil {
		return nil, err
	}
	idAt, labelAt := columnOf(header, output.IDColumn), columnOf(header, output.LabelColumn)
	if idAt < 0 || labelAt < 0 {
		return nil, fmt.Errorf("%s: it needs the columns %s and %s; fill in a sheet from ExportBatch, and keep those two as they are named", path, output.IDColumn, output.LabelColumn)
	}
	found := &sheet{header: header, lines: make([]sheetLine, len(rows))}
	var unrecorded []*record // version 1 did not record that rows went out
	var waiting []int
	for i, cells := range rows {
		idText, out, _ := strings.Cut(strings.TrimSpace(cells[idAt]), "-e")
		line := sheetLine{cells: cells, answer: strings.TrimSpace(cells[labelAt]), row: -1}
		id, err := journal.ParseID(idText)
		switch r := s.records[id]; {
		case err != nil:
			line.fault = err
		case r != nil:
			line.row, line.out = r.match.Row, latest(r.events, func(e journal.Entry) bool { return e.Name == "e"+out })
		default: // aside, so that only its key can find it
			unrecorded, waiting = append(unrecorded, &record{id: id, aside: true}), append(waiting, i)
		}
		found.lines[i] = line
	}
	if s.Numeric() {
		if err := found.readNumbers(data.File(path, opts...), header[labelAt]); err != nil {
			return nil, err
		}
	}
	for n, match := range s.find(unrecorded) {
		found.lines[waiting[n]].row = match.Row
	}
	if err := s.judge(found, journal.Detail{File: s.sheetName(path), Import: randomName()}); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return found, nil
}

// judge works out what a sheet's answers would change.
func (s *Store) judge(found *sheet, source journal.Detail) error {
	known, first, given := slices.Clone(s.classes), map[int]int{}, map[int]string{}
	for i, line := range found.lines {
		if meansNoAnswer(line.answer) && data.FindClass(s.classes, line.answer) < 0 {
			found.blank++
			continue
		}
		class, err := s.accept(line.answer, known)
		switch other, again := given[line.row]; {
		case line.fault != nil:
			return fmt.Errorf("data row %d, column %s: %w; restore that cell from the sheet as it was sent", i+1, output.IDColumn, line.fault)
		case err != nil:
			return fmt.Errorf("data row %d, column %s: %w", i+1, output.LabelColumn, err)
		case line.row < 0:
			return fmt.Errorf("data row %d is gone from %s or has changed; restore it, or clear its answer", i+1, s.table.Name())
		case again && other != class:
			return fmt.Errorf("data rows %d and %d give one row both %q and %q; keep one of them", first[line.row], i+1, other, class)
		case again:
			continue
		}
		first[line.row], given[line.row] = i+1, class
		e := journal.Entry{Action: journal.Label, Row: line.row, Class: class, By: cmp.Or(s.me, line.out.By), Detail: source}
		if news, outdated := s.isNews(e, line.out); !news {
			if outdated {
				found.outdated = append(found.outdated, line.row)
			}
			continue
		}
		found.fresh = append(found.fresh, e)
		if !s.Numeric() && !slices.Contains(known, class) {
			known, found.newClasses = append(known, class), append(found.newClasses, class)
		}
	}
	return nil
}

// isNews reports whether a label from a sheet is yet to be recorded and, if not, whether
// that is because it has been corrected or taken back since the sheet went out.
func (s *Store) isNews(e, out journal.Entry) (news, outdated bool) {
	records := s.recordsAt[e.Row]
	cast, differs := votes(records...), s.labels[e.Row] != e.Class
	same := func(v journal.Entry) bool { return voter(v) == voter(e) || e.By == "" && v.File == e.File }
	if own := latest(cast, same); isLabel(own) && s.classOf(own) == e.Class {
		return false, differs && slices.ContainsFunc(cast, isRuling)
	}
	if e.By == "" && !differs && len(s.item(e.Row).Votes) == 0 { // the owner or the table has said so
		return false, false
	}
	outdated = gave(records, out.Name, func(v journal.Entry) bool {
		// A nameless sheet may be the owner's own, or a copy of one whose answer the owner took back.
		return v.Class == e.Class && (same(v) || e.By == "" && v.By == "" && (isRuling(v) && differs || len(cast) == 0))
	})
	return !outdated, outdated
}

// meansNoAnswer reports whether text is what people type for a row that they
// pass over, or what R and pandas write in place of a blank.
func meansNoAnswer(text string) bool {
	return slices.Contains([]string{"", "skip", "na", "n/a", "#n/a", "<na>", "nan", "null"}, strings.Trim(strings.ToLower(text), "?. "))
}
