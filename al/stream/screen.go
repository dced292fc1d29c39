package stream

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/outlier"
	"github.com/querist-al/querist/al/internal/vec"
)

const (
	screenedPoints = 32 // the recent points that a value is judged against
	leniency       = 3  // widens the reach, since so few points seldom show a long tail
)

// screen replaces the outliers of a stream, one of which would flatten its
// column for good. It judges a far value beside the recent ones, so that a column
// which has moved for good is soon accepted.
type screen struct {
	low, high []float64 // of the ordinary values so far
	recent    vec.Mat   // points as they came, in a ring
	seen      int
	tidied    []float64 // scratch for a point
}

func newScreen(first []float64) screen {
	vector := func() []float64 { return slices.Clone(first) }
	return screen{vector(), vector(), vec.New(screenedPoints, len(first)), 0, vector()}
}

// admit is like tidy, and learns from the point.
func (s *screen) admit(x []float64) []float64 {
	tidied := x
	if !s.holds(x) {
		tidied = s.tidy(x)
		for j, v := range tidied {
			s.low[j], s.high[j] = min(s.low[j], v), max(s.high[j], v)
		}
	}
	copy(s.recent.Row(s.seen%screenedPoints), x)
	s.seen++
	return tidied
}

func (s *screen) holds(x []float64) bool {
	low, high := s.low[:len(x)], s.high[:len(x)]
	for j, v := range x {
		if v < low[j] || v > high[j] {
			return false
		}
	}
	return true
}

// tidy returns x without its outliers, in memory that the next call reuses.
func (s *screen) tidy(x []float64) []float64 {
	copy(s.tidied, x)
	for j, v := range x {
		span := s.high[j] - s.low[j]
		if s.seen < screenedPoints || v >= s.low[j]-span && v <= s.high[j]+span {
			continue
		}
		values := append(s.column(j), s.low[j], s.high[j], v)
		fence := outlier.Learn(values)
		s.tidied[j] = replace(fence.Join(outlier.Around(s.low[j], s.high[j])), values, v)
	}
	return s.tidied
}

// column returns the recent values of column j.
func (s *screen) column(j int) []float64 {
	values := make([]float64, screenedPoints, screenedPoints+3)
	for i := range values {
		values[i] = s.recent.At(i, j)
	}
	return values
}

// settle judges the first points, once they have all come. It returns them
// without their outliers, or nil if they have none.
func (s *screen) settle() (points [][]float64) {
	for j := range s.low {
		values := s.column(j)
		fence := outlier.Learn(values)
		tidied := make([]float64, len(values))
		for i, v := range values {
			tidied[i] = replace(fence, values, v)
		}
		if slices.Equal(tidied, values) {
			continue
		}
		s.low[j], s.high[j] = slices.Min(tidied), slices.Max(tidied)
		for i := len(points); i < screenedPoints; i++ {
			points = append(points, slices.Clone(s.recent.Row(i)))
		}
		for i, v := range tidied {
			points[i][j] = v
		}
	}
	return points
}

// replace returns what the fence makes of v, or the mean of the ordinary values for a sentinel.
func replace(fence outlier.Fence, values []float64, v float64) float64 {
	fence.Reach *= leniency
	if v = fence.Apply(v); !math.IsNaN(v) {
		return v
	}
	weights := make([]float64, len(values))
	for i, value := range values {
		weights[i] = float64(bit(value >= fence.Low && value <= fence.High))
	}
	return stat.Mean(values, weights)
}
