package rba_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/querist-al/querist/al/lesson/rba"
)

// firstTwo are the means of a labelled sample that has only the first two inputs.
func firstTwo(q []float64) []float64 { return []float64{(q[0] + q[1]) / 2} }

func ExampleGame() {
	for _, slack := range []float64{0, 0.1} {
		game, err := rba.NewGame(firstTwo, []float64{0.9, 0.7, 0.1}, slack)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.3f %.3f %.1f\n", game.Minimax(), game.MaxEntropy(), game.Worst([]float64{0.9, 0.6, 0.9}))
	}
	// Output:
	// [0.800 0.800 0.500] [0.800 0.800 0.500] [0.6 1.0 0.0]
	// [0.700 0.700 0.500] [0.700 0.700 0.500] [0.4 1.0 0.0]
}

func TestImpossibleGamesAreRefused(t *testing.T) {
	for _, truth := range [][]float64{{2, 2}, make([]float64, 30)} {
		if _, err := rba.NewGame(firstTwo, truth, 0); err == nil {
			t.Errorf("no error for the truth %v", truth)
		}
	}
}
