package xlsx

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// mostEmpty is the most empty columns in a row that are kept. A stray cell far
// to the right must not make every row thousands of cells wide.
const mostEmpty = 100

// grid is the cells of a worksheet that hold anything.
type grid struct {
	cells   []entry
	fields  []byte  // their texts, end to end
	lines   []int   // the number of cells in each row of the worksheet
	columns []int   // of the worksheet, that the text has
	starts  []int64 // of each line in the text
}

type entry struct{ column, size int32 }

func readGrid(book *workbook, name string, fileSize int64) (*grid, marks, error) {
	g := new(grid)
	var used []bool
	rows, room := 0, sheet.ForCells.Bytes(fileSize)/2 // each text is held twice
	m, err := book.eachCell(name, func(line, j int, text []byte) error {
		if len(text) == len(isoDate) {
			text = bytes.TrimSuffix(text, []byte(" 00:00:00"))
		}
		if int64(len(g.fields)+len(text)) > room {
			return fmt.Errorf("the worksheet's text is %w", sheet.ForCells.Exceeded(fileSize))
		}
		if line >= len(g.lines) {
			g.lines, rows = append(g.lines, make([]int, line+1-len(g.lines))...), rows+1
		}
		if j >= len(used) {
			used = append(used, make([]bool, j+1-len(used))...)
		}
		start := len(g.fields)
		g.fields = sheet.AppendField(g.fields, text)
		g.cells, used[j] = append(g.cells, entry{int32(j), int32(len(g.fields) - start)}), true
		g.lines[line]++
		return nil
	})
	if err != nil {
		return nil, m, err
	}
	empty := 0
	for j, filled := range used {
		if empty++; filled {
			empty = 0
		}
		if empty == mostEmpty+1 {
			g.columns = g.columns[:len(g.columns)-mostEmpty+1]
		} else if empty <= mostEmpty {
			g.columns = append(g.columns, j)
		}
	}
	return g, m, sheet.ForCells.Check(rows, len(g.columns), fileSize)
}

// write moves the cells to a line of comma-separated text for each row of the worksheet.
func (g *grid) write(dst io.Writer) error {
	out, size := bufio.NewWriterSize(dst, 1<<18), int64(0)
	for _, count := range g.lines {
		record, line := out.AvailableBuffer(), g.cells[:count]
		if g.cells = g.cells[count:]; count > 0 {
			for _, column := range g.columns {
				if len(line) > 0 && int(line[0].column) == column {
					record, g.fields, line = append(record, g.fields[:line[0].size]...), g.fields[line[0].size:], line[1:]
				}
				record = append(record, ',')
			}
			record = record[:len(record)-1]
		}
		n, _ := out.Write(append(record, '\n')) // Flush returns the first error
		g.starts, size = append(g.starts, size), size+int64(n)
	}
	return out.Flush()
}

// rowsOf returns the rows of s, from first to before end, that lie in an area.
func (g *grid) rowsOf(s *sheet.Sheet, a area) (first, end int) {
	row := func(line int) int {
		if line >= len(g.starts) {
			return s.Rows
		}
		i, _ := slices.BinarySearch(s.Starts[:s.Rows], g.starts[line])
		return i
	}
	return row(a.top), row(a.bottom + 1)
}

// rowAt returns the row of s that a line became, if it became one.
func (g *grid) rowAt(s *sheet.Sheet, line int) (row int, found bool) {
	first, end := g.rowsOf(s, area{top: line, bottom: line})
	return first, first < end
}

// fill gives each cell of a merged range in the table the value of its first.
// A range that begins above the table is a title or a header, and one as wide
// as the table is a heading within it.
func (g *grid) fill(s *sheet.Sheet, merged []area) *sheet.Sheet {
	from := map[int][]sheet.Place{}
	for _, a := range merged {
		left, inTable := slices.BinarySearch(g.columns, a.left)
		right, _ := slices.BinarySearch(g.columns, a.right+1)
		right = min(right, len(s.Columns))
		if _, isRow := g.rowAt(s, a.top); !inTable || !isRow || left == 0 && right == len(s.Columns) && right > 1 {
			continue
		}
		first, end := g.rowsOf(s, a)
		for j := left; j < right; j++ {
			for i := len(from[j]); i < s.Rows; i++ {
				from[j] = append(from[j], sheet.Place{Row: int32(i), Column: int32(j)})
			}
			for i := first; i < end; i++ {
				from[j][i] = sheet.Place{Row: int32(first), Column: int32(left)}
			}
		}
	}
	return s.Copying(from)
}

// name calls the columns that have no name by their places in the worksheet.
func (g *grid) name(s *sheet.Sheet) {
	headless := s.Headless()
	for j := range s.Columns {
		if c := &s.Columns[j]; c.Name == sheet.DefaultName(j) && (c.Unnamed || headless) {
			c.Name = sheet.DefaultName(g.columns[j])
		}
	}
}
