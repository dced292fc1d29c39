package learner_test

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/altest"
	"github.com/querist-al/querist/al/learner"
)

func TestForestKeepsTheContract(t *testing.T) {
	if err := altest.Learner(learner.Forest{}); err != nil {
		t.Error(err)
	}
	if _, err := (learner.Forest{Trees: -1}).Fit(learner.Sample{}); err == nil {
		t.Error("it grew −1 trees")
	}
}

// No line parts these four rows. Every tree is right on them, so p = (4 + ½)/5.
func ExampleForest() {
	x := mat.NewDense(4, 2, []float64{0, 0, 1, 1, 0, 1, 1, 0})
	pool, _ := learner.NewPool(x, 0)
	model, _ := learner.Forest{}.Fit(learner.Sample{Pool: pool, Rows: []int{0, 1, 2, 3}, Labels: []int{0, 0, 1, 1}, Classes: 2})
	p, _ := learner.Proba(model, x)
	fmt.Printf("%.2f\n", mat.Col(nil, 0, p))
	// Output: [0.90 0.90 0.10 0.10]
}
