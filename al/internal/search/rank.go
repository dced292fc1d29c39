package search

import (
	"errors"
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/forest"
	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/top"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
	"github.com/querist-al/querist/al/strategy"
)

const (
	shortlist = 2048 // the rows of a large pool that pass the screen
	finalists = 512  // the best rows, which are then compared with each miss

	constantWeight = 0.6 // the prior variance of the intercept
	// Text that is like no label is unlikely to be a hit. In columns, such a row is
	// worth a look, unless it is in a crowd; presumed misses mark the crowds.
	textOffset     = -4.5
	textHitWeight  = 5
	presumed       = 60
	presumedWeight = 0.3

	treeWeight = 0.65 // of their log odds
	treeHits   = 5    // at which the trees have half that
	treeFloor  = 0.05 // added to each share of the votes, which may be 0

	newtonSteps    = 6
	leastCurvature = 0.02
)

var trees = forest.Settings{Trees: 48, Tries: 4, Leaf: 1}

// A blend is the weights of the two kinds of term, in a table that has both.
type blend struct{ columns, text, logPrior float64 }

var blends = []blend{{0.02, 1, 0}, {0.25, 1, -1}, {1, 0.3, -2}}

// example is a row that a model learns from.
type example struct {
	row    int
	hit    bool
	weight float64
}

// rank returns the k candidates that the search's own model finds likeliest.
func rank(q strategy.Query, class int, bonus func(row int) float64, k int) ([]int, error) {
	s, err := spacesOf(q.Pool)
	if err != nil {
		return nil, err
	}
	var examples []example
	if s.full.columns != nil {
		for _, row := range index.Draw(q.Rand(), q.Candidates, min(presumed, len(q.Candidates))) {
			examples = append(examples, example{row, false, presumedWeight})
		}
	}
	for i, row := range q.Rows {
		examples = append(examples, example{row, q.Labels[i] == class, 1})
	}
	rows := q.Candidates
	if s.screen != nil {
		if rows, err = s.screen.best(q, examples, rows, bonus, max(shortlist, 2*k)); err != nil {
			return nil, err
		}
	}
	return s.full.best(q, examples, rows, bonus, k)
}

// best fits a model in the space, and returns the k rows that it scores highest.
func (s *space) best(q strategy.Query, examples []example, rows []int, bonus func(row int) float64, k int) ([]int, error) {
	m, err := s.fit(examples, q.Pool.Seed())
	if err != nil {
		return nil, err
	}
	scores := m.logits(rows)
	for i, row := range rows {
		scores[i] += bonus(row)
	}
	if m.missKernel != nil {
		at := highest(q, rows, scores, max(finalists, 2*k))
		rows, scores = index.Take(rows, at), index.Take(scores, at)
		m.penalise(scores, rows)
	}
	return index.Take(rows, highest(q, rows, scores, k)), nil
}

// highest returns the positions of the k highest scores of some rows, with ties in pool order.
func highest(q strategy.Query, rows []int, scores []float64, k int) []int {
	best := top.New(k)
	for i, score := range scores {
		if score >= best.Floor() {
			best.Offer(top.Entry{Score: score, Rank: q.Pool.Rank(rows[i]), Row: i})
		}
	}
	return best.Rows()
}

// model is kernel logistic regression, plus the log odds of some trees' votes.
type model struct {
	*space
	mean               geometry.Expansion
	forest             forest.Forest
	offset, treeWeight float64
	misses             []int           // their places in the mean's basis
	missKernel         geometry.Kernel // nil if there is no penalty
}

// penalise lowers each row's score by its likeness to the nearest miss.
func (m *model) penalise(scores []float64, rows []int) {
	likeness := geometry.Gram(m.missKernel, m.points(rows), m.mean.Basis.Take(m.misses))
	for i := range scores {
		scores[i] -= slices.Max(likeness.Row(i))
	}
}

func (m *model) logits(rows []int) []float64 {
	logits := make([]float64, len(rows))
	if m.mean.Kernel == nil {
		return logits
	}
	parallel.Chunks(len(rows), vec.Block, func(lo, hi int) {
		p, z := m.points(rows[lo:hi]), logits[lo:hi]
		m.mean.Evaluate(vec.Wrap(z, 1, len(z)), p)
		if vec.Affine(z, z, 1, m.offset); m.forest == nil {
			return
		}
		votes := vec.New(2, len(z))
		m.forest.Proba(votes, p.Dense[kernel.Columns])
		for i := range z {
			z[i] += m.treeWeight * math.Log((votes.At(1, i)+treeFloor)/(votes.At(0, i)+treeFloor))
		}
	})
	return logits
}

func rowsOf(examples []example) []int {
	rows := make([]int, len(examples))
	for i, e := range examples {
		rows[i] = e.row
	}
	return rows
}

// fit returns the model of examples that come in random order. Of too many, it keeps those
// that a model of the first ones gets most wrong, and a sample to stand for the rest.
func (s *space) fit(examples []example, seed uint64) (*model, error) {
	m, err := s.fitAll(examples[:min(len(examples), s.basis)], seed)
	if err != nil || len(examples) <= s.basis {
		return m, err
	}
	worst := top.New(s.basis / 2)
	for i, logit := range m.logits(rowsOf(examples)) {
		if examples[i].hit {
			logit = -logit
		}
		worst.Offer(top.Entry{Score: logit, Rank: uint64(i), Row: i})
	}
	rest := index.Without(index.UpTo(len(examples)), worst.Rows())
	kept := index.Take(examples, rest[:s.basis/2])
	for i := range kept {
		kept[i].weight *= float64(len(rest)) / float64(len(kept))
	}
	return s.fitAll(append(kept, index.Take(examples, worst.Rows())...), seed)
}

func (s *space) fitAll(examples []example, seed uint64) (*model, error) {
	m := &model{space: s}
	if len(examples) == 0 {
		return m, nil
	}
	choices := blends
	if s.text == nil {
		choices = []blend{{columns: 1}}
	} else if s.columns == nil {
		choices = []blend{{text: 1}}
	}
	points := s.points(rowsOf(examples))
	columns, text := geometry.Gram(s.columns, points, points), geometry.Gram(s.text, points, points)
	hitWeight := 1.0
	if s.text != nil {
		m.offset, hitWeight = textOffset, textHitWeight
	}
	var alpha []float64
	chosen, most := blend{}, math.Inf(-1)
	for _, b := range choices {
		gram := vec.Wrap(slices.Repeat([]float64{constantWeight}, len(examples)*len(examples)), len(examples), len(examples))
		vec.Add(gram, b.columns, columns)
		vec.Add(gram, b.text, text)
		if a, evidence := logistic(gram, examples, m.offset, hitWeight); evidence+b.logPrior > most {
			alpha, chosen, most = a, b, evidence+b.logPrior
		}
	}
	if alpha == nil {
		return nil, errors.New("the labelled rows could not be fitted; look for values of an extreme size")
	}
	m.mean = geometry.Expand(slices.Concat(times(s.columns, chosen.columns), times(s.text, chosen.text)), points, vec.Wrap(alpha, 1, len(alpha)))
	classes, hits := make([]int, len(examples)), 0
	for i, e := range examples {
		if m.offset += constantWeight * alpha[i]; e.hit {
			classes[i], hits = 1, hits+1
		} else {
			m.misses = append(m.misses, i)
		}
	}
	if m.misses != nil {
		m.missKernel = times(s.penalty, chosen.text)
	}
	if s.trees && hits > 0 {
		m.forest, _ = trees.Grow(points.Dense[kernel.Columns], classes, 2, seed+uint64(len(examples)))
		m.treeWeight = treeWeight * chosen.columns * float64(hits) / float64(hits+treeHits)
	}
	return m, nil
}

func times(k geometry.Kernel, factor float64) geometry.Kernel {
	k = slices.Clone(k)
	for i := range k {
		k[i].Weight *= factor
	}
	return k
}

// logistic returns the α for which offset + gram·α is the posterior mode of the logits,
// and Laplace's approximation of the log evidence, which is NaN if gram is indefinite.
func logistic(gram vec.Mat, examples []example, offset, hitWeight float64) (alpha []float64, evidence float64) {
	n := len(examples)
	alpha, factor := make([]float64, n), vec.New(n, n)
	f := make([]float64, n)
	for range newtonSteps {
		vec.Copy(factor, gram)
		evidence = -vec.Dot(alpha, f) / 2
		for i, e := range examples {
			p := 1 / (1 + math.Exp(-f[i]-offset))
			residual := -p
			if e.hit {
				residual, e.weight = 1-p, hitWeight*e.weight
			}
			// The floors keep a step short where the logit is far out.
			curvature := max(p*(1-p), leastCurvature, math.Abs(residual)/4)
			alpha[i] = f[i] + residual/curvature
			factor.Row(i)[i] += 1 / (e.weight * curvature)
			evidence += e.weight*math.Log(1-math.Abs(residual)+1e-12) - math.Log(e.weight*curvature)/2
		}
		if !vec.Cholesky(factor) {
			return nil, math.NaN()
		}
		for i := range n {
			evidence -= math.Log(factor.At(i, i))
		}
		vec.SolveVec(factor, alpha)
		vec.MulVec(f, gram, alpha)
	}
	return alpha, evidence
}
