package forest

import "github.com/querist-al/querist/al/internal/vec"

// Moments is the number of outputs of a forest for numbers: the mean, and the mean square.
const Moments = 2

// Variance returns that of the values in the leaves that a point reached, from a block of moments.
func Variance(moments vec.Mat, point int) float64 {
	return max(0, moments.At(1, point)-moments.At(0, point)*moments.At(0, point))
}

// criterion judges the cuts of one node at a time.
type criterion interface {
	// visit moves to the node with these examples, and reports whether they have one label.
	visit(examples []int) (pure bool)
	// purity is higher for a better cut of a feature's values, and 0 for a useless one at worst.
	purity(feature []float64, cut float64, examples []int) float64
	leaf(examples []int) []share
}

// gini is the criterion for classes.
type gini struct {
	labels        []int
	counts, above []int // of each class
}

func (g *gini) visit(examples []int) bool {
	clear(g.counts)
	for _, i := range examples {
		g.counts[g.labels[i]]++
	}
	return g.counts[g.labels[examples[0]]] == len(examples)
}

// purity returns Σ count²/size over the classes on both sides of the cut.
func (g *gini) purity(feature []float64, cut float64, examples []int) (sum float64) {
	clear(g.above)
	size := 0
	for _, i := range examples {
		one := exceeds(feature[i], cut)
		g.above[g.labels[i]] += one
		size += one
	}
	for class, above := range g.above {
		below := g.counts[class] - above
		sum += float64(above*above)/float64(size) + float64(below*below)/float64(len(examples)-size)
	}
	return sum
}

func (g *gini) leaf(examples []int) (shares []share) {
	for class, count := range g.counts {
		if count > 0 {
			shares = append(shares, share{class, float64(count) / float64(len(examples))})
		}
	}
	return shares
}

// squares is the criterion for numbers.
type squares struct {
	values       []float64
	mean, square float64
}

func (s *squares) visit(examples []int) bool {
	sum, square, pure := 0.0, 0.0, true
	for _, i := range examples {
		v := s.values[i]
		sum, square, pure = sum+v, square+v*v, pure && v == s.values[examples[0]]
	}
	s.mean, s.square = sum/float64(len(examples)), square/float64(len(examples))
	return pure
}

// purity returns the fall in the squared error, over the number of examples.
func (s *squares) purity(feature []float64, cut float64, examples []int) float64 {
	excess, size := 0.0, 0
	for _, i := range examples {
		one := exceeds(feature[i], cut)
		excess += float64(one) * (s.values[i] - s.mean)
		size += one
	}
	return excess * excess / float64(size*(len(examples)-size))
}

func (s *squares) leaf([]int) []share { return []share{{0, s.mean}, {1, s.square}} }
