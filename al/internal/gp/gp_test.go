package gp_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/gp"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
	"github.com/querist-al/querist/al/learner"
)

// drawn returns a pool of standard normal rows, of which the first are labelled
// by the rule, and every row's class.
func drawn(t testing.TB, rows, columns, labels, classes int, rule func(x []float64) int) (learner.Sample, []int) {
	t.Helper()
	rng, x, truth := rand.New(rand.NewPCG(1, 2)), mat.NewDense(rows, columns, nil), make([]int, rows)
	x.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, x)
	for i := range truth {
		truth[i] = rule(x.RawRowView(i))
	}
	pool, err := learner.NewPool(x, 3)
	if err != nil {
		t.Fatal(err)
	}
	return learner.Sample{Pool: pool, Rows: index.UpTo(labels), Labels: truth[:labels], Classes: classes}, truth
}

func positive(x []float64) int {
	if x[0] > 0 {
		return 1
	}
	return 0
}

func gpFit(t testing.TB, g learner.GP, s learner.Sample) (learner.LatentModel, *mat.Dense) {
	t.Helper()
	m, err := g.Fit(s)
	if err != nil {
		t.Fatal(err)
	}
	p, err := learner.Proba(m, s.Pool.Matrix())
	if err != nil {
		t.Fatal(err)
	}
	return m.(learner.LatentModel), p
}

func classifier(t *testing.T, terms kernel.Sum, s learner.Sample) *gp.Classifier {
	t.Helper()
	_, later, err := gp.Fit(gp.Settings{Kernel: terms, NoTrees: true}, s.Pool, s.Rows, s.Labels, s.Classes)
	if err != nil {
		t.Fatal(err)
	}
	return later()
}

// unlabelledError returns the error rate on the rows after the labelled ones.
func unlabelledError(s learner.Sample, p *mat.Dense, truth []int) (rate float64) {
	for i := len(s.Rows); i < len(truth); i++ {
		if floats.MaxIdx(p.RawRowView(i)) != truth[i] {
			rate += 1 / float64(len(truth)-len(s.Rows))
		}
	}
	return rate
}

// The exact posterior comes from weighing draws of the prior by the likelihood.
func TestPropagationMatchesTheExactPosterior(t *testing.T) {
	const labels, points, draws = 4, 6, 200_000
	terms := kernel.Sum{{View: kernel.Constant, Weight: 0.5}, {View: kernel.Columns, Weight: 2, Length: 0.6}}
	phi := func(a float64) float64 { return math.Erfc(-a/math.Sqrt2) / 2 }
	for _, classes := range []int{2, 3} {
		s, _ := drawn(t, 30, 2, labels, classes, positive)
		s.Labels = []int{0, 1, 0, classes - 1}
		m, _ := gpFit(t, learner.GP{Kernel: terms, Fixed: true}, s)
		c := classifier(t, terms, s)
		p := c.Geometry.Embed(encoded.Of(s.Pool.Gather(index.UpTo(points))), nil)
		factor := geometry.Gram(c.Geometry.Kernel(terms), p, p)
		vec.Cholesky(factor)

		rng, noise := rand.New(rand.NewPCG(4, 5)), make([]float64, points)
		f, first, second, total := vec.New(map[int]int{2: 1, 3: 3}[classes], points), make([]float64, points), vec.New(points, points), 0.0
		for range draws {
			for c := range f.Rows() {
				for i := range noise {
					noise[i] = rng.NormFloat64()
				}
				vec.MulVec(f.Row(c), factor, noise)
			}
			w := 1.0
			for i, y := range s.Labels {
				for c := range classes {
					if c != y && classes == 2 {
						w *= phi(float64(1-2*y) * f.At(0, i))
					} else if c != y {
						w *= phi((f.At(y, i) - f.At(c, i)) / math.Sqrt2)
					}
				}
			}
			total += w
			vec.Axpy(first, w, f.Row(0))
			vec.RankOne(second, w, f.Row(0), f.Row(0))
		}

		post := m.Posterior(s.Pool, index.UpTo(points))
		scale := math.Sqrt(post.Noise)
		covariance, tolerance := post.Covariance(0), map[int]float64{2: 0.05, 3: 0.3}[classes]
		for i := range points {
			if got, want := post.Mean.At(0, i)/scale, first[i]/total; math.Abs(got-want) > tolerance/2 {
				t.Errorf("%d classes: the mean at row %d is %.3f, want %.3f", classes, i, got, want)
			}
			if math.Abs(post.Variance.At(0, i)-covariance.At(i, i)) > 1e-9 {
				t.Errorf("%d classes: the variance at row %d is not the covariance's diagonal", classes, i)
			}
			for j := range points {
				got, want := covariance.At(i, j)/(scale*scale), second.At(i, j)/total-first[i]*first[j]/(total*total)
				if math.Abs(got-want) > tolerance { // the classes are kept independent, which is not exact
					t.Errorf("%d classes: the covariance of rows %d and %d is %.3f, want %.3f", classes, i, j, got, want)
				}
			}
		}
	}
}

func TestGPFindsTheColumnThatMatters(t *testing.T) {
	s, truth := drawn(t, 400, 40, 40, 2, positive)
	_, p := gpFit(t, learner.GP{NoTrees: true}, s)
	scales := classifier(t, kernel.Default(), s).Mean.Kernel.Relevance()
	_, blind := gpFit(t, learner.GP{NoTrees: true, Kernel: kernel.Sum{{View: kernel.Columns, Weight: 10}}}, s)
	if got, other := unlabelledError(s, p, truth), unlabelledError(s, blind, truth); floats.MaxIdx(scales) != 0 || got > other/2 {
		t.Errorf("it gave the scales %.1f, for an error of %.3f against %.3f with all alike", scales, got, other)
	}
}

// The best possible log loss is the entropy of the rule's probabilities.
func TestGPLearnsHowNoisyTheLabelsAre(t *testing.T) {
	for name, c := range map[string]struct {
		chance func(x []float64) float64
		slack  float64
	}{
		"coin tosses":   {func([]float64) float64 { return 0.5 }, 0.02},
		"a rare class":  {func([]float64) float64 { return 0.08 }, 0.02},
		"a weak signal": {func(x []float64) float64 { return 1 / (1 + math.Exp(-x[0]/2)) }, 0.05},
		"no noise":      {func(x []float64) float64 { return float64(positive(x)) }, 0.08},
	} {
		rng := rand.New(rand.NewPCG(7, 8))
		s, _ := drawn(t, 1000, 8, 300, 2, func(x []float64) int { return positive([]float64{c.chance(x) - rng.Float64()}) })
		_, p := gpFit(t, learner.GP{}, s)
		excess := 0.0
		for i := 300; i < 1000; i++ {
			chance := c.chance(s.Pool.Row(i))
			excess += stat.KullbackLeibler([]float64{1 - chance, chance}, p.RawRowView(i)) / math.Ln2 / 700
		}
		if excess > c.slack {
			t.Errorf("%s: the log loss is %.3f bits above the best possible", name, excess)
		}
	}
}

func TestGPIgnoresUnits(t *testing.T) {
	s, _ := drawn(t, 200, 3, 20, 2, positive)
	x := s.Pool.Gather(index.UpTo(200))
	x.Apply(func(_, _ int, v float64) float64 { return math.Exp(v) }, x)
	var found []*mat.Dense
	for _, units := range [][]float64{{1, 1, 1}, {1e-9, 3, 1e9}} {
		var scaled mat.Dense
		scaled.Apply(func(_, j int, v float64) float64 { return (v + 5) * units[j] }, x)
		s.Pool, _ = learner.NewPool(&scaled, 1)
		_, p := gpFit(t, learner.GP{}, s)
		found = append(found, p)
	}
	if !mat.EqualApprox(found[0], found[1], 1e-6) {
		t.Error("other units gave other probabilities")
	}
}

func TestGPGainsFromLabelsPastItsBasis(t *testing.T) {
	const classes = 16
	cell := func(x []float64) int { return 8*positive(x) + 4*positive(x[1:]) + 2*positive(x[2:]) + positive(x[3:]) }
	s, truth := drawn(t, 3000, 4, 2500, classes, cell)
	many, p := gpFit(t, learner.GP{}, s)
	basis, few := classifier(t, kernel.Default(), s).Mean.Basis.Len(), s
	few.Rows, few.Labels = s.Rows[:250], s.Labels[:250]
	fewer, q := gpFit(t, learner.GP{}, few)
	if got, before := unlabelledError(s, p, truth), unlabelledError(s, q, truth); basis != 512 || got > 0.6*before {
		t.Errorf("2,500 labels on %d rows gave an error of %.3f, and 250 gave %.3f", basis, got, before)
	}
	rows := index.UpTo(2600)[2500:]
	if got, before := mat.Sum(many.Posterior(s.Pool, rows).Variance), mat.Sum(fewer.Posterior(s.Pool, rows).Variance); !(0 < got && got < before) {
		t.Errorf("the variances went from %.1f to %.1f", before, got)
	}
}

func TestGPOnAwkwardPools(t *testing.T) {
	for name, c := range map[string]struct {
		rows, columns, labels, classes int
		value                          func(i, j int, v float64) float64
	}{
		"one row":         {1, 3, 1, 2, nil},
		"two rows":        {2, 100, 2, 3, nil},
		"wide":            {30, 2000, 10, 2, nil},
		"100 classes":     {200, 5, 20, 100, nil},
		"wide and equal":  {40, 300, 6, 2, func(int, int, float64) float64 { return 7 }},
		"many equal":      {400, 2, 400, 10, func(int, int, float64) float64 { return 7 }},
		"three kinds":     {400, 60, 400, 10, func(i, j int, _ float64) float64 { return float64((i + j) % 3) }},
		"a wild value":    {100, 3, 10, 2, func(i, j int, v float64) float64 { return v + 1e100*float64(1-min(1, i+j)) }},
		"one row differs": {5000, 2, 5, 2, func(i, _ int, _ float64) float64 { return float64(min(i, 1)) }},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := drawn(t, c.rows, c.columns, c.labels, c.classes, positive)
			if x := s.Pool.Matrix(); c.value != nil {
				x.Apply(c.value, x)
				s.Pool, _ = learner.NewPool(x, 1)
			}
			m, p := gpFit(t, learner.GP{}, s)
			if v := mat.Sum(m.Posterior(s.Pool, []int{0}).Variance); !(v >= 0 && v < 1e6) || !(mat.Min(p) > 0) {
				t.Errorf("the variances sum to %g, and the least probability is %g", v, mat.Min(p))
			}
		})
	}
}

func TestGPExplainsBadInput(t *testing.T) {
	s, _ := drawn(t, 50, 2, 10, 2, positive)
	m, _ := gpFit(t, learner.GP{}, s)
	_, badKernel := learner.GP{Kernel: kernel.Sum{{View: kernel.Graph}}}.Fit(s)
	_, narrow := m.Logits(mat.NewDense(1, 1, nil))
	_, missing := m.Logits(mat.NewDense(2, 2, []float64{0, 0, 0, math.NaN()}))
	_, infinite := m.Logits(mat.NewDense(1, 2, []float64{math.Inf(1), 0}))
	for want, err := range map[string]error{"Weight 0": badKernel, "1 columns": narrow, "row 1": missing, "row 0": infinite} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func BenchmarkGPFit(b *testing.B) {
	s, _ := drawn(b, 1000, 16, 200, 3, func(x []float64) int { return floats.MaxIdx(x[:3]) })
	for b.Loop() {
		if _, err := (learner.GP{}).Fit(s); err != nil {
			b.Fatal(err)
		}
	}
}

// A pool keeps its latest exact fit, which must serve only the labels and settings that made it.
func TestEarlierFitsLeaveNoTrace(t *testing.T) {
	const classes, labels = 40, 260 // of which 215 are fitted exactly
	rule := func(x []float64) int { return int(math.Abs(x[0])*15) % classes }
	used, truth := drawn(t, 400, 3, labels, classes, rule)
	gpFit(t, learner.GP{}, used)
	first, last := used.Pool.First(1, used.Rows)[0], used.Pool.First(labels, used.Rows)[labels-1]
	for _, step := range []struct {
		g       learner.GP
		changed int
	}{{learner.GP{}, last}, {learner.GP{}, first}, {learner.GP{Fixed: true}, last}} {
		fresh, _ := drawn(t, 400, 3, labels, classes, rule)
		truth[step.changed] = (truth[step.changed] + 1) % classes
		fresh.Labels = used.Labels
		_, want := gpFit(t, step.g, fresh)
		if _, got := gpFit(t, step.g, used); !mat.Equal(got, want) {
			t.Errorf("%v, with a new label for row %d, depends on the fits before", step.g, step.changed)
		}
	}
}

func TestAClassWithoutALabelKeepsLaplacesShare(t *testing.T) {
	for _, labels := range []int{20, 100} {
		s, _ := drawn(t, 256, 3, labels, 2, func([]float64) int { return 0 })
		_, p := gpFit(t, learner.GP{}, s)
		if share, want := stat.Mean(mat.Col(nil, 1, p), nil), 1/float64(labels+2); math.Abs(share/want-1) > 0.2 {
			t.Errorf("after %d labels of one class, the other has the share %g, want %g", labels, share, want)
		}
	}
}
