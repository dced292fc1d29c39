package labels

import (
	"fmt"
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
	err := s.write(func() (_ []journal.Entry, err error) {
		if found, err = s.readSheet(path, opts...); err != nil {
			return nil, err
		}
		return found.fresh, nil
	})
	if err != nil {
		return "", err
	}
	text := fmt.Sprintf("Recorded %d new labels from %s.", len(found.fresh), path)
	say := func(applies bool, format string, args ...any) {
		if applies {
			text += fmt.Sprintf(format, args...)
		}
	}
	say(len(found.newClasses) > 0, " New classes: %s.", name.List(found.newClasses, strconv.Quote))
	say(len(found.replacing) > 0, " They replace the labels of rows %s.", name.List(found.replacing, strconv.Itoa))
	say(len(found.outdated) > 0, " Rows %s keep the answers that replaced the sheet's; Label changes them.", name.List(found.outdated, strconv.Itoa))
	say(found.blank > 0, " %d rows have no answer in column %s.", found.blank, output.LabelColumn)
	return report.Text(text), nil
}

// sheet is a sheet that has come back, and what it would add to a campaign.
type sheet struct {
	header []string
	lines  []sheetLine

	fresh      []journal.Entry // the answers to record
	replacing  []int           // those of their rows that have another label
	outdated   []int           // rows whose answer has since been corrected or taken back
	newClasses []string
	blank      int
}

type sheetLine struct {
	cells  []string
	answer string
	row    int    // −1 if it is gone, or if there is a fault
	out    string // the name of the entry by which it went out; version 1 had none
	fault  error  // in its ID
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
		id, out, _ := strings.Cut(strings.TrimSpace(cells[idAt]), "-e")
		line := sheetLine{cells: cells, answer: strings.TrimSpace(cells[labelAt]), row: -1, out: "e" + out}
		var r record
		if r.id, line.fault = journal.ParseID(id); s.records[r.id] != nil {
			line.row = s.records[r.id].match.Row
		} else if r.aside = true; line.fault == nil {
			unrecorded, waiting = append(unrecorded, &r), append(waiting, i)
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
	if err := s.judge(found); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return found, nil
}

// judge works out what a sheet's answers would change.
func (s *Store) judge(found *sheet) error {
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
		switch now, labelled := s.labels[line.row]; {
		case now == class:
			continue
		case gave(s.recordsAt[line.row], class, line.out):
			found.outdated = append(found.outdated, line.row)
			continue
		case labelled:
			found.replacing = append(found.replacing, line.row)
		}
		found.fresh = append(found.fresh, journal.Entry{Action: journal.Label, Row: line.row, Class: class})
		if !s.Numeric() && !slices.Contains(known, class) {
			known, found.newClasses = append(known, class), append(found.newClasses, class)
		}
	}
	return nil
}

// meansNoAnswer reports whether text is what people type for a row that they
// pass over, or what R and pandas write in place of a blank.
func meansNoAnswer(text string) bool {
	return slices.Contains([]string{"", "skip", "na", "n/a", "#n/a", "<na>", "nan", "null"}, strings.Trim(strings.ToLower(text), "?. "))
}
