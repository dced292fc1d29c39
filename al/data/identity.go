package data

import (
	"math"
	"slices"
	"sync"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/identity"
)

// identifiable lets a campaign's store see a table's cells.
type identifiable = identity.Source

// identityView returns the table as fingerprints see it.
func (t *Table) identityView() identity.Table {
	view := identity.Table{
		Rows: t.Len(), Keys: t.KeysOver, ID: t.identityColumn(t.id, false), Label: t.identityColumn(t.label, false),
		Current: func(rows []int) (uint64, []uint64) { return identity.Pin(t.KeyColumns()), t.Subset(rows).Keys() },
		Column: func(name string) *identity.Column {
			for _, names := range []names{t.asWritten().names, t.names} {
				if j, found := names.lookUp(name); found {
					return t.identityColumn(&t.columns[j], t.rewritten(j))
				}
			}
			return nil
		},
		Rank: func(row int) float64 {
			if class, ok := t.Class(row); ok {
				return float64(class)
			}
			if value, ok := t.Target(row); ok {
				return value
			}
			return math.Inf(-1)
		},
	}
	for j := range slices.Backward(t.columns) {
		if t.rewritten(j) || t.sheet.Columns[j].Declared == sheet.Index {
			view.Index = t.identityColumn(&t.columns[j], false)
		}
	}
	return view
}

// blanked is the words that pandas reads as missing and writes back blank, beside
// those that are missing here too. Journals keep hashes that rest on the list.
var blanked = sync.OnceValue(func() (cells []cell.Cell) {
	for _, word := range []string{"None", "null", "#NA", "#N/A N/A", "-NaN", "-nan", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN"} {
		cells = append(cells, cell.Read([]byte(word), '.'))
	}
	return cells
})

// identityColumn returns a column's cells without what saving a file again may
// change. The whole numbers of an index that is written anew count as missing.
func (t *Table) identityColumn(c *column, rewritten bool) *identity.Column {
	if c == nil {
		return nil
	}
	cells, missing := t.sheet.Cells(c.index), blanked()
	at := func(row int) float64 {
		switch v := cells.At(t.rows.at(row)); {
		case v.Kind() == cell.Number && !(rewritten && whole(v.Float())):
			return v.Float() + 0 // which drops the sign of −0
		case v.Kind() == cell.Date:
			return v.Canonical(c.order == cell.DayFirst).Float()
		case v.Kind() == cell.Word && !slices.Contains(missing, v):
			return v.Float()
		}
		return cell.Cell(identity.Missing).Float()
	}
	return &identity.Column{
		Name: cell.FoldName(c.name), At: at,
		Read: func(dst []float64, first int) {
			for i := range dst {
				if v := cells.At(t.rows.at(first + i)); v.Kind() == cell.Number && !rewritten {
					dst[i] = v.Float() + 0
				} else {
					dst[i] = at(first + i)
				}
			}
		},
		NamesRows: sync.OnceValue(func() bool {
			return c == t.id || t.sheet.Count(c.index, cell.Missing) < t.sheet.Rows && t.identifies(c) != ""
		}),
	}
}
