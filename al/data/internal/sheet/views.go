package sheet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/huge"
)

// Stored returns column j as the file stores it, which is what row keys rest on.
// It differs from [Sheet.Cells] where the file says that a cell means something
// else, as a class's code or a merged cell does.
func (s *Sheet) Stored(j int) (cells Cells, differs bool) {
	if stored := s.Columns[j].stored; stored.values != nil {
		return stored, true
	}
	return s.Cells(j), false
}

// SetStored gives column j its [Sheet.Stored] cells, while s is being built.
func (s *Sheet) SetStored(j int, cells []float64) { s.Columns[j].stored = Cells{cells, 1} }

// view returns column j in a form that another sheet of as many rows can hold.
func (s *Sheet) view(j int) Column {
	c := s.Columns[j]
	c.view, c.stored, c.Unclear = s.Cells(j), Cells{}, nil
	c.text = func(row int) string { return s.Cell(row, j) }
	return c
}

// recount makes the counts and levels of a view fit its cells.
func (c *Column) recount(rows int) {
	seen, words := tally{levels: map[string]*Level{}}, map[cell.Cell]*Level{}
	for i := range rows {
		v := c.view.At(i)
		if seen.count(v, 1); v.Kind() == cell.Word && len(seen.levels) <= MaxLevels {
			if words[v] == nil {
				words[v] = &Level{Cell: v, Text: string(cell.Trim([]byte(c.text(i)))), First: i}
				seen.levels[words[v].Text] = words[v]
			}
			words[v].Count++
		}
	}
	c.Counts, c.Orders, c.Levels = [4]int{}, [4]int{}, nil
	c.sum([]*tally{&seen})
	c.Digest = unknownDigest
}

// Place is the position of a cell.
type Place struct{ Row, Column int32 }

// Copying returns s with each cell of some columns taken from another place,
// which from gives by column and row. What was there stays as [Sheet.Stored].
func (s *Sheet) Copying(from map[int][]Place) *Sheet {
	filled := *s
	filled.Columns = slices.Clone(s.Columns)
	for j, places := range from {
		c := &filled.Columns[j]
		c.stored, c.view = s.Cells(j), Cells{make([]float64, s.Rows), 1}
		for i, p := range places {
			c.view.values[i] = s.Cells(int(p.Column)).At(int(p.Row)).Float()
		}
		c.text = func(row int) string { return s.Cell(int(places[row].Row), int(places[row].Column)) }
		c.recount(s.Rows)
	}
	return &filled
}

// Beside returns s followed by some columns of another sheet, in rising order. Row i
// takes the other's row partners[i], or missing values if that is negative.
func (s *Sheet) Beside(other *Sheet, columns []int, partners []int32) (*Sheet, error) {
	wider := *s
	if wider.FileSize += other.FileSize; s.FileSize == 0 || other.FileSize == 0 {
		wider.FileSize = 0
	}
	if err := CheckSize(s.Rows, len(s.Columns)+len(columns)); err != nil {
		return nil, err
	}
	added := make([]Column, len(columns))
	for k, j := range columns {
		added[k] = other.view(j)
	}
	inPlace := s.Rows == other.Rows
	for i, partner := range partners {
		inPlace = inPlace && int(partner) == i
	}
	if !inPlace {
		if err := ForMatrix.Check(s.Rows, len(columns), wider.FileSize); err != nil {
			return nil, err
		}
		gather(added, partners)
	}
	wider.Columns = slices.Concat(s.Columns, added)
	wider.record = func(row int) []string {
		record := append(s.Record(row), make([]string, len(columns))...)
		if partners[row] >= 0 {
			theirs := other.Record(int(partners[row]))
			for k, j := range columns {
				record[len(s.Columns)+k] = theirs[j]
			}
		}
		return record
	}
	wider.OnCache = func(used func(j int) bool) {
		s.Cache(used)
		other.Cache(func(j int) bool {
			k, found := slices.BinarySearch(columns, j)
			return found && used(len(s.Columns)+k)
		})
	}
	wider.joined = append(slices.Clip(s.joined), other)
	if wider.Decimal = cmp.Or(s.Decimal, other.Decimal); other.Decimal != 0 && other.Decimal != wider.Decimal {
		wider.Decimal = 0
	}
	return &wider, nil
}

// gather makes views hold the given rows of theirs.
func gather(views []Column, rows []int32) {
	width, complete := len(views), !slices.Contains(rows, -1)
	values := huge.Unset(len(rows) * width)
	for i, row := range rows {
		for k := range views {
			if values[i*width+k] = cell.Blank.Float(); row >= 0 {
				values[i*width+k] = views[k].view.At(int(row)).Float()
			}
		}
	}
	for k := range views {
		c, text := &views[k], views[k].text
		c.view = Cells{values[k:], width}
		c.text = func(row int) string {
			if rows[row] < 0 {
				return ""
			}
			return text(int(rows[row]))
		}
		if !complete || c.Counts != [4]int{} {
			c.recount(len(rows))
		}
	}
}

// Constant is a column with the same cell in every row, which a sparse file never mentions.
type Constant struct{ Name, Text string }

// Cell returns the cell of each row.
func (c Constant) Cell() cell.Cell { return cell.Read([]byte(c.Text), '.') }

// Constants returns those of the named columns that the sparse file of s leaves
// out, and the other names. None of the names may be a column of s.
func (s *Sheet) Constants(names []string) (constants []Constant, others []string) {
	texts := make(map[string]string, len(s.Omitted))
	for _, c := range s.Omitted {
		texts[c.Name] = c.Text
	}
	for _, name := range names {
		if text, found := texts[name]; found {
			constants = append(constants, Constant{name, text})
		} else if series := strings.TrimRight(name, "0123456789"); series != name && slices.Contains(s.Series, series) {
			constants = append(constants, Constant{name, "0"})
		} else {
			others = append(others, name)
		}
	}
	return constants, others
}

// Restoring returns s with some of its [Sheet.Constants] as columns, which take no memory.
func (s *Sheet) Restoring(constants []Constant) *Sheet {
	wider, restored := *s, map[Constant]bool{}
	wider.Columns = slices.Clip(s.Columns)
	for _, constant := range constants {
		v := constant.Cell()
		c := Column{Name: constant.Name, view: Cells{[]float64{v.Float()}, 0}, text: func(int) string { return constant.Text }}
		if v.Kind() != cell.Number {
			c.recount(s.Rows)
		}
		wider.Columns, restored[constant] = append(wider.Columns, c), true
	}
	wider.Omitted = slices.DeleteFunc(slices.Clone(s.Omitted), func(c Constant) bool { return restored[c] })
	return &wider
}
