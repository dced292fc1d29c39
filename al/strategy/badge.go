package strategy

import (
	"cmp"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/kmeans"
	"github.com/querist-al/querist/al/internal/vec"
)

// BADGE chooses a batch that is both uncertain and diverse (Ash and others, 2020).
// It embeds a row as the gradient (p − e_ŷ) ⊗ (1, z) of a linear softmax model,
// where ŷ is the predicted class and z the standardised inputs. It takes the
// longest, and then seeds as k-means++ does, so copies come last. It costs
// Candidates × (columns + classes) operations for each row chosen.
type BADGE struct {
	Candidates int // drawn afresh each round; 0 means 10,000
}

// Select returns k candidates whose gradients are long and far apart.
func (b BADGE) Select(q Query, k int) ([]int, error) {
	q = q.narrowed(max(k, cmp.Or(b.Candidates, 10_000)))
	rows := q.sample(len(q.Candidates))
	if k = min(k, len(rows)); k <= 0 {
		return nil, nil
	}
	model, err := q.Model()
	if err != nil {
		return nil, err
	}
	residuals, err := q.proba(model, rows)
	if err != nil {
		return nil, err
	}
	p := make([]float64, q.Classes)
	for i := range rows {
		for y := range p {
			p[y] = residuals.At(y, i)
		}
		residuals.Row(floats.MaxIdx(p))[i]--
	}
	var inputs vec.Mat
	standardise(&inputs, q.Pool, rows)

	// With a = p − e_ŷ and φ = (1, z), the gradients are never formed:
	// ‖a⊗φ − a′⊗φ′‖² = ‖a‖²‖φ‖² + ‖a′‖²‖φ′‖² − 2(a·a′)(φ·φ′).
	lengths, inputNorm := make([]float64, len(rows)), make([]float64, len(rows))
	vec.AddColumnDots(lengths, residuals, residuals)
	vec.AddColumnDots(inputNorm, inputs, inputs)
	floats.AddConst(1, inputNorm)
	floats.Mul(lengths, inputNorm)
	byResidual, byInput := vec.New(1, len(rows)), vec.New(1, len(rows))
	chosen := kmeans.Seed(q.Rand(), len(rows), k, floats.MaxIdx(lengths), func(least []float64, j int) {
		vec.Mul(byResidual, residuals.T().Range(j, j+1), residuals)
		vec.Mul(byInput, inputs.T().Range(j, j+1), inputs)
		for i, length := range lengths {
			d := length + lengths[j] - 2*byResidual.At(0, i)*(1+byInput.At(0, i))
			if d < 1e-12*length {
				d = 0 // a copy, but for rounding
			}
			least[i] = min(least[i], d)
		}
	})
	for n, i := range chosen {
		chosen[n] = rows[i]
	}
	return chosen, nil
}

func (b BADGE) String() string { return named("BADGE", b) }
