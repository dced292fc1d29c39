package learner

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/splitmix"
	"github.com/querist-al/querist/al/internal/top"
	"github.com/querist-al/querist/al/internal/vec"
)

// Pool is the inputs that a learner may look at, labelled or not, in their own
// units. It holds no labels. It is safe for concurrent use.
//
// Files often come sorted by class, so nothing should depend on a row's
// position. Ties and subsamples follow pool order instead: a shuffle of the
// rows that the seed fixes.
type Pool struct {
	x             encoded.Source
	rows, columns int
	seed          uint64
	mean, scale   []float64
	cache         //nolint:unused // makes a Pool a pooled.Pool
}

// cache keeps what the library's methods work out from the inputs alone.
type cache = pooled.Cache //nolint:unused // as above

// NewPool returns the pool of the rows of x. A *mat.Dense is not copied, and
// must not change afterwards. It is an error if x is empty or holds a value
// that is not finite. For a table with text or embeddings, pass its Inputs.
func NewPool(x mat.Matrix, seed uint64) (*Pool, error) {
	if x == nil {
		return nil, errors.New("the pool has no rows")
	}
	if n, d := x.Dims(); n == 0 || d == 0 {
		return nil, errors.New("the pool has no rows")
	}
	p := &Pool{x: encoded.SourceOf(x), seed: seed}
	p.rows, p.columns = x.Dims()
	p.mean, p.scale = p.x.Moments()
	for j, s := range p.scale {
		p.scale[j] = cmp.Or(s, 1)
		if !vec.Finite(s) {
			return nil, p.explainColumn(j)
		}
	}
	for _, s := range p.x.Vectors() {
		shareScale(p.scale[s.Lo:s.Hi])
	}
	return p, nil
}

// vectorColumns is how many standardised columns an embedding weighs as much as.
const vectorColumns = 32

// shareScale gives the coordinates of one vector one scale. With their own, the many
// weak directions would drown the few strong ones.
func shareScale(deviations []float64) {
	shared := floats.Norm(deviations, 2) / math.Sqrt(float64(min(vectorColumns, len(deviations))))
	for j := range deviations {
		deviations[j] = shared
	}
}

// explainColumn names the value that left column j without a finite spread.
func (p *Pool) explainColumn(j int) error {
	worst := 0
	for i := range p.Len() {
		if v := p.x.At(i, j); math.IsNaN(v) || math.Abs(v) > math.Abs(p.x.At(worst, j)) {
			worst = i
		}
	}
	return fmt.Errorf("row %d, column %d of the pool is %g, which no model can use", worst, j, p.x.At(worst, j))
}

// Len returns the number of rows.
func (p *Pool) Len() int { return p.rows }

// Dim returns the number of columns.
func (p *Pool) Dim() int { return p.columns }

// Matrix returns the inputs, which the caller must not modify.
func (p *Pool) Matrix() *mat.Dense { return encoded.Of(p.x).Dense }

// Row returns the inputs of one row, which the caller must not modify.
func (p *Pool) Row(row int) []float64 { return p.x.RawRowView(row) }

// Gather returns a copy of the given rows, or an empty matrix for no rows.
func (p *Pool) Gather(rows []int) *mat.Dense { return p.x.Take(rows).Dense }

// Inputs is like [Pool.Gather], but the matrix carries the rows' text, if they have
// any, for [Model.Logits]. Nil stands for every row, which it does not copy.
func (p *Pool) Inputs(rows []int) mat.Matrix {
	if rows != nil {
		return p.x.Take(rows).Matrix()
	}
	if all, ok := p.x.(encoded.Rows); ok {
		return all.Matrix()
	}
	return p.x
}

// Moments returns each column's mean and standard deviation, which the caller
// must not modify. The variance divides by the number of rows, and a constant
// column has deviation 1, so that (x − mean)/sd is always defined. The coordinates of
// an embedding, and the topics of a text, share one deviation, by which their
// variances sum to at most 32.
func (p *Pool) Moments() (mean, sd []float64) { return p.mean, p.scale }

// Seed returns the seed, from which a method should draw all its randomness.
func (p *Pool) Seed() uint64 { return p.seed }

// Rank returns the row's key in pool order: smaller comes first, and no two
// rows share a key.
func (p *Pool) Rank(row int) uint64 { return splitmix.Step(splitmix.Step(p.seed) + uint64(row)) }

// First returns the first k of the given rows in pool order, or all of them if
// there are fewer: a uniform sample that the seed fixes. Nil stands for every row.
func (p *Pool) First(k int, rows []int) []int {
	best := top.New(k)
	if rows == nil {
		for row := range p.Len() {
			best.Offer(top.Entry{Rank: p.Rank(row), Row: row})
		}
	}
	for _, row := range rows {
		best.Offer(top.Entry{Rank: p.Rank(row), Row: row})
	}
	return best.Rows()
}
