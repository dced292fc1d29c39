package data

import (
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

// clock says whether a column holds times of day or durations, which become
// hours, and what a time of two parts is. Model files store the values.
type clock int

const (
	noClock clock = iota
	hoursFirst
	minutesFirst
)

// notTime is the cell for a number among times, where its unit is unknown.
var notTime = cell.Read([]byte("no time"), '.')

// findClock makes a column one of times if it has at least so many, and they are
// most of its values. Times of two parts start with hours, unless some are past 24
// beside others of three parts, as 59:30 is beside 1:02:03.
func (t *Table) findClock(c *column, least int) bool {
	s, j := t.sheet, c.index
	isTime := func(text string) bool { _, ok := cell.ParseClock(cell.Trim([]byte(text))); return ok }
	if s.Count(j, cell.Word) < least || 2*s.Count(j, cell.Word) <= s.Rows-s.Count(j, cell.Missing) {
		return false
	}
	const mostTried = 20 // words, in a column with too many for levels
	likely := slices.ContainsFunc(s.Columns[j].Levels, func(l sheet.Level) bool { return isTime(l.Text) })
	for i, tried := 0, 0; s.Columns[j].Many && i < s.Rows && tried < mostTried && !likely; i++ {
		if c.cells.At(i).Kind() == cell.Word {
			likely, tried = isTime(s.Cell(i, j)), tried+1
		}
	}
	if !likely {
		return false
	}
	times := *c
	times.clock = hoursFirst
	found, minutes := t.readClock(&times)
	if minutes {
		times.clock, times.cells = minutesFirst, c.cells
		t.readClock(&times)
	}
	if found < least {
		return false
	}
	*c = times
	c.kind = number
	return true
}

// readClock turns a column's times into hours. It returns how many there are, and
// whether those of two parts seem to start with minutes.
func (t *Table) readClock(c *column) (found int, minutes bool) {
	var long, late bool
	own, markers := c.cells, c.markers
	c.markers, c.cells = nil, t.sheet.Reread(c.index, func(row int, text []byte) cell.Cell {
		time, ok := cell.ParseClock(text)
		switch v := own.At(row); {
		case v == cell.Blank || slices.Contains(markers, v):
			return cell.Blank
		case !ok:
			return notTime
		}
		found, long, late = found+1, long || !time.Short, late || time.Short && time.Value > 24
		if time.Short && c.clock == minutesFirst {
			time.Value /= 60
		}
		return cell.Of(time.Value)
	})
	return found, long && late
}
