package density

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/pca"
	"github.com/querist-al/querist/al/internal/vec"
)

const (
	fitRows    = 20_000 // of each sample
	tuneRows   = 1500
	folds      = 3
	ratioLimit = 1e4 // estimates, saved ones too, are clipped to [1/ratioLimit, ratioLimit]

	// clearGain is the gain over the constant 1, in standard errors, that shows the
	// samples to differ. By chance, the best of many settings often gains one or two.
	clearGain = 2.5
)

// candidate is one setting of an estimator. Its fit method does the work that
// all penalties share, and returns a function that does the rest.
type candidate struct {
	setting string
	fit     func(p pair) func(penalty float64) function
}

// family is the settings among which an estimator chooses.
type family struct {
	name       string
	candidates []candidate
	penalties  []float64 // strongest first
	rows       int       // of each sample, for the final fit
	relative   float64   // α, if the functions estimate the α-relative ratio
	untested   bool      // the caller has its own test of whether the samples differ
}

// byWidth returns a candidate for each kernel width, given as a multiple of the radius.
func byWidth(widths []float64, fit func(p pair, sd float64) func(penalty float64) function) []candidate {
	candidates := make([]candidate, len(widths))
	for i, width := range widths {
		candidates[i] = candidate{fmt.Sprintf("kernel width %g of the data's radius", width),
			func(p pair) func(float64) function { return fit(p, width*p.radius) }}
	}
	return candidates
}

// fitRatio selects a setting and fits it.
func (f family) fitRatio(source, target mat.Matrix) (Ratio, error) {
	s, t, err := samplesOf(source, target)
	if err != nil {
		return nil, err
	}
	return f.fit(draw(s, f.rows), draw(t, f.rows))
}

// fit takes samples that are in random order already.
func (f family) fit(s, t vec.Mat) (*fitted, error) {
	axes, err := pca.Fit(stack(s, t).Dense(), pca.Settings{Standardise: true})
	if err != nil {
		return nil, err
	}
	p := newPair(axes, s, t)
	constant := func(why string) *fitted {
		return newFitted(f.name, why+", so the ratio is 1", space{Columns: s.Cols()}, p, one)
	}
	if axes.Dims() == 0 || p.fewest() < 2 {
		return constant("too few distinct rows to compare"), nil
	}
	best := f.choose(p.head(tuneRows))
	moved := movedColumns(s, t)
	if differ := f.untested || len(moved) > 0 || best.clearest > clearGain; !differ {
		return constant("the samples differ no more than by chance"), nil
	}
	// Tables often differ in a few columns, which the others would drown.
	if len(moved) > 0 && len(moved) < s.Cols() {
		narrow := axes.Columns(moved)
		q := newPair(narrow, s, t)
		if other := f.choose(q.head(tuneRows)); other.loss < best.loss {
			axes, p, best = narrow, q, other
			best.setting += fmt.Sprintf(", on %d of %d columns", len(moved), s.Cols())
		}
	}
	if !best.useful {
		return constant("no setting told held-out rows apart"), nil
	}
	return newFitted(f.name, best.setting, spaceOf(axes), p, best.fit(p)(best.penalty)), nil
}

// movedColumns returns up to 32 columns that differ most, of those that differ by more than chance.
func movedColumns(s, t vec.Mat) []int {
	const most, level = 32, 0.05
	var moved []int
	for _, c := range compareColumns(s, t) {
		if c.P < level && len(moved) < most {
			moved = append(moved, c.index)
		}
	}
	return moved
}

// choice is the outcome of cross-validation.
type choice struct {
	candidate
	penalty, loss float64
	useful        bool    // it beats the constant 1 by a standard error
	clearest      float64 // the most standard errors by which any setting does
}

// choose returns the setting with the least cross-validated loss.
//
// A ratio r says that a point is from the source with probability r/(1 + r), and
// the loss is the log loss of that. The squared error and the likelihood that
// uLSIF and KLIEP minimise would also serve, but a few points dominate them.
func (f family) choose(p pair) choice {
	k := min(folds, p.fewest())
	type losses struct{ source, target []float64 }
	results := make([]losses, len(f.candidates)*len(f.penalties))
	parallel.Chunks(len(f.candidates), 1, func(c, _ int) {
		for part := range k {
			kept, held := p.split(part, k)
			solve := f.candidates[c].fit(kept)
			for j, penalty := range f.penalties {
				ratio, l := solve(penalty), &results[c*len(f.penalties)+j]
				l.source = append(l.source, f.loss(ratio, held.source, -1)...)
				l.target = append(l.target, f.loss(ratio, held.target, 1)...)
			}
		}
	})
	const guessing = 2 * math.Ln2
	const worthless = guessing - 1e-9
	best := choice{loss: worthless}
	for i, l := range results {
		meanS, varS := stat.MeanVariance(l.source, nil)
		meanT, varT := stat.MeanVariance(l.target, nil)
		loss := meanS + meanT
		gain := (guessing - loss) / math.Sqrt(varS/float64(len(l.source))+varT/float64(len(l.target)))
		if loss < worthless {
			best.clearest = max(best.clearest, gain)
		}
		if loss < best.loss {
			best = choice{f.candidates[i/len(f.penalties)], f.penalties[i%len(f.penalties)], loss, gain > 1, best.clearest}
		}
	}
	if len(f.penalties) > 1 {
		best.setting += fmt.Sprintf(", penalty %g", best.penalty)
	}
	return best
}

// loss returns ln(1 + r^sign) at each point.
func (f family) loss(ratio function, u vec.Mat, sign float64) []float64 {
	r := make([]float64, u.Cols())
	ratio.store(r, u)
	if a := f.relative; a > 0 {
		for i, v := range r {
			r[i] = (1 - a) * v / max(1-a*v, 0)
		}
	}
	clip(r, 1/ratioLimit, ratioLimit)
	vec.Log(r, r)
	vec.Exp(r, r, sign)
	vec.Affine(r, r, 1, 1)
	vec.Log(r, r)
	return r
}
