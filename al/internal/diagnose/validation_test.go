package diagnose

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/leak"
)

func TestFoldsHoldOutEachLabelOnceAndEachClassEvenly(t *testing.T) {
	for n, wantKept := range map[int]int{30: 20, 900: 600, 1800: 1200, 3000: 1333, 9000: 1333} {
		rng, known := rand.New(rand.NewPCG(1, 2)), leak.Labels{Rows: index.UpTo(n), Names: []string{"a", "b", "rare"}}
		for range n - 3 {
			known.Classes = append(known.Classes, rng.IntN(2))
		}
		known.Classes = append(known.Classes, 2, 2, 2)
		var fitted [][]int
		held, err := Validation{Folds: 3, Labels: 2000}.Run(func(kept []int) Predict {
			fitted = append(fitted, kept)
			return func(rows []int) (*mat.Dense, error) {
				p := mat.NewDense(len(rows), 1, nil)
				for i, row := range rows {
					if p.Set(i, 0, float64(row+1)); slices.Contains(kept, row) {
						t.Errorf("of %d labels, %d is predicted by a model that has it", n, row)
					}
				}
				if rare := kept[len(kept)-3:]; rare[0] >= n-3 || rare[1] < n-3 || len(rows) != n/3 || max(len(kept)-wantKept, wantKept-len(kept)) > 4 {
					t.Errorf("of %d labels, a fold holds out %d and keeps %d, the last of them %v", n, len(rows), len(kept), rare)
				}
				return p, nil
			}
		}, known)
		if err != nil {
			t.Fatal(err)
		}
		for row := range n {
			if held.Outputs.At(row, 0) != float64(row+1) {
				t.Fatalf("of %d labels, %d has another's prediction", n, row)
			}
		}
		if front := known.Rows[:n/10]; n > manyLabels && (!slices.Equal(fitted[0][:n/10], front) || !slices.Equal(fitted[1][:n/10], front)) {
			t.Errorf("of %d labels, the first two models do not start from the first tenth", n)
		}
	}
}
