package learner

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/gp"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/response"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

// GP is a Gaussian-process classifier on geometry learnt from the unlabelled
// pool, and the default learner. Its model is a [LatentModel].
//
// It learns the views of package kernel once for each pool, from the first
// 2,048 rows in pool order. It then fits one latent function for two classes,
// or one for each of more, by expectation propagation, while the evidence
// adjusts the weights of the kernel's terms and the scale of each column.
// That costs the cube of the labels, up to 736 of them for two classes, 341 for
// ten and 158 for a hundred. Past that, every label still counts, but the
// functions rest on at most 512 rows and a slope for each term of the view
// Phrases, and the cost is linear in the labels.
//
// Its logits are a weighted sum of the latent means and the log votes of a random
// forest. The weights are those that best predict labels left out of the fit, and where
// that is no better than chance the logits shrink towards the class shares. On text, if
// the kernel has both Words and Phrases, they are then self-trained on those 2,048 rows.
// See docs/default-method.md.
//
// For a numeric target, see [GP.FitNumbers].
type GP struct {
	// Kernel gives the terms and their prior weights. Empty means kernel.Default(), or
	// kernel.ForNumbers() for a numeric target.
	Kernel kernel.Sum
	// Fixed keeps the terms' weights as they are given. Otherwise all but the constant's
	// start at log₂(classes)^1.5 times that, or at that for numbers, and then follow the labels.
	Fixed bool
	// NoTrees leaves out the random forest that has a say in the probabilities,
	// though not in the latent functions. It catches thresholds on single columns.
	NoTrees bool
}

// String returns "GP", with the settings that differ from the default.
func (g GP) String() string {
	return name.With("GP",
		name.If(len(g.Kernel) > 0 && !slices.Equal(g.Kernel, kernel.Default()), "%v", g.Kernel),
		name.If(g.Fixed, "fixed"), name.If(g.NoTrees, "no trees"))
}

// Fit implements [Learner].
func (g GP) Fit(s Sample) (Model, error) {
	if err := cmp.Or(s.Check(), g.Kernel.Check()); err != nil {
		return nil, err
	}
	if len(g.Kernel) == 0 {
		g.Kernel = kernel.Default()
	}
	s = s.sortedBy(s.Pool.Rank) // so that not even rounding depends on the order
	latent, classifier, err := gp.Fit(gp.Settings(g), s.Pool, s.Rows, s.Labels, s.Classes)
	if err != nil {
		return nil, err
	}
	return &gpModel{latent, classifier}, nil
}

// gpModel is the model of [GP].
type gpModel struct {
	latent     *gp.Latent
	classifier func() *gp.Classifier
}

// Logits implements [Model].
func (m *gpModel) Logits(x mat.Matrix) (*mat.Dense, error) {
	c := m.classifier()
	return eachBlock(x, c.Geometry.Width, c.Classes, c.Predict)
}

// Remembers implements encoded.Rememberer.
func (m *gpModel) Remembers() {}

// Posterior implements [LatentModel].
func (m *gpModel) Posterior(pool *Pool, rows []int) Posterior {
	return posteriorOf(m.BlockPosterior(pool, rows))
}

// BlockPosterior implements pooled.LatentModel.
func (m *gpModel) BlockPosterior(p pooled.Pool, rows []int) pooled.Posterior {
	return m.latent.Posterior(m.latent.Points(p, rows))
}

// BlockLogits implements pooled.Model.
func (m *gpModel) BlockLogits(dst vec.Mat, p pooled.Pool, rows []int) error {
	m.latent.Evaluate(dst, p, rows, m.classifier().Logits)
	return nil
}

// BlockMeans implements pooled.LatentModel.
func (m *gpModel) BlockMeans(dst vec.Mat, p pooled.Pool, rows []int) {
	m.latent.Evaluate(dst, p, rows, m.latent.Means)
}

// FitNumbers implements [Regressor]. Its model is a [LatentNumberModel].
//
// The evidence sets the kernel, the noise, and a logarithm for a skewed target. A label
// far from what the others predict is drawn in, so a mistyped one does little harm. The
// prediction blends the function with a forest, by their errors on labels left out, and
// those errors set the intervals too. The cost is cubic up to 400 labels, and linear
// from 1,024. See docs/numbers.md.
func (g GP) FitNumbers(s Sample) (NumberModel, error) {
	if err := cmp.Or(s.CheckNumbers(), g.Kernel.Check()); err != nil {
		return nil, err
	}
	if len(g.Kernel) == 0 {
		g.Kernel = kernel.ForNumbers()
	}
	s = s.sortedBy(s.Pool.Rank)
	regression, regressor, err := gp.Regress(gp.Settings(g), s.Pool, s.Rows, s.Values)
	if err != nil {
		return nil, err
	}
	return &gpNumberModel{regression, regressor}, nil
}

// gpNumberModel is the model of [GP] for numbers.
type gpNumberModel struct {
	regression *gp.Regression
	regressor  func() *gp.Regressor
}

// Estimates implements [NumberModel].
func (m *gpNumberModel) Estimates(x mat.Matrix) (*mat.Dense, error) {
	r := m.regressor()
	return eachBlock(x, r.Geometry.Width, response.Parts, r.Estimates)
}

// Remembers implements encoded.Rememberer.
func (m *gpNumberModel) Remembers() {}

// Posterior implements [LatentNumberModel].
func (m *gpNumberModel) Posterior(pool *Pool, rows []int) Posterior {
	return posteriorOf(m.regression.Posterior(m.regression.Points(pool, rows)))
}
