package data

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/index"
)

// Inputs returns [Table.Matrix] for learner.NewPool and for a model's Logits. If the table
// has free text or an embedding, the matrix carries the text itself and knows which columns
// belong together, and the default learner makes use of both.
func (t *Table) Inputs() mat.Matrix {
	var x encoded.Rows
	for _, e := range t.embeddings() {
		x.Embeddings = append(x.Embeddings, e.Embedding)
	}
	for k, c := range t.features {
		if c.kind == freeText {
			e := t.Encoder()
			x.Texts = append(x.Texts, encoded.Text{
				Span: t.span(k, k+1), Share: float64(1 + e.Inputs[k].Bytes), Vocabulary: e.Vocabulary, Documents: c.documentsOf(t.rows),
			})
		}
	}
	if x.Texts != nil && t.Len() > mostEncodedAtOnce {
		return encoded.Defer(x, t.encodeWith(t.Encoder(), make([]bool, len(t.features)), false), t.Matrix)
	}
	x.Dense = t.Matrix()
	return x.Matrix()
}

// mostEncodedAtOnce is about the number of rows that a first round reads in any case.
const mostEncodedAtOnce = 8192

// span returns the columns of the matrix that come from feature columns lo to hi−1.
func (t *Table) span(lo, hi int) (s encoded.Span) {
	if t.isPlain() && t.Matrix().RawMatrix().Cols == len(t.features) { // without the cost of learning the encoder
		return encoded.Span{Lo: lo, Hi: hi}
	}
	for k, width := range t.Encoder().Widths()[:hi] {
		if s.Hi += width; k < lo {
			s.Lo += width
		}
	}
	return s
}

// An embedding has at least fewestCoordinates, or fewestUnscaled if its length varies.
const fewestCoordinates, fewestUnscaled = 32, 100

// embedding is some feature columns, and their part of the matrix.
type embedding struct {
	encoded.Embedding
	columns []*column
}

// embeddings finds the runs of numbered columns that look like the coordinates of one vector.
func (t *Table) embeddings() (found []embedding) {
	stem := func(c *column) string {
		return strings.Join(strings.FieldsFunc(c.name, unicode.IsDigit), "")
	}
	for lo := 0; lo+fewestCoordinates <= len(t.features); {
		hi, shared := lo, stem(t.features[lo])
		for hi < len(t.features) && t.features[hi].kind == number && stem(t.features[hi]) == shared {
			hi++
		}
		if hi-lo >= fewestCoordinates {
			signed, scaled := t.describeVectors(t.features[lo:hi])
			if signed && (scaled || hi-lo >= fewestUnscaled) {
				found = append(found, embedding{encoded.Embedding{Span: t.span(lo, hi), Ambiguous: !scaled}, t.features[lo:hi]})
			}
		}
		lo = max(hi, lo+1)
	}
	return found
}

// describeVectors reports, from a sample of the rows, whether over a fifth of some columns'
// values are negative, and whether nine rows in ten have one length, to within 1%.
func (t *Table) describeVectors(columns []*column) (signed, scaled bool) {
	var lengths []float64
	negative, vector := 0, make([]float64, len(columns))
	for _, i := range index.Sample(t.Len(), 100) {
		for j, c := range columns {
			if vector[j] = c.value(c.cells.At(t.rows.at(i))); math.IsNaN(vector[j]) {
				vector[j] = 0
			}
		}
		lengths = append(lengths, floats.Norm(vector, 2))
		negative += floats.Count(func(v float64) bool { return v < 0 }, vector)
	}
	slices.Sort(lengths)
	usual := lengths[len(lengths)/2]
	unusual := floats.Count(func(length float64) bool { return math.Abs(length-usual) > 0.01*usual }, lengths)
	return 5*negative > len(lengths)*len(columns), 10*unusual <= len(lengths)
}

// EmbeddingColumns returns those of [Table.Columns] that are the coordinates of an embedding:
// at least 32 adjacent columns of signed numbers, whose names differ only in their digits
// and whose rows have one length, or at least 100 such columns of any length.
func (t *Table) EmbeddingColumns() (names []string) {
	for _, e := range t.embeddings() {
		for _, c := range e.columns {
			names = append(names, c.name)
		}
	}
	return names
}
