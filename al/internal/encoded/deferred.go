package encoded

import (
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/vec"
)

// Source is [Rows] or a [*Deferred]. Whoever needs only some rows should take them from a
// source, since [Of] works out them all.
type Source interface {
	mat.Matrix
	RawRowView(row int) []float64
	Take(rows []int) Rows
	Range(lo, hi int) Rows
	Vectors() []Span
	// Moments returns each column's mean and standard deviation.
	Moments() (mean, sd []float64)
}

// SourceOf is like [Of], but leaves deferred rows as they are.
func SourceOf(x mat.Matrix) Source {
	if d, ok := x.(*Deferred); ok {
		return d
	}
	return Of(x)
}

// Locate returns rows that include the given ones of x, and where those are. Nil stands for all.
func Locate(x mat.Matrix, rows []int) (Rows, []int) {
	if d, ok := x.(*Deferred); ok && rows != nil {
		return d.Take(rows), nil
	}
	return Of(x), rows
}

// Deferred is [Rows] whose topics are worked out when they are asked for. A round of
// the default method reads a few thousand rows, however many there are.
type Deferred struct {
	parts   Rows    // has no matrix
	others  vec.Mat // the columns that are not topics
	width   int
	all     func() *mat.Dense
	encoded []atomic.Pointer[[]float64] // the rows that were taken
}

// Defer returns the rows with the texts and embeddings of parts, and with others for their
// remaining columns. The function all returns their whole matrix, and must remember it.
func Defer(parts Rows, others vec.Mat, all func() *mat.Dense) *Deferred {
	d := &Deferred{parts: parts, others: others, width: others.Cols(), all: all, encoded: make([]atomic.Pointer[[]float64], others.Rows())}
	for _, t := range parts.Texts {
		d.width += t.Hi - t.Lo
	}
	return d
}

// Dims implements mat.Matrix.
func (d *Deferred) Dims() (rows, columns int) { return d.others.Rows(), d.width }

// At implements mat.Matrix.
func (d *Deferred) At(row, column int) float64 { return d.RawRowView(row)[column] }

// T implements mat.Matrix.
func (d *Deferred) T() mat.Matrix { return d.all().T() }

// RawMatrix implements mat.RawMatrixer, through which gonum reads a whole matrix.
func (d *Deferred) RawMatrix() blas64.General { return d.all().RawMatrix() }

// Vectors implements [Source].
func (d *Deferred) Vectors() []Span { return d.parts.Vectors() }

// RawRowView returns one row, which must not be modified.
func (d *Deferred) RawRowView(row int) []float64 {
	if d.encoded[row].Load() == nil {
		d.keep([]int{row})
	}
	return *d.encoded[row].Load()
}

// Take returns a copy of the given rows, and keeps them for the next call.
func (d *Deferred) Take(rows []int) Rows {
	d.keep(slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return d.encoded[row].Load() != nil }))
	return d.parts.gathered(rows, d.width, func(dst []float64, row int) { copy(dst, d.RawRowView(row)) })
}

func (d *Deferred) keep(rows []int) {
	x := d.encode(rows)
	for i, row := range rows {
		d.encoded[row].Store(new(x.RawRowView(i)))
	}
}

// Range returns a copy of the rows [lo, hi). It does not keep them, as a pass over all would then fill the memory.
func (d *Deferred) Range(lo, hi int) Rows {
	rows := index.UpTo(hi - lo)
	for i := range rows {
		rows[i] += lo
	}
	return d.encode(rows)
}

func (d *Deferred) encode(rows []int) Rows {
	x := d.parts.gathered(rows, d.width, func(dst []float64, row int) { d.spread(dst, d.others.Row(row)) })
	x.Encode()
	return x
}

// spread copies values for the other columns to their places in a whole row.
func (d *Deferred) spread(dst, values []float64) {
	at := 0
	for _, t := range d.parts.Texts {
		values, at = values[copy(dst[at:t.Lo], values):], t.Hi
	}
	copy(dst[at:], values)
}

// Moments implements [Source]. Those of the topics come from a sample.
func (d *Deferred) Moments() (mean, sd []float64) {
	const sampled = 1024
	mean, sd = d.Take(index.Sample(d.others.Rows(), sampled)).Moments()
	if d.others.Cols() > 0 {
		otherMean, otherSD := vec.Moments(d.others)
		d.spread(mean, otherMean)
		d.spread(sd, otherSD)
	}
	return mean, sd
}

// TextsOf returns the text columns of x, and works out no topics.
func TextsOf(x mat.Matrix) []Text {
	if d, ok := x.(*Deferred); ok {
		return d.parts.Texts
	}
	return Of(x).Texts
}

// WithoutTopics returns the columns of x that are not topics, and their places in x.
func WithoutTopics(x mat.Matrix) (others vec.Mat, columns []int) {
	_, width := x.Dims()
	columns = index.UpTo(width)
	for _, t := range TextsOf(x) {
		columns = slices.DeleteFunc(columns, func(j int) bool { return t.Lo <= j && j < t.Hi })
	}
	if d, ok := x.(*Deferred); ok {
		return d.others, columns
	}
	if others = vec.Of(Of(x).Dense); len(columns) < width {
		others = vec.Take(others, columns)
	}
	return others, columns
}
