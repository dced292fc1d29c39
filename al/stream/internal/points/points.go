// Package points checks the points that stream learners and hypotheses are given.
package points

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/vec"
)

// Check returns an error unless x is finite and has at least columns elements.
func Check(x []float64, columns int) error {
	if len(x) < columns {
		return fmt.Errorf("the point has length %d, and the hypotheses read %d columns", len(x), columns)
	}
	for j, v := range x {
		if !vec.Finite(v) {
			return fmt.Errorf("x[%d] is %v: fill in the missing value or leave the point out", j, v)
		}
	}
	return nil
}

// Of copies the rows of x, which must pass [Check].
func Of(x mat.Matrix, columns int) ([][]float64, error) {
	n := 0
	if x != nil {
		n, _ = x.Dims()
	}
	if n == 0 {
		return nil, errors.New("the matrix has no rows")
	}
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = mat.Row(nil, i, x)
		if err := Check(rows[i], columns); err != nil {
			return nil, fmt.Errorf("in row %d, %w", i, err)
		}
	}
	return rows, nil
}
