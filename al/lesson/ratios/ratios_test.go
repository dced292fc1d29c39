package ratios_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/lesson/ratios"
	"github.com/querist-al/querist/al/plot"
)

var rising = density.Func(func(x []float64) float64 { return math.Exp(x[0]) })

func ExampleMap() {
	for _, src := range []data.Source{data.Moons{}, data.Iris()} {
		table, _ := src.Load()
		if figure, err := ratios.Map("Rising", table, []int{0, 1}, rising); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(figure)
		}
	}
	// Output:
	// Rising (chart of c2 against c1)
	// a map of a ratio needs a table of 2 columns, and iris has 4
}

func TestAMarkersAreaIsItsWeight(t *testing.T) {
	run, err := al.Trace(data.Moons{}, al.Method{Learner: learner.Logistic{}}, al.Plan{Labels: 6})
	if err != nil {
		t.Fatal(err)
	}
	maps, err := ratios.Weights(run, rising)
	if err != nil {
		t.Fatal(err)
	}
	var products []float64
	for _, group := range maps.Figures[0].(plot.XY).Points {
		for i, area := range group.Sizes {
			products = append(products, area*math.Exp(group.X[i]))
		}
	}
	if len(products) != 6 {
		t.Fatalf("%d markers have an area, want 6", len(products))
	}
	for _, p := range products {
		if math.Abs(p/products[0]-1) > 1e-12 {
			t.Fatalf("the areas times the ratio are %v, and should be equal", products)
		}
	}
}
