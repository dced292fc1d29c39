package theory_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/stream"
	"github.com/querist-al/querist/al/stream/theory"
)

func ExampleTheta() {
	x := mat.NewDense(100, 1, stream.Grid(0.5, 99.5, 99))
	d, err := theory.Theta(stream.Thresholds(stream.Grid(0, 100, 100)), 50, x, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(d)
	// Output:
	// Curve         Radius r  P(DIS(r)) / r
	// Disagreement  1         1.000
	//
	// The disagreement coefficient θ is 2.
}

func ExampleBounds() {
	// Without noise, a thousand times the points cost under four times the labels.
	b := theory.Bounds{Size: 257, Theta: 2}
	fmt.Printf("%.1f\n", b.Labels(1e9)/b.Labels(1e6))
	// Output: 3.4
}
