package identity

import (
	"math"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al/internal/splitmix"
)

// Journals keep sketches for ever, so nothing in this file may change their values.

// grid cuts the numbers into bins: 2^bits of them for each doubling of |v| + floor,
// but none wider than 1, so that whole numbers stay apart.
type grid struct {
	bits  uint
	floor float64
}

// The grids outlast rounding to about seven digits, to four decimals and to two.
var grids = [...]grid{{16, 0x1p-60}, {9, 1}, {4, 1}}

const (
	coarsest = len(grids) - 1
	// binOffset keeps round numbers away from the edges of the bins.
	binOffset = 0.37
)

// position returns a number's place on the grid, where bins have width 1.
func (g grid) position(v float64) float64 {
	size := math.Abs(v)
	within := min(size, float64(uint64(1)<<g.bits))
	steps := float64(int64(math.Float64bits(within+g.floor)-math.Float64bits(g.floor))) * math.Float64frombits(uint64(1023-52+g.bits)<<52)
	return math.Copysign(steps+(size-within), v) + binOffset
}

// bin returns the bits of a number's bin, or those of any other cell.
func (g grid) bin(v float64) uint64 {
	if !math.IsNaN(v) {
		v = math.Floor(g.position(v))
	}
	return math.Float64bits(v)
}

// term returns the 48-bit hash of a bin or a word in a column, counted from 1.
func term(column int, value float64) uint64 {
	return splitmix.Step(math.Float64bits(value)^uint64(column)*0xD1342543DE82EF95) >> 16
}

// termOf returns a cell's term, which is 0 for a missing value.
func (g grid) termOf(column int, v float64) uint64 {
	if math.Float64bits(v) == Missing {
		return 0
	}
	return term(column, math.Float64frombits(g.bin(v)))
}

// sketch is Σ tⱼ and Σ j·tⱼ over a row's terms, modulo 2⁶⁴. As with the syndromes of
// an error-correcting code, two sketches show whether their rows differ in just one
// column, and in which.
type sketch struct{ sum, weighted uint64 }

func (s sketch) plus(column int, term uint64) sketch {
	return sketch{s.sum + term, s.weighted + uint64(column)*term}
}

func (g grid) sketch(cells []float64) (s sketch) {
	for j, v := range cells {
		s = s.plus(j+1, g.termOf(j+1, v))
	}
	return s
}

// without returns a hash of all the row's cells but one. Column 0 leaves out none.
func (s sketch) without(column int) uint64 {
	if column == 0 {
		return s.sum
	}
	return s.weighted - uint64(column)*s.sum
}

// differs returns the one column of so many in which two rows differ, 0 if they
// differ in none, and false if in several.
func (s sketch) differs(other sketch, columns int) (column int, ok bool) {
	sum, weighted := int64(s.sum-other.sum), int64(s.weighted-other.weighted)
	if sum == 0 {
		return 0, weighted == 0
	}
	j := weighted / sum
	return int(j), j*sum == weighted && j >= 1 && j <= int64(columns)
}

// crowdedBit returns a column's bit in Fingerprint.Crowded, or all of them for column 0.
func crowdedBit(column int) uint64 {
	if column == 0 {
		return math.MaxUint64
	}
	return 1 << ((column - 1) % 63)
}

const (
	// Rounding may have moved a number over an edge that is within edgeReach of it.
	edgeReach = 0.25
	// The nearest such cells are tried on both sides: so many, or fewer beside a corrected cell.
	edgeCells, edgeCellsIfCorrected = 5, 2
)

// variants appends the row's sketch and those that it may have had before rounding.
// The first 2ᵏ of them move only the k cells that are nearest to an edge.
func (g grid) variants(dst []sketch, cells []float64) []sketch {
	type edge struct {
		distance, side float64
		column         int
	}
	var (
		own     sketch
		nearest [edgeCells + 1]edge
		found   int
	)
	for j, v := range cells {
		if own = own.plus(j+1, g.termOf(j+1, v)); math.IsNaN(v) {
			continue
		}
		p := g.position(v)
		offset := p - math.Floor(p) - 0.5
		if e := (edge{0.5 - math.Abs(offset), math.Copysign(1, offset), j + 1}); e.distance < edgeReach && v != math.Trunc(v) {
			at := found
			for ; at > 0 && nearest[at-1].distance > e.distance; at-- {
				nearest[at] = nearest[at-1]
			}
			nearest[at], found = e, min(found+1, edgeCells)
		}
	}
	dst = append(dst, own)
	for _, e := range nearest[:found] {
		bin := math.Floor(g.position(cells[e.column-1]))
		change := term(e.column, bin+e.side) - term(e.column, bin)
		for _, s := range dst {
			dst = append(dst, s.plus(e.column, change))
		}
	}
	return dst
}

// exact returns a hash of a row's cells as they are.
func exact(cells []float64) (hash uint64) {
	for j, v := range cells {
		hash += term(j+1, v)
	}
	return hash % (1 << 35)
}

// digits returns the number of significant digits in a row's numbers, which rounding lowers.
func digits(cells []float64) (n uint64) {
	for _, v := range cells {
		if !math.IsNaN(v) {
			mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', -1, 64), "e")
			n += uint64(max(1, len(mantissa)-1))
		}
	}
	return n
}

// rounded reports whether a row that had so many digits has lost more than chance
// would: over half a digit for each number with a fraction.
func rounded(cells []float64, had uint64) bool {
	twice := 2 * digits(cells)
	for _, v := range cells {
		if v > math.Floor(v) {
			twice++
		}
	}
	return twice < 2*had
}
