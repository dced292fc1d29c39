package gp

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/codec"
	"github.com/querist-al/querist/al/internal/forest"
	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

const (
	probeRows = 64

	cloudWeight = 0.2
	cloudLabels = 200 // at which the clouds' weight has halved
	cloudTails  = 8   // the degrees of freedom of a cloud's Student t density
	sizeWeight  = 0.5 // of a class's log size in its cloud's score

	trees       = 64
	treeWeight  = 0.5
	treeLabels  = 40  // at which the trees have half their weight
	treeOverlap = 0.3 // the share of that weight which the rest gives up
	treeFloor   = 0.2 // the probability spread over all classes before the log
	treeRows    = 8192
)

// Classifier gives logits, as a weighted sum of the latent means, the clouds'
// scores and a forest's log probabilities. Its fields, and theirs, are part of the
// model file's format.
type Classifier struct {
	Classes  int
	Geometry geometry.Geometry
	Relevant relevance
	Mean     geometry.Expansion
	Clouds   clouds
	Trees    forest.Forest

	MeanWeight, CloudWeight, TreeWeight float64
}

// examples is the labels in pool order, with the inputs of the first treeRows.
type examples struct {
	x      vec.Mat
	labels []int
	seed   uint64
}

// classifier weighs the parts. Exact says that the posterior came from expectation
// propagation; otherwise its means are a mode, and need no tempering.
func (m *Latent) classifier(s Settings, known examples, exact bool) (*Classifier, error) {
	c := &Classifier{Classes: m.classes, Geometry: *m.space.geometry, Relevant: m.relevant, Mean: m.mean, MeanWeight: 1}
	n := float64(len(known.labels))
	if exact {
		// One typical variance tempers the means as well as each row's own would.
		probes := m.relevant.addTo(m.space.anchors.Range(0, min(probeRows, m.space.anchors.Len())))
		post := m.Posterior(probes)
		variances := post.Variance.RawMatrix().Data
		typical := floats.Sum(variances) / float64(len(variances))
		c.MeanWeight = 1 / math.Sqrt(1+typical/post.Noise)
	}
	if exact && n > 0 && !s.NoClouds {
		// The clouds are a crude model, and give way as labels accumulate.
		trust := 1 / (1 + n*n/(cloudLabels*cloudLabels))
		early, late := 1.08, 1.25
		if m.classes == 2 {
			early, late = 0.64, 1
		}
		if err := c.Clouds.fit(m, known.labels, 3*c.MeanWeight); err != nil {
			return nil, err
		}
		c.CloudWeight = cloudWeight * trust * early
		c.MeanWeight *= trust*early + (1-trust)*late
	}
	if n > 0 && !s.NoTrees {
		c.Trees = forest.Grow(c.Geometry.Columns(known.x, nil), known.labels[:known.x.Rows()], m.classes, trees, known.seed)
		c.TreeWeight = treeWeight * n / (n + treeLabels)
		rest := 1 - treeOverlap*c.TreeWeight
		c.MeanWeight, c.CloudWeight = rest*c.MeanWeight, rest*c.CloudWeight
	}
	return c, nil
}

// Points returns the views of the rows of x.
func (c *Classifier) Points(x vec.Mat) geometry.Points {
	return c.Relevant.addTo(c.Geometry.Embed(x, nil))
}

// Logits stores the logits of the points in the columns of dst.
func (c *Classifier) Logits(dst vec.Mat, p geometry.Points) {
	means(dst, c.Mean, p)
	vec.Scale(dst, c.MeanWeight)
	part := vec.New(dst.Rows(), dst.Cols())
	if c.CloudWeight > 0 {
		c.Clouds.score(part, p[kernel.Whitened])
		vec.Add(dst, c.CloudWeight, part)
	}
	if c.TreeWeight > 0 {
		c.Trees.Proba(part, p[kernel.Columns])
		for class := range c.Classes {
			floats.AddConst(treeFloor/float64(c.Classes), part.Row(class))
			vec.Log(part.Row(class), part.Row(class))
		}
		vec.Add(dst, c.TreeWeight, part)
	}
}

// Valid implements codec.Decoded.
func (c *Classifier) Valid() bool {
	widths := c.Geometry.Widths()
	widths[kernel.Relevant] = len(c.Relevant.Columns)
	columns, axes := widths[kernel.Columns], widths[kernel.Whitened]
	clouds := c.Clouds.Factor.Is(axes, axes) && c.Clouds.Centres.Is(axes, c.Classes) && len(c.Clouds.LogSizes) == c.Classes
	relevant := len(c.Relevant.Scales) == len(c.Relevant.Columns) &&
		!slices.ContainsFunc(c.Relevant.Columns, func(j int) bool { return j < 0 || j >= columns })
	return codec.ValidClasses(c.Classes) && c.Geometry.Valid() && relevant && c.Mean.Valid(latents(c.Classes), widths) &&
		(clouds || c.CloudWeight == 0) && c.Trees.Valid(columns, c.Classes)
}

// clouds is a Student t density for each class, fitted in the view Whitened to
// the pool rows that the class is given. The GP alone is too timid where a few
// labels settle well-parted classes. Nor does it see how large the classes are,
// since chosen rows are no fair sample.
type clouds struct {
	Factor   vec.Mat // Cholesky's, of the covariance that all share
	Centres  vec.Mat // a column for each class, divided by Factor
	LogSizes []float64
}

// fit shares out the anchors by softmax(sharpness·mean), and adds the
// labelled rows.
func (c *clouds) fit(m *Latent, labels []int, sharpness float64) error {
	anchors, known := m.relevant.addTo(m.space.anchors), m.mean.Basis[kernel.Whitened]
	n := anchors.Len()
	shares, x := vec.New(m.classes, n+known.Cols()), vec.New(known.Rows(), n+known.Cols())
	guessed := shares.Slice(0, m.classes, 0, n)
	m.Means(guessed, anchors)
	vec.Scale(guessed, sharpness)
	vec.Softmax(guessed, nil)
	for i, label := range labels {
		shares.Row(label)[n+i] = 1
	}
	vec.Copy(x.Slice(0, x.Rows(), 0, n), anchors[kernel.Whitened])
	vec.Copy(x.Slice(0, x.Rows(), n, x.Cols()), known)

	groups := geometry.FitGroups(x, vec.Product(x, x.T()), shares, 0)
	c.Factor, c.Centres = groups.Within, vec.Clone(groups.Means.T())
	if !vec.Cholesky(c.Factor) {
		return errors.New("the classes' covariance is not positive definite: set the GP's NoClouds")
	}
	vec.SolveLower(c.Factor, c.Centres)
	for _, size := range groups.Sizes {
		c.LogSizes = append(c.LogSizes, math.Log(size+0.02*float64(n)))
	}
	return nil
}

// score stores each class's log density at the points, up to a constant, plus
// a part of its log size.
func (c *clouds) score(dst, whitened vec.Mat) {
	x := vec.Clone(whitened)
	vec.SolveLower(c.Factor, x)
	vec.SqDist(dst, c.Centres.T(), x)
	for k, logSize := range c.LogSizes {
		d := dst.Row(k)
		vec.Affine(d, d, 1.0/cloudTails, 1)
		vec.Log(d, d)
		vec.Affine(d, d, -float64(cloudTails+x.Rows())/2, sizeWeight*logSize)
	}
}
