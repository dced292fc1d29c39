package gp

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/querist-al/querist/al/internal/vec"
)

func normals(rng *rand.Rand, rows, cols int) vec.Mat {
	m := vec.New(rows, cols)
	for i := range rows * cols {
		m.Row(i / cols)[i%cols] = rng.NormFloat64()
	}
	return m
}

func TestStackingRecoversTheWeightsThatDrewTheLabels(t *testing.T) {
	const classes, n = 3, 20_000
	rng, z := rand.New(rand.NewPCG(1, 2)), vec.New(classes, n)
	truth, members := []float64{2, 0.2}, make([]*member, 2)
	for k, weight := range truth {
		members[k] = &member{weight: 1, sd: 1, heldOut: normals(rng, classes, n)}
		vec.Add(z, weight, members[k].heldOut)
	}
	vec.Softmax(z, nil)
	labels := make([]int, n)
	for i := range labels {
		labels[i] = int(distuv.NewCategorical([]float64{z.At(0, i), z.At(1, i), z.At(2, i)}, rng).Rand())
	}
	stack(labels, members...)
	for k, m := range members {
		if math.Abs(m.weight-truth[k]) > 0.05 {
			t.Errorf("member %d has the weight %.3f, want %g", k, m.weight, truth[k])
		}
	}
}

func TestLaplacianSumsSquaredDifferences(t *testing.T) {
	const n = 5
	rng := rand.New(rand.NewPCG(3, 4))
	symmetric := func() vec.Mat { a := normals(rng, n, n); return vec.Product(a, a.T()) }
	outer, gain, gram, x, want := symmetric(), symmetric(), symmetric(), normals(rng, 1, n), 0.0
	for i := range n {
		for j := range i {
			want += (outer.At(i, j) - gain.At(i, j)) * gram.At(i, j) * math.Pow(x.At(0, i)-x.At(0, j), 2)
		}
	}
	if got := quadratics(x, laplacian(outer, gain, gram))[0]; math.Abs(got-want) > 1e-9 {
		t.Errorf("the form is %g, want %g", got, want)
	}
}
