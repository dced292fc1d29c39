package search

import (
	"math"
	"testing"

	"github.com/querist-al/querist/al/internal/vec"
)

func TestIsolationRisesWhereRowsThinOut(t *testing.T) {
	line := vec.New(1, 200)
	for i := range line.Cols() {
		line.Row(0)[i] = float64(i*i) / 1e4
	}
	ranks := learnIsolation(line).of(vec.Wrap([]float64{0.04, 1, 100}, 1, 3))
	got := ranks.Row(0)
	// The second point is the sample's median, and the third is beyond it all.
	if got[0] > -1 || math.Abs(got[1]) > 0.1 || math.Abs(got[2]-math.Sqrt(3)) > 1e-12 {
		t.Errorf("got %v", got)
	}
}
