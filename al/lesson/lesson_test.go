package lesson_test

import (
	"fmt"
	"math"

	"github.com/querist-al/querist/al/lesson"
)

func ExampleCheck() {
	for _, yours := range [][]float64{{1.00001, math.Inf(1)}, {1.01, math.Inf(1)}, {math.NaN(), math.Inf(1)}, {1}} {
		fmt.Println(lesson.Check("Limits", yours, []float64{1, math.Inf(1)}))
	}
	// Output:
	// ✓ Limits: your code and the library agree to within 0.0001.
	// ✗ Limits: your code and the library differ.
	// ✗ Limits: your code and the library differ.
	// ✗ Limits: you have 1 values, and the library has 2.
}

func ExampleTable() {
	fmt.Println(lesson.NewTable("Value", "Rounded").Row("Nearly 0", -1e-7).Row("Two halves", []float64{0.3625 - 1e-15, 0.3625 + 1e-15}))
	// Output:
	// Value       Rounded
	// Nearly 0    0.000
	// Two halves  [0.363 0.363]
}

func ExampleBand() {
	band := lesson.Band("Multiples", []float64{2}, 101, func(x float64, seed uint64) float64 { return x * float64(seed) })
	fmt.Println(band.Y[0])
	// Output: 100.000 (4.000 to 196.000)
}
