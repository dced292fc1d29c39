package labels

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al/internal/labels/journal"
	"github.com/querist-al/querist/al/internal/output"
)

// sheetCells is the columns of a sheet after its first three.
func (s *Store) sheetCells(cells []string) []string {
	// The table's own label column would invite answers that nothing reads.
	layout := output.NewLabelled(s.table.Header(), nil)
	own := layout.Own(cells)
	if j := slices.Index(layout.Own(s.table.Header()), s.table.LabelColumn()); j >= 0 {
		return slices.Delete(own, j, j+1)
	}
	return own
}

// WriteSheet writes the rows that choose returns to a sheet at path, records that
// they are out, and returns them.
func (s *Store) WriteSheet(path string, choose func() ([]int, error)) (rows []int, err error) {
	header := append([]string{output.LabelColumn, output.RowColumn, output.IDColumn}, s.sheetCells(s.table.Header())...)
	if output.Exists(path) {
		if err := s.checkSpent(path, header); err != nil {
			return nil, err
		}
	}
	file := filepath.Base(path)
	// Nothing is recorded until the file is known to be writable.
	content, err := output.CSV(path, header, 1, func(_, _ int, write func(cells []string)) error {
		if rows, err = choose(); err != nil {
			return err
		}
		if err := s.sendOut(rows, file); err != nil {
			return err
		}
		for _, row := range rows {
			out := s.lastOut(row, file)
			write(append([]string{"", strconv.Itoa(row), out.ID.String() + "-" + out.Name}, s.sheetCells(s.table.PointRecord(row))...))
		}
		return s.table.Err()
	})
	if err != nil {
		return nil, err
	}
	err = output.Replace(path, content, nil)
	return rows, err
}

// sendOut records the rows that are not out in that file already.
func (s *Store) sendOut(rows []int, file string) error {
	return s.write(func() (entries []journal.Entry, _ error) {
		for _, row := range rows {
			if s.lastOut(row, file).Name == "" {
				entries = append(entries, journal.Entry{Action: journal.Out, Row: row, Detail: journal.Detail{File: file}})
			}
		}
		return entries, nil
	})
}

// lastOut returns the entry by which a row went out in a file, if it has had no label since.
func (s *Store) lastOut(row int, file string) journal.Entry {
	for _, r := range s.recordsAt[row] {
		for _, e := range slices.Backward(r.events) {
			if e.Action == journal.Label {
				break
			}
			if e.File == file {
				return e
			}
		}
	}
	return journal.Entry{}
}

// checkSpent returns an error unless the file at path is a sheet of this table
// whose loss would undo nobody's work.
func (s *Store) checkSpent(path string, header []string) error {
	found, err := s.readSheet(path)
	switch {
	case err != nil:
		return fmt.Errorf("%s exists and was left untouched, so choose another name: %w", path, err)
	case len(found.fresh) > 0:
		return fmt.Errorf("%s holds %d answers that are not in the campaign yet; call ImportBatch first, or choose another name", path, len(found.fresh))
	case len(found.header) > len(header):
		return fmt.Errorf("%s has gained a column, which may hold someone's work, so it was left untouched; choose another name", path)
	}
	for i, line := range found.lines {
		if line.row < 0 {
			return fmt.Errorf("%s was left untouched, since its data row %d is no row of %s; choose another name", path, i+1, s.table.Name())
		}
		own := s.sheetCells(s.table.PointRecord(line.row))
		for j, column := range found.header {
			k := columnOf(header, column) - (len(header) - len(own))
			if text := line.cells[j]; k >= 0 && !sameValue(text, own[k]) || columnOf(header, column) < 0 {
				return fmt.Errorf("%s was left untouched, since its data row %d has %.60q in column %q, which may be someone's correction; choose another name", path, i+1, text, column)
			}
		}
	}
	return nil
}

func columnOf(header []string, name string) int {
	return slices.IndexFunc(header, func(h string) bool { return strings.EqualFold(strings.TrimSpace(h), strings.TrimSpace(name)) })
}

// sameValue reports whether a spreadsheet may have made one cell of the other.
func sameValue(a, b string) bool {
	const keptDigits = 1e-8
	x, xErr := strconv.ParseFloat(strings.Replace(strings.TrimSpace(a), ",", ".", 1), 64)
	y, yErr := strconv.ParseFloat(strings.TrimSpace(b), 64)
	return strings.TrimSpace(a) == strings.TrimSpace(b) || xErr == nil && yErr == nil && math.Abs(x-y) <= keptDigits*math.Abs(y) ||
		strings.EqualFold(a, b) && slices.Contains([]string{"TRUE", "FALSE"}, a)
}
