package geometry

import (
	"math"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/pca"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

const (
	topicBlocks = int(kernel.TopicGraph-kernel.Topics) + 1

	mainTopics, broadTopics = 32, 8
	widestLinked            = 384
)

var topicGraph = graphShape{Nodes: 1024, Rank: 48, Degree: 11, Decay: 2, Leak: 0.03}

// topics gives the views of an embedding, or of the topics of some text columns. What
// counts in either is a vector's direction, and no one coordinate means anything.
type topics struct {
	Spans   []encoded.Span // of equal width
	Weights []float64      // with which their directions are summed
	Mean    []float64      // of that sum
	Axes    vec.Mat        // its leading principal axes
	Graph   graph
}

func (t *topics) learn(x vec.Mat) error {
	sum := t.sum(x, nil)
	p, err := pca.Fit(vec.Clone(sum.T()).Dense(), pca.Settings{Max: mainTopics})
	if err != nil {
		return err
	}
	if t.Mean, t.Axes = p.Mean, p.Axes; p.Dims() == 0 {
		t.Axes = vec.New(1, sum.Rows())
	}
	if !t.Graph.learn(t.directions(sum)[t.linked()], topicGraph) {
		return errIndefinite
	}
	return nil
}

// linked returns the one of the directions in which the graph seeks neighbours. In a
// wide embedding, that search would cost more than all else in a round.
func (t *topics) linked() int {
	if len(t.Mean) > widestLinked {
		return int(kernel.MainTopics - kernel.Topics)
	}
	return 0
}

func (t *topics) sum(x vec.Mat, rows []int) (sum vec.Mat) {
	var part vec.Mat
	for k, s := range t.Spans {
		if vec.Gather(&part, s.Of(x), rows, nil, nil); k == 0 {
			sum = vec.New(part.Rows(), part.Cols())
		}
		vec.Add(sum, t.Weights[k], unit(part))
	}
	return sum
}

// directions returns the views Topics, MainTopics and BroadTopics. It overwrites sum.
func (t *topics) directions(sum vec.Mat) []vec.Mat {
	for j, mean := range t.Mean {
		vec.Affine(sum.Row(j), sum.Row(j), 1, -mean)
	}
	main := vec.Product(t.Axes, sum)
	broad := vec.Clone(main.Range(0, min(broadTopics, main.Rows())))
	return []vec.Mat{unit(sum), unit(main), unit(broad)}
}

// embed returns the views of rows of x, from Topics on.
func (t *topics) embed(x vec.Mat, rows []int) []vec.Mat {
	views := t.directions(t.sum(x, rows))
	return append(views, t.Graph.embed(views[t.linked()]))
}

// unit scales each column of a block to length 1, unless it is 0, and returns the block.
func unit(block vec.Mat) vec.Mat {
	scales := filled(block.Cols(), 1e-18)
	vec.AddColumnDots(scales, block, block)
	for i, square := range scales {
		scales[i] = 1 / math.Sqrt(square)
	}
	for j := range block.Rows() {
		vec.Times(block.Row(j), block.Row(j), scales)
	}
	return block
}
