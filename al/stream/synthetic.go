package stream

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
)

// Synthetic is a source of points drawn uniformly from the unit cube. [Compare]
// draws a fresh stream for each repeat and stores none of it. The zero value has
// one column, the label x[0] ≥ 0.5 and no noise.
type Synthetic struct {
	Rows    int // the length of the stream; 0 means 10,000
	Columns int // 0 means 1
	// Margin is a signed distance from the boundary, at least 0 where the label is
	// true. It must be safe for concurrent use. Nil means x[0] − 0.5.
	Margin func(x []float64) float64
	Noise  Noise // nil means none
}

// Noise gives the chance, from 0 to 0.5, that a label is flipped at a margin.
type Noise func(margin float64) float64

// Flips is the noise that flips every label with the same chance.
// It gives κ = 1/(1 − 2·chance) for any class.
func Flips(chance float64) Noise { return func(float64) float64 { return chance } }

// NearBoundary is the [Noise] 0.5 − |margin|, or 0 if that is negative. Labels at
// the boundary are coin tosses, so κ is unbounded.
func NearBoundary(margin float64) float64 { return max(0, 0.5-math.Abs(margin)) }

// maxCells limits the values that a [Synthetic] or a [Trace] may store.
const maxCells = 1 << 29

func (s Synthetic) withDefaults() (Synthetic, error) {
	s.Rows, s.Columns = cmp.Or(s.Rows, 10_000), cmp.Or(s.Columns, 1)
	if s.Margin == nil {
		s.Margin = func(x []float64) float64 { return x[0] - 0.5 }
	}
	if s.Noise == nil {
		s.Noise = Flips(0)
	}
	if s.Rows < 1 || s.Columns < 1 || s.Columns > maxColumns {
		return s, fmt.Errorf("a synthetic stream needs at least 1 row and from 1 to %d columns, not %d and %d", maxColumns, s.Rows, s.Columns)
	}
	return s, nil
}

func checkRoom(rows, columns int) error {
	if rows > maxCells/columns {
		return fmt.Errorf("%d rows of %d values are more than the %d that can be stored: use fewer rows", rows, columns, maxCells)
	}
	return nil
}

// chanceTrue returns the chance that the label of x is true.
func (s Synthetic) chanceTrue(x []float64) (float64, error) {
	margin := s.Margin(x)
	flip := s.Noise(margin)
	if math.IsNaN(margin) || !(flip >= 0 && flip <= 0.5) {
		return 0, fmt.Errorf("the noise is %v at margin %v, and must be a chance from 0 to 0.5", flip, margin)
	}
	if margin >= 0 {
		return 1 - flip, nil
	}
	return flip, nil
}

// points returns the stream for a seed. Each point overwrites the one before.
func (s Synthetic) points(seed uint64) func() ([]float64, bool, error) {
	rng, x := rand.New(rand.NewPCG(seed, 0)), make([]float64, s.Columns)
	return func() ([]float64, bool, error) {
		for j := range x {
			x[j] = rng.Float64()
		}
		chance, err := s.chanceTrue(x)
		return x, rng.Float64() < chance, err
	}
}

// Load draws one stream as a table with the classes "false" and "true", so that
// a Synthetic is a [data.Source].
func (s Synthetic) Load() (*data.Table, error) {
	s, err := s.withDefaults()
	if err != nil {
		return nil, err
	}
	if err := checkRoom(s.Rows, s.Columns); err != nil {
		return nil, err
	}
	x, labels, next := mat.NewDense(s.Rows, s.Columns, nil), make([]string, s.Rows), s.points(0)
	for i := range labels {
		point, label, err := next()
		if err != nil {
			return nil, err
		}
		x.SetRow(i, point)
		labels[i] = strconv.FormatBool(label)
	}
	return data.FromLabelled(x, labels).Load()
}

// population tests on points whose first column is evenly spaced and whose noise
// is averaged out, so with one column the error is all but exact.
func (s Synthetic) population() (*population, error) {
	const size = 4096
	s, err := s.withDefaults()
	if err != nil {
		return nil, err
	}
	test, next, floor := make(testSet, size), s.points(math.MaxUint64), 0.0
	for i := range test {
		x, _, _ := next() // chanceTrue below reports the same errors
		x = append([]float64{(float64(i) + 0.5) / size}, x[1:]...)
		chance, err := s.chanceTrue(x)
		if err != nil {
			return nil, err
		}
		test[i] = testPoint{x, chance}
		floor += min(chance, 1-chance)
	}
	grid := Grid(0, 1, 256)
	class := Thresholds(grid)
	if s.Columns > 1 {
		class = Stumps(slices.Repeat([][]float64{grid}, s.Columns)...)
	}
	return &population{
		name: "a synthetic stream", rows: s.Rows, testRows: size, columns: s.Columns, floor: floor / size, class: class, method: Rule{},
		about: "The error is the expected one over 4096 fixed points.",
		draw:  func(seed uint64) episode { return episode{s.points(seed), test} },
	}, nil
}
