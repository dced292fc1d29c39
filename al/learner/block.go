package learner

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/vec"
)

// eachBlock returns width values for each row of x, which must have the given
// number of columns. For a block of rows, compute stores those of each row in a
// column of dst.
func eachBlock(x mat.Matrix, columns, width int, compute func(dst vec.Mat, block encoded.Rows)) (*mat.Dense, error) {
	if x == nil {
		return nil, errors.New("there are no rows to predict: the matrix is nil")
	}
	inputs := encoded.SourceOf(x)
	n, d := inputs.Dims()
	if n > 0 && d != columns {
		return nil, fmt.Errorf("the rows have %d columns, but the model was fitted on %d", d, columns)
	}
	out := vec.MapRows(n, width, func(dst vec.Mat, lo, hi int) { compute(dst, inputs.Range(lo, hi)) })
	values := out.Dense().RawMatrix().Data
	if at := slices.IndexFunc(values, func(v float64) bool { return !vec.Finite(v) }); at >= 0 {
		return nil, fmt.Errorf("row %d holds a value that is too large or not a number, so it cannot be predicted", at/width)
	}
	return out.Dense(), nil
}
