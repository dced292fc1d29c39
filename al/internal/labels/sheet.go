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

// WriteSheet writes the rows that choose returns to a sheet at path, and returns them.
func (s *Store) WriteSheet(path string, choose func() ([]int, error)) ([]int, error) {
	// The table's own label column would invite answers that nothing reads.
	layout := output.NewLabelled(s.table.Header(), nil)
	shown := layout.Own
	if j := slices.Index(layout.Own(s.table.Header()), s.table.LabelColumn()); j >= 0 {
		shown = func(cells []string) []string { return slices.Delete(layout.Own(cells), j, j+1) }
	}
	header := append([]string{output.LabelColumn, output.RowColumn, output.IDColumn}, shown(s.table.Header())...)
	if output.Exists(path) {
		if err := s.checkSpent(path, len(header)); err != nil {
			return nil, err
		}
	}
	rows, err := choose()
	if err != nil {
		return nil, err
	}
	ids := s.index.ids(rows...)
	return rows, output.CSV(path, header, len(rows), func(lo, hi int, write func(cells []string)) error {
		for i := lo; i < hi; i++ {
			write(append([]string{"", strconv.Itoa(rows[i]), ids[i].String()}, shown(s.table.PointRecord(rows[i]))...))
		}
		return nil
	})
}

// checkSpent returns an error unless the file at path is a sheet of so many
// columns whose loss would undo nobody's work.
func (s *state) checkSpent(path string, columns int) error {
	switch found, err := s.readSheet(path); {
	case err != nil:
		return fmt.Errorf("%s exists and was left untouched, so choose another name: %w", path, err)
	case len(found.fresh) > 0:
		return fmt.Errorf("%s holds %d answers that are not in the campaign yet; call ImportBatch first, or choose another name", path, len(found.fresh))
	case found.columns > columns:
		return fmt.Errorf("%s has gained a column, which may hold someone's work, so it was left untouched; choose another name", path)
	}
	return nil
}

// ImportSheet records the answers in a sheet, and returns a few sentences on what it found.
func (s *Store) ImportSheet(path string, opts ...data.Option) (report.Text, error) {
	var found *sheet
	err := s.record(func() (_ []journal.Entry, err error) {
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
	say(len(found.outdated) > 0, " Rows %s keep the labels that replaced the sheet's; Label changes them.", name.List(found.outdated, strconv.Itoa))
	say(found.blank > 0, " %d rows have no answer in column %s.", found.blank, output.LabelColumn)
	return report.Text(text), nil
}

// sheet is what a sheet would add to a campaign.
type sheet struct {
	fresh      []journal.Entry // the answers to record
	replacing  []int           // those of their rows that have another label
	outdated   []int           // rows whose answer has since been corrected
	newClasses []string
	blank      int
	columns    int
}

// reply is one row's answer in a sheet.
type reply struct {
	id    journal.ID
	class string
	line  int // the data row of the sheet, from 1
}

func (s *state) readSheet(path string, opts ...data.Option) (*sheet, error) {
	header, lines, err := data.Cells(path, opts...)
	if err != nil {
		return nil, err
	}
	found := &sheet{columns: len(header)}
	replies, err := s.replies(found, header, lines)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	ids := make([]journal.ID, len(replies))
	for i, r := range replies {
		ids[i] = r.id
	}
	s.index.seek(ids)
	for _, r := range replies {
		row, present := s.index.row[r.id]
		if !present {
			return nil, fmt.Errorf("%s: data row %d is gone from %s or has changed; restore it, or clear its answer", path, r.line, s.table.Name())
		}
		switch now, labelled := s.labels[row]; {
		case now == r.class:
			continue
		case labelled && slices.ContainsFunc(s.history.given[r.id], func(class string) bool { return data.ClassKey(class) == data.ClassKey(r.class) }):
			found.outdated = append(found.outdated, row)
			continue
		case labelled:
			found.replacing = append(found.replacing, row)
		}
		found.fresh = append(found.fresh, journal.Entry{Action: journal.Label, Row: row, ID: r.id, Class: r.class})
		if !slices.Contains(s.classes, r.class) && !slices.Contains(found.newClasses, r.class) {
			found.newClasses = append(found.newClasses, r.class)
		}
	}
	return found, nil
}

// replies returns the answers in a sheet's lines, each row once, and counts the blanks in s.
func (s *state) replies(found *sheet, header []string, lines [][]string) ([]reply, error) {
	column := func(name string) int {
		return slices.IndexFunc(header, func(h string) bool { return data.ClassKey(h) == name })
	}
	idAt, labelAt := column(output.IDColumn), column(output.LabelColumn)
	if idAt < 0 || labelAt < 0 {
		return nil, fmt.Errorf("it needs the columns %s and %s; fill in a sheet from ExportBatch, and keep those two as they are named", output.IDColumn, output.LabelColumn)
	}
	var replies []reply
	known, earlier := slices.Clone(s.classes), map[journal.ID]reply{}
	for i, cells := range lines {
		answer := output.Untext(strings.TrimSpace(cells[labelAt]))
		if meansNoAnswer(answer) && !slices.Contains(s.classes, s.spell(answer)) {
			found.blank++
			continue
		}
		id, err := journal.ParseID(strings.TrimSpace(cells[idAt]))
		if err != nil {
			return nil, fmt.Errorf("data row %d, column %s: %w; restore that cell from the sheet as it was sent", i+1, output.IDColumn, err)
		}
		class, err := s.accept(answer, known)
		if err != nil {
			return nil, fmt.Errorf("data row %d, column %s: %w", i+1, output.LabelColumn, err)
		}
		if !slices.Contains(known, class) {
			known = append(known, class)
		}
		if other, again := earlier[id]; !again {
			earlier[id] = reply{id, class, i + 1}
			replies = append(replies, earlier[id])
		} else if other.class != class {
			return nil, fmt.Errorf("data rows %d and %d give one row both %q and %q; keep one of them", other.line, i+1, other.class, class)
		}
	}
	return replies, nil
}

// meansNoAnswer reports whether text is what people type for a row that they
// pass over, or what R and pandas write in place of a blank.
func meansNoAnswer(text string) bool {
	return slices.Contains([]string{"", "skip", "na", "n/a", "#n/a", "<na>", "nan", "null"}, strings.Trim(data.ClassKey(text), "?"))
}
