package sheet

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/internal/splitmix"
)

// Reread returns the cells that read makes of the trimmed texts of column j, in order.
func (s *Sheet) Reread(j int, read func(row int, text []byte) cell.Cell) Cells {
	values := make([]float64, s.Rows)
	s.EachText(j, func(row int, text []byte) { values[row] = read(row, cell.Trim(text)).Float() })
	return Cells{values, 1}
}

// Spelling is one distinct text in a column. Several may have one Cell, as 071 and 71 do.
type Spelling struct {
	Level
	Code cell.Cell // what its rows hold in the cells that [Sheet.Spellings] returns
}

// unknownDigest is no sum of digests, so that spellings come from the text.
const unknownDigest = 1

// digest hashes the length n of a cell and up to eight of its bytes. Text has at least eight.
func digest(text []byte, n int) uint64 {
	head := binary.LittleEndian.Uint64(text) << (8 * uint(8-min(n, 8)) & 63)
	const dense = 0xC2B2AE3D27D4EB4F // a prime of xxHash, with bits set throughout
	high, low := bits.Mul64(head^splitmix.Golden, uint64(n)^dense)
	return high ^ low
}

func digestOf(text []byte) uint64 {
	var head [8]byte
	copy(head[:], text)
	return digest(head[:], len(text))
}

// Spellings returns the distinct texts in column j, and cells that tell them
// apart. Markers of a missing value, such as NA, are blank there, but for those
// that isValue accepts; it may be nil. If there are more texts than [MaxLevels],
// complete is false and the rest means nothing.
func (s *Sheet) Spellings(j int, isValue func(marker string) bool) (found []Spelling, cells Cells, complete bool) {
	c, own := s.Columns[j], s.Cells(j)
	if c.Many {
		return nil, own, false
	}
	words := map[cell.Cell]bool{}
	for _, l := range c.Levels {
		found, words[l.Cell] = append(found, Spelling{l, l.Cell}), true
	}
	if s.Count(j, cell.Number)+s.Count(j, cell.Date) > 0 {
		for _, l := range s.distinct(j) {
			if kind := l.Cell.Kind(); kind == cell.Number || kind == cell.Date {
				l.Text = string(cell.Trim([]byte(s.Cell(l.First, j))))
				found = append(found, Spelling{l, l.Cell})
			}
		}
	}
	if len(found) > MaxLevels {
		return nil, own, false
	}
	var sum uint64 // if each number were always written as it first is
	for _, l := range found[len(c.Levels):] {
		sum += uint64(l.Count) * digestOf([]byte(l.Text))
	}
	if len(words) < len(c.Levels) || c.Digest != 0 && c.Digest != sum && len(found) > len(c.Levels) || c.Markers && isValue != nil {
		found, cells = s.Respell(j, MaxLevels+1, func(v cell.Cell, text string) bool { return v != cell.Blank || isValue != nil && isValue(text) })
		return found, cells, len(found) <= MaxLevels
	}
	return found, own, true
}

// distinct counts the distinct cells of column j, and stops once they are too many.
func (s *Sheet) distinct(j int) (found []Level) {
	var recent [256]int // places in found, from 1, by a hash of the cell: several times quicker than the map
	position, cells := map[cell.Cell]int{}, s.Cells(j)
	for i := 0; i < s.Rows && len(found) <= MaxLevels+1; i++ {
		v := cells.At(i)
		at := &recent[(v^v>>32)*splitmix.Golden>>56]
		if *at == 0 || found[*at-1].Cell != v {
			if position[v] == 0 {
				found = append(found, Level{Cell: v, First: i})
				position[v] = len(found)
			}
			*at = position[v]
		}
		found[*at-1].Count++
	}
	return found
}

// Respell reads the text of column j again, and returns up to most of the
// distinct texts that keep accepts. In the cells, all others are blank.
func (s *Sheet) Respell(j, most int, keep func(v cell.Cell, text string) bool) (found []Spelling, cells Cells) {
	own, position := s.Cells(j), map[string]int{}
	cells = s.Reread(j, func(row int, text []byte) cell.Cell {
		k, known := position[string(text)]
		if !known {
			l := Level{Cell: own.At(row), Text: string(text), First: row}
			if len(text) == 0 || len(found) == most || !keep(l.Cell, l.Text) {
				return cell.Blank
			}
			k, position[l.Text] = len(found), len(found)
			found = append(found, Spelling{l, cell.Code(k)})
		}
		found[k].Count++
		return found[k].Code
	})
	return slices.Clip(found), cells
}
