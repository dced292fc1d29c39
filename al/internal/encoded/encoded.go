// Package encoded holds a table's rows as learners get them: a matrix, and what a
// matrix cannot say of its text and its embeddings.
package encoded

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/memo"
	"github.com/querist-al/querist/al/internal/text"
	"github.com/querist-al/querist/al/internal/vec"
)

// Rows is a matrix that knows which of its columns belong together.
type Rows struct {
	*mat.Dense
	Embeddings []Embedding
	Texts      []Text

	memory *memo.Cache // nil unless they are to be predicted many times
	first  int         // the row at which they start among those that share it
}

// Remembering returns r with a memory for [Recall].
func (r Rows) Remembering() Rows {
	r.memory, r.first = new(memo.Cache), 0
	return r
}

// Remembers reports whether r is part of some remembering rows.
func (r Rows) Remembers() bool { return r.memory != nil }

// Rememberer is a model that calls [Recall].
type Rememberer interface{ Remembers() }

// Recall returns what build makes of r. If r is part of some remembering rows, that is kept under the key.
func Recall[K comparable, V any](r Rows, key K, build func() V) V {
	if r.memory == nil {
		return build()
	}
	type place struct {
		key          K
		first, count int
	}
	v, _ := memo.Get(r.memory, place{key, r.first, r.RawMatrix().Rows}, func() (V, error) { return build(), nil })
	return v
}

// Span is the columns [Lo, Hi). Its fields are part of the model file's format.
type Span struct{ Lo, Hi int }

// Of returns those columns of x.
func (s Span) Of(x vec.Mat) vec.Mat { return x.Slice(0, x.Rows(), s.Lo, s.Hi) }

// Embedding is columns that are the coordinates of one vector.
type Embedding struct {
	Span
	// Ambiguous says that they may instead be measurements with meanings of their own.
	Ambiguous bool
}

// Text is a column of free text, whose topics are some columns of the matrix.
type Text struct {
	Span
	Share      float64 // in proportion to its size, among the table's text columns
	Vocabulary *text.Vocabulary
	Documents  []string // one for each row
}

// Of returns the rows of any matrix, which it copies only if that is not dense.
func Of(x mat.Matrix) Rows {
	switch x := x.(type) {
	case Rows:
		return x
	case *Deferred:
		all := x.parts
		all.Dense = x.all()
		return all
	case *mat.Dense:
		return Rows{Dense: x}
	}
	return Rows{Dense: vec.Of(x).Dense()}
}

// Matrix returns r, as a plain *mat.Dense if it is no more than that.
func (r Rows) Matrix() mat.Matrix {
	if r.Embeddings == nil && r.Texts == nil {
		return r.Dense
	}
	return r
}

// with returns r with other rows.
func (r Rows) with(x *mat.Dense, documents func(column int, old []string) []string) Rows {
	r.Dense, r.Texts, r.memory = x, slices.Clone(r.Texts), nil
	for k := range r.Texts {
		r.Texts[k].Documents = documents(k, r.Texts[k].Documents)
	}
	return r
}

// Take returns a copy of the given rows.
func (r Rows) Take(rows []int) Rows {
	return r.gathered(rows, r.RawMatrix().Cols, func(dst []float64, row int) { copy(dst, r.RawRowView(row)) })
}

// gathered returns the given rows with their text, and with the values that fill gives each.
func (r Rows) gathered(rows []int, width int, fill func(dst []float64, row int)) Rows {
	x := vec.New(len(rows), width)
	for i, row := range rows {
		fill(x.Row(i), row)
	}
	return r.with(x.Dense(), func(_ int, old []string) []string { return index.Take(old, rows) })
}

// At returns the documents of the given rows, where nil stands for all.
func (t Text) At(rows []int) []string {
	if rows == nil {
		return t.Documents
	}
	return index.Take(t.Documents, rows)
}

// Range returns the rows [lo, hi) without copying them.
func (r Rows) Range(lo, hi int) Rows {
	part := r.with(vec.Of(r.Dense).Range(lo, hi).Dense(), func(_ int, old []string) []string { return old[lo:hi] })
	part.memory, part.first = r.memory, r.first+lo
	return part
}

// Stack returns a copy of r with more rows, from the same encoder, below it.
func (r Rows) Stack(more Rows) Rows {
	var x mat.Dense
	x.Stack(r.Dense, more.Dense)
	return r.with(&x, func(k int, old []string) []string { return slices.Concat(old, more.Texts[k].Documents) })
}

// Encode stores the topics of r's documents in its matrix, which must be its own.
func (r Rows) Encode() {
	for _, t := range r.Texts {
		if len(t.Documents) > 0 {
			t.Vocabulary.Topics(t.Of(vec.Of(r.Dense)), t.Documents)
		}
	}
}

// Shuffle gives some columns of row i, and their text, the values of row from[i] of original.
func (r Rows) Shuffle(s Span, original Rows, from []int) {
	for i, row := range from {
		copy(r.RawRowView(i)[s.Lo:s.Hi], original.RawRowView(row)[s.Lo:s.Hi])
	}
	for k, t := range original.Texts {
		if t.Span == s {
			r.Texts[k].Documents = t.At(from)
		}
	}
}

// Vectors returns the columns of each text, and of each embedding that is not ambiguous.
func (r Rows) Vectors() (spans []Span) {
	for _, t := range r.Texts {
		spans = append(spans, t.Span)
	}
	for _, e := range r.Embeddings {
		if !e.Ambiguous {
			spans = append(spans, e.Span)
		}
	}
	return spans
}

// Moments implements [Source].
func (r Rows) Moments() (mean, sd []float64) { return vec.Moments(vec.Of(r.Dense)) }
