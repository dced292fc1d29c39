package gp

import (
	"math"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/forest"
	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/response"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

const (
	treeShare, treeShareSD = 0.4, 0.15 // the prior on the trees' weight

	// The kernel was fitted to every label, so even held-out residuals are too small, as if
	// this many labels, and so many more times the root of the columns, had none.
	fittedLabels, fittedPerColumn = 8, 0.6
	priorLabels                   = 10 // bound that widening when labels are few
)

var numberTrees = forest.Settings{Trees: 64, Tries: 3, Leaf: 2, Folds: 8}

// Regressor gives estimates, from a weighted mean of the function and a forest on the
// warped scale. Its fields, and theirs, are part of the model file's format.
type Regressor struct {
	Geometry geometry.Geometry
	Mean     geometry.Expansion
	Gain     vec.Mat
	Noise    float64
	Wordless []float64 // for each text column, the further noise of a row in which it has no known word
	Warp     response.Warp

	Trees      forest.Forest
	TreeWeight float64
	Reach      float64 // of an interval either way, in standard deviations
}

// regressor weighs the function and the trees by how well they predict the labels that
// they were fitted without, and sets the intervals by what is left. The inputs x are those of the first labels.
func (m *Regression) regressor(s Settings, x vec.Mat, seed uint64) *Regressor {
	r := &Regressor{Geometry: *m.space.geometry, Mean: m.mean, Gain: m.gain, Noise: m.noise, Warp: m.warp}
	n := x.Rows()
	z, votes := m.warp.All(m.kept[:n]), vec.New(forest.Moments, n)
	if n >= numberTrees.Folds && !s.NoTrees && r.Geometry.Table != nil {
		r.Trees, votes = numberTrees.GrowNumbers(r.Geometry.Columns(x), z, seed)
		r.TreeWeight = m.treeWeight(z, votes.Row(0))
	}
	residuals := m.warp.All(m.given[:n])
	for i := range residuals {
		residuals[i] -= r.blend(m.heldOut[i], votes.At(0, i))
	}
	for column := range r.Geometry.Texts {
		r.Wordless = append(r.Wordless, wordlessNoise(r.Geometry.Wordless(x, column), residuals, m.heldOutVariance))
	}
	for i, further := range r.furtherNoise(x) {
		residuals[i] /= math.Sqrt(m.heldOutVariance[i] + further)
	}
	widening := (fittedLabels + fittedPerColumn*math.Sqrt(float64(r.Geometry.Widths()[kernel.Columns]))) / float64(n+priorLabels)
	r.Reach = response.Reach(residuals) * (1 + widening)
	return r
}

// wordlessNoise returns by how much the squared residuals of wordless rows exceed their variances.
// The text may explain all of the target, so the mean starts from one row with all its variance.
func wordlessNoise(wordless []int, residuals, variances []float64) float64 {
	excess := 1.0
	for _, i := range wordless {
		excess += residuals[i]*residuals[i] - variances[i]
	}
	return max(0, excess/float64(1+len(wordless)))
}

// furtherNoise returns that of each row of x: the largest among the text columns that it lacks.
func (r *Regressor) furtherNoise(x vec.Mat) []float64 {
	further := make([]float64, x.Rows())
	for column, noise := range r.Wordless {
		for _, i := range r.Geometry.Wordless(x, column) {
			further[i] = max(further[i], noise)
		}
	}
	return further
}

// treeWeight returns the mode of the trees' share, under a normal prior, by least squares on the labels' own scale.
func (m *Regression) treeWeight(z, votes []float64) float64 {
	var along, apart, left float64
	for i, vote := range votes {
		_, slope := m.warp.Inverse((z[i] + m.heldOut[i]) / 2)
		slope /= m.warp.Unit
		residual, difference := slope*(z[i]-m.heldOut[i]), slope*(vote-m.heldOut[i])
		along, apart, left = along+residual*difference, apart+difference*difference, left+residual*residual
	}
	variance := (left + 1e-12) / float64(len(z))
	share, _ := normal(treeShare, treeShareSD).times(gaussian{apart / variance, along / variance}).moments()
	return min(1, max(0, share))
}

func (r *Regressor) blend(mean, vote float64) float64 { return mean + r.TreeWeight*(vote-mean) }

// Estimates stores those of the rows of x in the columns of dst.
func (r *Regressor) Estimates(dst vec.Mat, x encoded.Rows) {
	r.Geometry.Lend(x, nil, func(p geometry.Points) { r.estimates(dst, p, r.furtherNoise(vec.Of(x.Dense))) })
}

func (r *Regressor) estimates(dst vec.Mat, p geometry.Points, furtherNoise []float64) {
	post, votes := posterior(r.Mean, []vec.Mat{r.Gain}, p), vec.New(forest.Moments, p.Len())
	r.Trees.Proba(votes, p.Dense[kernel.Columns])
	for i, further := range furtherNoise {
		mean, sd := r.blend(post.Mean.At(0, i), votes.At(0, i)), math.Sqrt(post.Variance.At(0, i)+r.Noise+further)
		expected := r.Warp.Expected(mean, sd)
		lower, _ := r.Warp.Inverse(mean - r.Reach*sd)
		upper, _ := r.Warp.Inverse(mean + r.Reach*sd)
		dst.Row(response.Mean)[i], dst.Row(response.Lower)[i], dst.Row(response.Upper)[i] = expected, min(lower, expected), max(upper, expected)
	}
}

// Valid implements codec.Decoded.
func (r *Regressor) Valid() bool {
	return r.Geometry.Valid() && len(r.Wordless) <= len(r.Geometry.Texts) && r.Mean.Valid(1, &r.Geometry) && r.Mean.HasBasisWords() &&
		r.Gain.Is(r.Mean.Basis.Len(), r.Mean.Basis.Len()) && r.Trees.Restore(r.Geometry.Widths()[kernel.Columns], forest.Moments)
}
