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

// sheetName returns how the journal knows the sheet at a path: by the way there from its own folder.
func (s *Store) sheetName(path string) string {
	from, _ := filepath.Abs(filepath.Dir(s.path)) // without a working folder, Rel fails
	to, _ := filepath.Abs(path)
	if name, err := filepath.Rel(from, to); err == nil {
		return name
	}
	return path
}

// WriteSheet writes up to k rows to a sheet at path, keeps them for it, and returns them.
func (s *Store) WriteSheet(path string, k int, selector Selector) (rows []int, err error) {
	header := append([]string{output.LabelColumn, output.RowColumn, output.IDColumn}, s.sheetCells(s.table.Header())...)
	if output.Exists(path) {
		if err := s.checkSpent(path, header); err != nil {
			return nil, err
		}
	}
	h := holder{s.me, s.sheetName(path)}
	// Nothing is recorded until the file is known to be writable.
	content, err := output.Sheet(path, output.Form{Header: header, Classes: s.classes, Fixed: len(s.declared) > 0}, func() (lines [][]string, err error) {
		if rows, err = s.reserve(h, min(k, s.table.Len()), true, selector, h.sendOut); err != nil {
			return nil, err
		}
		for i, row := range rows {
			out := s.holds[h][i]
			lines = append(lines, append([]string{"", strconv.Itoa(row), out.ID.String() + "-" + out.Name}, s.sheetCells(s.table.PointRecord(row))...))
		}
		return lines, s.table.Err()
	})
	if err != nil {
		return nil, err
	}
	err = output.Replace(path, content, nil)
	return rows, err
}

// sendOut returns the entries by which a sheet has just these rows.
func (h holder) sendOut(rows []int) []journal.Entry {
	entries := []journal.Entry{h.hold(nil)}
	for _, row := range rows {
		entries = append(entries, journal.Entry{Action: journal.Out, Row: row, By: h.by, Detail: journal.Detail{File: h.sheet}})
	}
	return entries
}

// checkSpent returns an error unless the file at path is a sheet of this table
// whose loss would undo nobody's work.
func (s *Store) checkSpent(path string, header []string) error {
	found, err := s.readSheet(path)
	if err != nil {
		return fmt.Errorf("%s exists and was left untouched, so choose another name: %w", path, err)
	}
	found.fresh = slices.DeleteFunc(found.fresh, func(e journal.Entry) bool { // someone else may have imported it
		return gave(s.recordsAt[e.Row], "", func(v journal.Entry) bool { return v.File == e.File && v.Class == e.Class })
	})
	columns := len(found.header)
	if columnOf(found.header, output.ClassesColumn) >= 0 {
		columns--
	}
	switch {
	case len(found.fresh) > 0:
		return fmt.Errorf("%s holds %d answers that are not in the campaign yet; call ImportBatch first, or choose another name", path, len(found.fresh))
	case columns > len(header):
		return fmt.Errorf("%s has gained a column, which may hold someone's work, so it was left untouched; choose another name", path)
	}
	for i, line := range found.lines {
		if line.row < 0 {
			return fmt.Errorf("%s was left untouched, since its data row %d is no row of %s; choose another name", path, i+1, s.table.Name())
		}
		own := s.sheetCells(s.table.PointRecord(line.row))
		for j, column := range found.header {
			if column == output.ClassesColumn {
				continue
			}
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
	x, xErr := strconv.ParseFloat(strings.Replace(strings.TrimSpace(a), ",", ".", 1), 64)
	y, yErr := strconv.ParseFloat(strings.TrimSpace(b), 64)
	return strings.TrimSpace(a) == strings.TrimSpace(b) || xErr == nil && yErr == nil && math.Abs(x-y) <= output.Rounding*math.Abs(y) ||
		strings.EqualFold(a, b) && slices.Contains([]string{"TRUE", "FALSE"}, a)
}
