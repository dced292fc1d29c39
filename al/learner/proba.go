package learner

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/vec"
)

// Proba returns the model's class probabilities, one row for each row of x:
//
//	p[k] = exp(z[k]) / Σ exp(z[j])
//
// for the row's logits z, where −Inf gives exactly 0. It is an error if the
// logits have the wrong shape, or if a row of them holds NaN, +Inf or only −Inf.
func Proba(m Model, x mat.Matrix) (*mat.Dense, error) {
	if m == nil || x == nil {
		return nil, errors.New("probabilities need a fitted model and a matrix of rows, but one of them is nil")
	}
	logits, err := m.Logits(x)
	if err != nil {
		return nil, err
	}
	if logits == nil {
		logits = &mat.Dense{}
	}
	n, classes := logits.Dims()
	if want, _ := x.Dims(); n != want || (n > 0 && classes < 2) {
		return nil, fmt.Errorf("%T gave %d×%d logits for %d rows: it must give one row for each, with a column for each class", m, n, classes, want)
	}
	p := vec.MapRows(n, classes, func(z vec.Mat, lo, hi int) {
		vec.Copy(z, vec.Of(logits).Range(lo, hi).T())
		vec.Softmax(z, nil)
	})
	for i := range n {
		if math.IsNaN(p.At(i, 0)) {
			return nil, fmt.Errorf("%T gave the logits %v for row %d: each must be finite or −Inf, and at least one finite", m, logits.RawRowView(i), i)
		}
	}
	return p.Dense(), nil
}
