package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/codec"
	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/forest"
	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

const (
	varianceRows, shareRows = 64, 256
	leastShare              = 1e-4

	// The means' weight is expected at 1 for two classes and at this for more, whose
	// likelihood counts a label once for each rival and so is underconfident.
	multiclassWeight = 2
	meanSD           = 0.5 // of the log of that weight

	restackSD      = 0.35
	mostFlattening = 4 // a larger ratio comes from logits that say nothing

	treeWeight  = 0.6
	treeSD      = 0.7
	treeLabels  = 40  // at which the trees are expected to have half their weight
	treeOverlap = 0.6 // the share of that weight which the means give up
	treeFloor   = 0.2 // the probability spread over all classes before the log
	treeRows    = 8192
)

// treesFor returns the forest for n labels. With few it has little say, so a rough one will do.
func treesFor(n int) forest.Settings {
	return forest.Settings{Trees: max(16, min(64, n/10*4)), Tries: 6, Leaf: 3, Folds: 4}
}

// Classifier gives logits, as a weighted sum of the latent means, a forest's log
// probabilities and a constant for each class. Its fields, and theirs, are part of the model file's format.
type Classifier struct {
	Classes  int
	Geometry geometry.Geometry
	Mean     geometry.Expansion
	Trees    forest.Forest

	MeanWeight, TreeWeight float64
	Offsets                []float64 // what is the same for every row
}

// examples is the first treeRows labels in pool order, with their inputs.
type examples struct {
	x      vec.Mat
	labels []int
	seed   uint64
}

// classifier weighs the means and the trees by how well they predict the labels
// that they were fitted without.
func (m *Latent) classifier(s Settings, known examples) *Classifier {
	c := &Classifier{Classes: m.classes, Geometry: *m.space.geometry, Mean: m.mean.WithoutBasisWords(), Offsets: make([]float64, m.classes)}
	n, trees := len(known.labels), treesFor(len(known.labels))
	means, votes := member{weight: 1, sd: meanSD, heldOut: m.heldOut.Slice(0, m.classes, 0, n)}, member{sd: treeSD}
	if !m.extended() {
		means.weight = m.tempering()
		if m.classes > 2 {
			means.weight *= multiclassWeight
		}
	}
	if n >= trees.Folds && !s.NoTrees && c.Geometry.Table != nil {
		c.Trees, votes.heldOut = trees.Grow(c.Geometry.Columns(known.x), known.labels, m.classes, known.seed)
		logVotes(votes.heldOut)
		votes.weight = treeWeight * float64(n) / float64(n+treeLabels)
		means.weight *= 1 - treeOverlap*votes.weight
	}
	if c.MeanWeight = means.weight; n < trees.Folds {
		return c
	}
	heldOut := stack(known.labels, &means, &votes)
	if m.extended() {
		m.restack(known.labels, &means, &votes)
	}
	c.MeanWeight, c.TreeWeight = means.weight, votes.weight
	shares := c.logShares(m.probes(shareRows))
	kept := trust(known.labels, heldOut, shares)
	c.MeanWeight, c.TreeWeight = kept*means.weight, kept*votes.weight
	floats.ScaleTo(c.Offsets, 1-kept, shares)
	m.allowForUnseen(c, known.labels)
	return c
}

// restack moves the weights that suit the first labels' model to those that suit the mode, by its trials.
// A mode is flatter than a posterior mean, with many classes by far, so its weight starts that much higher.
func (m *Latent) restack(labels []int, means, votes *member) {
	tried := func(logits vec.Mat) vec.Mat { return logits.Slice(0, m.classes, 0, m.trials.Cols()) }
	first := tried(means.heldOut)
	means.weight *= max(1, min(mostFlattening, math.Sqrt(vec.Inner(first, first)/(1e-9+vec.Inner(m.trials, m.trials)))))
	if means.heldOut, means.sd = m.trials, restackSD; votes.weight > 0 {
		votes.heldOut, votes.sd = tried(votes.heldOut), restackSD
	}
	stack(labels[:m.trials.Cols()], means, votes)
}

// allowForUnseen raises each class that has no label to the share that Laplace's rule of succession
// gives it. While no label opposes it, the evidence would otherwise rule the class out.
func (m *Latent) allowForUnseen(c *Classifier, labels []int) {
	unseen := slices.DeleteFunc(index.UpTo(m.classes), func(class int) bool { return slices.Contains(labels, class) })
	if len(unseen) == 0 {
		return
	}
	shares, least := c.logShares(m.probes(shareRows)), -math.Log(float64(len(labels)+m.classes))
	for _, class := range unseen {
		c.Offsets[class] += max(0, least-shares[class])
	}
}

// probes returns up to n rows of the pool, drawn at random.
func (m *Latent) probes(n int) geometry.Points {
	return m.space.anchors.Range(0, min(n, m.space.anchors.Len()))
}

// logShares returns the log of each class's mean probability at the points. Labels
// that a strategy chose do not show the shares themselves.
func (c *Classifier) logShares(p geometry.Points) []float64 {
	chances, shares := vec.New(c.Classes, p.Len()), make([]float64, c.Classes)
	c.Logits(chances, p)
	vec.Softmax(chances, nil)
	for class := range shares {
		shares[class] = math.Log(leastShare + stat.Mean(chances.Row(class), nil))
	}
	return shares
}

// tempering returns the factor by which averaging over the posterior shrinks a logit.
// One typical variance serves as well as each row's own would.
func (m *Latent) tempering() float64 {
	post := m.Posterior(m.probes(varianceRows))
	return 1 / math.Sqrt(1+stat.Mean(post.Variance.Dense().RawMatrix().Data, nil)/post.Noise)
}

// logVotes turns the trees' class shares into logits.
func logVotes(shares vec.Mat) {
	for class := range shares.Rows() {
		floats.AddConst(treeFloor/float64(shares.Rows()), shares.Row(class))
		vec.Log(shares.Row(class), shares.Row(class))
	}
}

// Predict stores the logits of the rows of x in the columns of dst.
func (c *Classifier) Predict(dst vec.Mat, x encoded.Rows) {
	c.Geometry.Lend(x, nil, func(p geometry.Points) { c.Logits(dst, p) })
}

// Logits stores the logits of the points in the columns of dst.
func (c *Classifier) Logits(dst vec.Mat, p geometry.Points) {
	means(dst, c.Mean, p)
	for class, offset := range c.Offsets {
		vec.Affine(dst.Row(class), dst.Row(class), c.MeanWeight, offset)
	}
	if c.TreeWeight > 0 {
		votes := vec.Borrow(dst.Rows(), dst.Cols())
		defer votes.Release()
		c.Trees.Proba(*votes, p.Dense[kernel.Columns])
		logVotes(*votes)
		vec.Add(dst, c.TreeWeight, *votes)
	}
}

// Valid implements codec.Decoded.
func (c *Classifier) Valid() bool {
	return codec.ValidClasses(c.Classes) && len(c.Offsets) == c.Classes && c.Geometry.Valid() &&
		c.Mean.Valid(latents(c.Classes), &c.Geometry) && c.Trees.Restore(c.Geometry.Widths()[kernel.Columns], c.Classes)
}
