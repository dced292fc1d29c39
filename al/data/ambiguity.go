package data

import (
	"github.com/querist-al/querist/al/data/internal/cell"
)

// settleAmbiguities refuses numbers and dates that can be read in two ways. It
// does so in columns that are left out too, since keys must not rest on a guess.
func (t *Table) settleAmbiguities() error {
	s := t.sheet
	var day, month bool // what the dates of the whole table show
	for _, c := range s.Columns {
		day, month = day || c.Orders[cell.DayFirst] > 0, month || c.Orders[cell.MonthFirst] > 0
	}
	for j, c := range s.Columns {
		matters, usual := t.columns[j].kind != label, cell.NoOrder
		if like := t.recipe.like; like != nil && (c.Unclear != nil || s.Count(j, cell.Date) > 0) {
			in := like.input(c.Name)
			if matters = in != nil && in.Kind != freeText; matters {
				usual = in.Order
			}
		}
		if err := t.checkMark(j); matters && err != nil {
			return err
		}
		day, month := day, month
		if c.Orders[cell.DayFirst]+c.Orders[cell.MonthFirst] > 0 {
			day, month = c.Orders[cell.DayFirst] > 0, c.Orders[cell.MonthFirst] > 0
		}
		switch given := t.recipe.dayFirst; {
		case given != nil:
			day, month = *given, !*given
		case !day && !month:
			day, month = usual == cell.DayFirst, usual == cell.MonthFirst
		}
		switch {
		case day && !month:
			t.columns[j].order = cell.DayFirst
		case month && !day:
			t.columns[j].order = cell.MonthFirst
		case matters && c.Orders[cell.EitherOrder] > 0 && s.Count(j, cell.Date) > s.Count(j, cell.Word):
			row := t.firstRow(j, func(c cell.Cell) bool { return c.Kind() == cell.Date && c.Order() == cell.EitherOrder })
			return s.Errorf(row, j, "the other dates do not settle whether %s has the day or the month first; add data.DayFirst(true) or data.DayFirst(false)", s.Cell(row, j))
		}
	}
	return nil
}

// checkMark returns an error if column j has numbers whose decimal mark nothing settles.
func (t *Table) checkMark(j int) error {
	s := t.sheet
	if unclear := s.Columns[j].Unclear; unclear != nil && s.Count(j, cell.Number) > s.Count(j, cell.Word) {
		return s.Errorf(unclear.First, j, "nothing shows whether the mark in %s is a decimal mark or separates thousands; add data.Decimal('.') or data.Decimal(',')", unclear.Text)
	}
	return nil
}
