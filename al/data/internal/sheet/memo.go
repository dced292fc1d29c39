package sheet

import (
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/huge"
	"github.com/querist-al/querist/al/internal/parallel"
)

// Memo spares [Reparse] the work on some columns of a text that it has read
// before. It holds none of that text, and nothing of the other columns.
type Memo struct {
	Columns []*Summary // nil for one that is to be read from the text
	Voters  int        // how many rows it takes to settle the decimal marks
	Head    *Head      // nil if it takes the whole text

	Starts  []int64  `json:"-"` // of the rows, a footer's included
	RowSums []uint32 `json:"-"` // see Head
	Lines   []int64  `json:"-"` // where the rows begin in Source, if a Head needs that
	Source  Source   `json:"-"` // which a reader that has only the head supplies
	// Row-major matrices of the columns without words, and of those with some.
	// There a word is the [cell.Code] of its place among the column's levels.
	Numbers, Coded []float64 `json:"-"`
}

// Cache keeps the columns of s that are used in the cache, if its file is one for that.
func (s *Sheet) Cache(used func(j int) bool) {
	if s.OnCache != nil {
		s.OnCache(used)
	}
}

// Memo returns the memo, less its matrices, of those of the chosen columns whose
// words are few enough to have levels.
func (s *Sheet) Memo(chosen func(j int) bool) *Memo {
	m := &Memo{Columns: make([]*Summary, len(s.Columns)), Voters: s.voters, Starts: s.Starts[:s.Rows+s.footer+1]}
	for j := range s.Columns {
		if c := &s.Columns[j]; chosen(j) && !c.Many {
			m.Columns[j] = &c.Summary
		}
	}
	return m
}

// Split returns the columns of Numbers, those of Coded, and the others.
func (m *Memo) Split() (numbers, coded, others []int) {
	for j, c := range m.Columns {
		switch {
		case c == nil:
			others = append(others, j)
		case len(c.Levels) > 0:
			coded = append(coded, j)
		default:
			numbers = append(numbers, j)
		}
	}
	return numbers, coded, others
}

// recall gives s its cells from a memo, and reads from the text what that lacks.
func (s *Sheet) recall(m *Memo, marks []byte, done func([]byte)) error {
	numbers, coded, others := m.Split()
	s.Values, s.Stride, s.apart = m.Numbers, len(numbers), len(coded)+len(others)
	for j, c := range m.Columns {
		if c != nil {
			s.Columns[j].Summary = *c
		}
	}
	for k, j := range numbers {
		s.Columns[j].shift = j - k
	}
	s.setViews(coded, s.decode(coded, m.Coded, marks))
	if others == nil {
		return nil
	}
	from := s
	if m.Source.Text != nil {
		from = s.linesIn(m)
	}
	values, err := from.scan(others, marks, done)
	s.setViews(others, values)
	return err
}

func (s *Sheet) setViews(columns []int, values []float64) {
	for k, j := range columns {
		s.Columns[j].view = Cells{values[k:], len(columns)}
	}
}

// decode reads each level of some columns from its first row, and returns the cells that codes stand for.
func (s *Sheet) decode(columns []int, codes []float64, marks []byte) []float64 {
	for _, j := range columns {
		for k := range s.Columns[j].Levels {
			l := &s.Columns[j].Levels[k]
			text := cell.Trim(s.Dialect.Content(s.row(l.First), j))
			l.Cell, l.Text = cell.Read(text, marks[j]), string(text)
		}
	}
	values, width := huge.Unset(len(codes)), len(columns)
	parallel.Chunks(s.Rows, 1+1<<14/(1+width), func(lo, hi int) {
		for k, j := range columns {
			levels := s.Columns[j].Levels
			for at := lo*width + k; at < hi*width; at += width {
				v := cell.Of(codes[at])
				if v.Kind() == cell.Word {
					v = levels[v.Place()].Cell
				}
				values[at] = v.Float()
			}
		}
	})
	return values
}

// Matrix returns a function that reads the matrix that a [Memo] has for some columns,
// from its cell number first on. It returns as many cells as buffer has, there or elsewhere.
func (s *Sheet) Matrix(columns []int) func(buffer []float64, first int) []float64 {
	cells, runs := make([]Cells, len(columns)), make([]int, len(columns)) // of columns that are adjacent in memory
	codebooks := map[int]cell.Codebook{}
	for k, j := range slices.Backward(columns) {
		cells[k], runs[k] = s.Cells(j), 1
		if c := cells[k]; k+1 < len(columns) && len(c.values) > 1 && &c.values[1] == &cells[k+1].values[0] {
			runs[k] += runs[k+1]
		}
		if levels := s.Columns[j].Levels; len(levels) > 0 {
			places := map[cell.Cell]int{}
			for place, l := range levels {
				places[l.Cell] = place
			}
			codebooks[k] = cell.NewCodebook(places)
		}
	}
	width := len(columns)
	return func(buffer []float64, first int) []float64 {
		if runs[0] == width && width == cells[0].stride && len(codebooks) == 0 {
			return cells[0].values[first:][:len(buffer)]
		}
		for dst, row, k := buffer, first/width, first%width; len(dst) > 0; {
			n := copy(dst, cells[k].values[row*cells[k].stride:][:runs[k]])
			if dst, k = dst[n:], k+n; k == width {
				row, k = row+1, 0
			}
		}
		for k, codebook := range codebooks {
			for at := (k + width - first%width) % width; at < len(buffer); at += width {
				if v := cell.Of(buffer[at]); v.Kind() == cell.Word {
					buffer[at] = cell.Code(codebook.Code(v)).Float()
				}
			}
		}
		return buffer
	}
}
