package data

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/huge"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/outlier"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/vec"
)

// blockRows returns how many rows of the given width stay in a core's cache together.
func blockRows(width int) int { return 8 + 1<<11/width }

// checkWidth refuses a table whose matrix would be past the limits.
func (t *Table) checkWidth() error {
	width := 0
	if like := t.recipe.like; like != nil {
		width = like.width()
	} else {
		for _, c := range t.features {
			in := t.newInput(c, selection{nil, t.sheet.Rows})
			width += in.width()
		}
	}
	if t.isPlain() && width == len(t.features) {
		return nil
	}
	if err := sheet.ForMatrix.Check(t.Len(), width, t.sheet.FileSize); err != nil {
		return fmt.Errorf("with a column for each category, %w", err)
	}
	return nil
}

// isPlain reports whether the features' numbers are a part of the sheet's own values.
func (t *Table) isPlain() bool { return t.rows.chosen == nil && t.plainRun(0) == len(t.features) }

// plainValues returns that part.
func (t *Table) plainValues() *mat.Dense {
	s, width := t.sheet, len(t.features)
	var x mat.Dense
	x.SetRawMatrix(blas64.General{Rows: s.Rows, Cols: width, Stride: s.Stride, Data: s.Values[s.Position(t.features[0].index):][:(s.Rows-1)*s.Stride+width]})
	return &x
}

// Unencoded returns the numbers and dates as they were read, outliers included,
// with a column for each of [Table.Columns]. A missing value is NaN, and so are a
// category and free text. The matrix may be shared, and must not be modified.
func (t *Table) Unencoded() *mat.Dense {
	if t.isPlain() {
		return t.plainValues()
	}
	width := len(t.features)
	values := slices.Repeat([]float64{math.NaN()}, t.Len()*width)
	parallel.Chunks(t.Len(), blockRows(width), func(lo, hi int) {
		for k, c := range t.features {
			if c.kind.isMeasured() {
				c.values(values[lo*width+k:], width, t.rows, lo, hi)
			}
		}
	})
	return mat.NewDense(t.Len(), width, values)
}

// needsNoEncoding reports whether the encoder would leave the plain values as they are.
func (t *Table) needsNoEncoding() bool {
	x := vec.Of(t.plainValues())
	low, high := t.extremes(x)
	if t.recipe.like == nil && !slices.Contains(outlier.Suspects(x, low, high), true) {
		return true // without the cost of learning the encoder
	}
	for k, in := range t.Encoder().Inputs {
		if in.Indicator || !in.Fence.Keeps(low[k], high[k]) {
			return false
		}
	}
	return true
}

// extremes returns those of the plain values x, from the sheet if it has them.
func (t *Table) extremes(x vec.Mat) (low, high []float64) {
	for _, c := range t.features {
		kept := t.sheet.Columns[c.index].Extremes
		if len(kept) != 2 {
			return outlier.Extremes(x)
		}
		low, high = append(low, kept[0]), append(high, kept[1])
	}
	return low, high
}

// encode builds the matrix.
func (t *Table) encode() *mat.Dense {
	if t.isPlain() && t.needsNoEncoding() {
		return t.plainValues()
	}
	clean := t.cleanFeatures()
	if slices.Contains(clean, true) { // learning their means would take a pass over them
		return t.encodeWith(t.fitEncoderWithout(clean), clean, true).Dense()
	}
	return t.encodeWith(t.Encoder(), clean, true).Dense()
}

// cleanFeatures marks the features that the table's own encoder would leave as they are, as far as that is quick to tell.
func (t *Table) cleanFeatures() []bool {
	clean := make([]bool, len(t.features))
	if t.recipe.like != nil || t.recipe.learnFrom != nil {
		return clean
	}
	parallel.Chunks(len(clean), 16, func(lo, hi int) {
		for k := lo; k < hi; k++ {
			c := t.features[k]
			ends := t.sheet.Columns[c.index].Extremes
			clean[k] = t.holdsNumbers(c) && ends != nil && outlier.Clean(t.sheet.Rows, func(row int) float64 { return c.cells.At(row).Float() }, ends[0], ends[1])
		}
	})
	return clean
}

// encodeWith builds the matrix that an encoder gives, with or without the topics of its text. It
// copies the features that are clean.
func (t *Table) encodeWith(e *Encoder, clean []bool, topics bool) vec.Mat {
	s, width := t.sheet, e.width()
	if !topics {
		width -= len(t.textFeatures()) * e.Vocabulary.Width()
	}
	data := huge.Floats(t.Len() * width)
	var steps []func(lo, hi int)
	for n, k := 0, 0; n < len(t.features); {
		c, in, at, length := t.features[n], &e.Inputs[n], k, t.plainRun(n)
		if marked := slices.IndexFunc(e.Inputs[n:n+length], func(in input) bool { return in.Indicator }); marked >= 0 {
			length = marked
		}
		switch {
		case length > 0:
			inputs, position, copied := e.Inputs[n:], s.Position(c.index), !slices.Contains(clean[n:n+length], false)
			steps = append(steps, func(lo, hi int) {
				for i := lo; i < hi; i++ {
					out, numbers := data[i*width+at:][:length], s.Values[t.rows.at(i)*s.Stride+position:][:length]
					if copied {
						copy(out, numbers)
						continue
					}
					for j, v := range numbers {
						if f := &inputs[j].Fence; v < f.Low || v > f.High {
							v, _ = inputs[j].number(v)
						}
						out[j] = v
					}
				}
			})
		case c.kind == freeText && !topics:
			k -= in.Topics
		case c.kind == freeText:
			e.Vocabulary.Topics(vec.Wrap(data, t.Len(), width).Slice(0, t.Len(), at, at+in.Topics), c.documentsOf(t.rows))
		case c.kind == category:
			codebook := c.codebook(in)
			steps = append(steps, func(lo, hi int) { in.indicate(data[lo*width+at:], width, codebook, c.cells, t.rows, lo, hi) })
		default:
			steps = append(steps, func(lo, hi int) {
				c.values(data[lo*width+at:], width, t.rows, lo, hi)
				in.tidy(data[lo*width+at:hi*width], width)
			})
		}
		n, k = n+max(length, 1), k+max(length, in.width())
	}
	parallel.Chunks(t.Len(), blockRows(e.width()), func(lo, hi int) {
		for _, step := range steps {
			step(lo, hi)
		}
	})
	return vec.Wrap(data, t.Len(), width)
}

// plainRun returns how many feature columns, from the given one on, are adjacent
// in the sheet and hold only numbers, so that they can be read together.
func (t *Table) plainRun(from int) (length int) {
	for n, c := range t.features[from:] {
		if c.index != t.features[from].index+n || !t.holdsNumbers(c) {
			return n
		}
	}
	return len(t.features) - from
}

// holdsNumbers reports whether a column is one of the sheet's values, with a number in each row.
func (t *Table) holdsNumbers(c *column) bool {
	return c.kind == number && t.sheet.InValues(c.index) && len(c.markers) == 0 && t.sheet.Count(c.index, cell.Number) == t.sheet.Rows
}

// codebook maps a column's cells to their places among an input's categories.
func (c *column) codebook(in *input) cell.Codebook {
	code := map[cell.Cell]int{}
	for _, l := range c.levels {
		if k := slices.Index(in.Categories, l.name); k != unknown {
			for _, s := range l.spellings {
				code[s.Code] = k
			}
		}
	}
	return cell.NewCodebook(code)
}

// indicate writes a category's features for rows lo to hi, at every stride-th place of out, which holds zeros.
func (in *input) indicate(out []float64, stride int, codebook cell.Codebook, cells sheet.Cells, rows selection, lo, hi int) {
	for i, at := lo, 0; i < hi; i, at = i+1, at+stride {
		switch k := codebook.Code(cells.At(rows.at(i))); {
		case in.Binary && k != unknown:
			out[at] = float64(k)
		case in.Binary:
			out[at] = in.Fill
		case k != unknown:
			out[at+k] = 1
		}
	}
}

// number returns the feature for a value, which is NaN if there is none, and whether it counts as missing.
func (in *input) number(v float64) (feature float64, missing bool) {
	if v = in.Fence.Apply(v); math.IsNaN(v) {
		return in.Fill, true
	}
	return v, false
}

// tidy turns the value at every stride-th place of out into its features. The place after it holds 0.
func (in *input) tidy(out []float64, stride int) {
	for at := 0; at < len(out); at += stride {
		if v := out[at]; !(v >= in.Fence.Low && v <= in.Fence.High) {
			var missing bool
			if out[at], missing = in.number(v); missing && in.Indicator {
				out[at+1] = 1
			}
		}
	}
}

// values writes the numbers of rows lo to hi, or else NaN, at every stride-th place of out.
func (c *column) values(out []float64, stride int, rows selection, lo, hi int) {
	cells, plain := c.cells, c.kind == number && len(c.markers) == 0
	for i, at := lo, 0; i < hi; i, at = i+1, at+stride {
		v := cells.At(rows.at(i))
		x := v.Float()
		if !plain {
			x = c.value(v)
		}
		out[at] = x
	}
}

// value returns a cell as a number, which is NaN for a missing value or a word.
func (c *column) value(v cell.Cell) float64 {
	switch {
	case slices.Contains(c.markers, v):
		return math.NaN()
	case c.kind != date:
		return v.Float()
	case v.Kind() == cell.Date:
		return v.Days(c.order == cell.DayFirst)
	}
	return math.NaN()
}
