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

var topicGraph = graphShape{Nodes: vec.MostCentres, Rank: 48, Degree: 11, Decay: 2, Leak: 0.03}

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
	var views [topicBlocks]vec.Mat
	sum := t.sum(&views[0], x, nil)
	p, err := pca.Fit(vec.Clone(sum.T()).Dense(), pca.Settings{Max: mainTopics})
	if err != nil {
		return err
	}
	if t.Mean, t.Axes = p.Mean, p.Axes; p.Dims() == 0 {
		t.Axes = vec.New(1, sum.Rows())
	}
	if t.directions(views[:]); !t.Graph.learn(views[t.linked()], topicGraph) {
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

// sum stores the weighted sum of the spans' directions in dst, and returns it.
func (t *topics) sum(dst *vec.Mat, x vec.Mat, rows []int) vec.Mat {
	vec.Gather(dst, t.Spans[0].Of(x), rows, nil, nil)
	if unit(*dst); len(t.Spans) == 1 { // whose weight is 1
		return *dst
	}
	part := vec.Borrow(0, 0)
	defer part.Release()
	vec.Scale(*dst, t.Weights[0])
	for k, s := range t.Spans[1:] {
		vec.Gather(part, s.Of(x), rows, nil, nil)
		unit(*part)
		vec.Add(*dst, t.Weights[k+1], *part)
	}
	return *dst
}

// directions turns the sum in the first of the views into Topics, MainTopics and BroadTopics.
func (t *topics) directions(views []vec.Mat) {
	all, main, broad := views[0], &views[1], &views[2]
	present := presence(all)
	for j, mean := range t.Mean {
		vec.Axpy(all.Row(j), -mean, present)
	}
	main.Resize(t.Axes.Rows(), all.Cols())
	vec.Mul(*main, t.Axes, all)
	broad.Resize(min(broadTopics, main.Rows()), all.Cols())
	vec.Copy(*broad, main.Range(0, broad.Rows()))
	unit(all)
	unit(*main)
	unit(*broad)
}

// embed stores the views of rows of x, from Topics on.
func (t *topics) embed(views []vec.Mat, x vec.Mat, rows []int) {
	t.sum(&views[0], x, rows)
	t.directions(views)
	graph := &views[topicBlocks-1]
	t.Graph.embed(graph, views[t.linked()])
	present := presence(views[0])
	for j := range graph.Rows() {
		vec.Times(graph.Row(j), graph.Row(j), present)
	}
}

// presence returns 0 for each column of a block that is 0, and 1 for any other. A row
// without a known word has no direction, and centring or its neighbours must not give it one.
func presence(block vec.Mat) []float64 {
	present := squares(block)
	for i, square := range present {
		if square > 0 {
			present[i] = 1
		}
	}
	return present
}

// unit scales each column of a block to length 1, unless it is 0.
func unit(block vec.Mat) {
	scales := squares(block)
	for i, square := range scales {
		scales[i] = 1 / math.Sqrt(square+1e-18)
	}
	for j := range block.Rows() {
		vec.Times(block.Row(j), block.Row(j), scales)
	}
}
