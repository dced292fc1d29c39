package strategy

import (
	"cmp"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/querist-al/querist/al/learner"
)

// blobQuery returns a query on n rows around one centre a class, the first
// twelve of them labelled.
func blobQuery(t *testing.T, n, classes int) Query {
	t.Helper()
	rng := rand.New(rand.NewPCG(5, 6))
	x := mat.NewDense(n, 3, nil)
	x.Apply(func(i, j int, _ float64) float64 {
		return float64(j+1) * (2*math.Cos(float64(2*(i%classes)+j)) + rng.NormFloat64())
	}, x)
	return queryOn(t, learner.Logistic{}, x, 12, classes)
}

func queryOn(t *testing.T, l learner.Learner, x *mat.Dense, labels, classes int) Query {
	t.Helper()
	pool, err := learner.NewPool(x, 3)
	if err != nil {
		t.Fatal(err)
	}
	s := learner.Sample{Pool: pool, Classes: classes}
	var candidates []int
	for row := range pool.Len() {
		if row < labels {
			s.Rows, s.Labels = append(s.Rows, row), append(s.Labels, row%classes)
		} else {
			candidates = append(candidates, row)
		}
	}
	return NewQuery(l, s, candidates)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func probaOf(m learner.Model, q Query) *mat.Dense { return must(learner.Proba(m, q.Pool.Matrix())) }

// zScores standardises the pool with gonum.
func zScores(q Query) *mat.Dense {
	z := mat.DenseCopyOf(q.Pool.Matrix())
	for j := range q.Pool.Dim() {
		column := mat.Col(nil, j, z)
		mean, sd := stat.PopMeanStdDev(column, nil)
		floats.AddConst(-mean, column)
		floats.Scale(1/sd, column)
		z.SetCol(j, column)
	}
	return z
}

// gradient returns (p − e_y) ⊗ (1, z) in full.
func gradient(p []float64, y int, z []float64) (g []float64) {
	for k, residual := range p {
		if k == y {
			residual--
		}
		for _, v := range append([]float64{1}, z...) {
			g = append(g, residual*v)
		}
	}
	return g
}

// checkTop fails unless s chooses five candidates with the five highest scores.
func checkTop(t *testing.T, s Strategy, q Query, score func(row int) float64) {
	t.Helper()
	scores := map[int]float64{}
	for _, row := range q.Candidates {
		scores[row] = score(row)
	}
	want := slices.SortedFunc(slices.Values(q.Candidates), func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })[:5]
	got := must(s.Select(q, 5))
	for i, row := range want {
		if math.Abs(scores[got[i]]-scores[row]) > 1e-9 {
			t.Errorf("%v with %d classes chose %v, want %v", s, q.Classes, got, want)
			return
		}
	}
}

func TestPointwiseScoresMatchTheirFormulas(t *testing.T) {
	for _, classes := range []int{2, 4} {
		q := blobQuery(t, 600, classes)
		p, z, centres := probaOf(must(q.Model()), q), zScores(q), q.Pool.First(256, nil)
		descending := func(row int) []float64 {
			sorted := slices.Sorted(slices.Values(p.RawRowView(row)))
			slices.Reverse(sorted)
			return sorted
		}
		checkTop(t, Margin{}, q, func(row int) float64 { return descending(row)[1] - descending(row)[0] })
		checkTop(t, LeastConfidence{}, q, func(row int) float64 { return -descending(row)[0] })
		checkTop(t, Entropy{}, q, func(row int) float64 { return stat.Entropy(p.RawRowView(row)) })
		checkTop(t, ModelChange{}, q, func(row int) (length float64) {
			for y, py := range p.RawRowView(row) {
				length += py * floats.Norm(gradient(p.RawRowView(row), y, z.RawRowView(row)), 2)
			}
			return length
		})
		checkTop(t, InformationDensity{Beta: 2}, q, func(row int) float64 {
			similarity := 0.0
			for _, other := range centres {
				similarity += math.Exp(-math.Pow(floats.Distance(z.RawRowView(row), z.RawRowView(other), 2), 2)/3) / 256
			}
			return stat.Entropy(p.RawRowView(row)) * similarity * similarity
		})
	}
}

func TestCommitteeScoresMatchTheirFormulas(t *testing.T) {
	q := blobQuery(t, 60, 3)
	var members []*mat.Dense
	for _, m := range must(bagged(q, 10, fit)) {
		members = append(members, probaOf(m, q))
	}
	mean := func(row int) []float64 {
		p := make([]float64, 3)
		for _, m := range members {
			floats.AddScaled(p, 0.1, m.RawRowView(row))
		}
		return p
	}
	checkTop(t, Committee{}, q, func(row int) float64 {
		votes := make([]float64, 3)
		for _, m := range members {
			votes[floats.MaxIdx(m.RawRowView(row))] += 0.1
		}
		return stat.Entropy(votes)
	})
	checkTop(t, BALD{}, q, func(row int) (divergence float64) {
		for _, m := range members {
			divergence += 0.1 * stat.KullbackLeibler(m.RawRowView(row), mean(row))
		}
		return divergence
	})
	checkTop(t, EPIG{}, q, func(row int) (gain float64) {
		for target := range 60 {
			for y := range 3 {
				for other := range 3 {
					joint := 0.0
					for _, m := range members {
						joint += 0.1 * m.At(row, y) * m.At(target, other)
					}
					gain += joint * math.Log(joint/mean(row)[y]/mean(target)[other]) / 60
				}
			}
		}
		return gain
	})
}

func TestPosteriorDrawsMatchQuadrature(t *testing.T) {
	covariance := mat.NewDense(2, 2, []float64{4, 1.5, 1.5, 1})
	draws := must(posteriorDraws(rand.New(rand.NewPCG(1, 1)), learner.Posterior{
		Mean:       mat.NewDense(1, 2, []float64{1, -0.5}),
		Covariance: func(int) *mat.Dense { return mat.DenseCopyOf(covariance) },
	}, 2, 20_000))
	want := quad.Fixed(func(f float64) float64 {
		return distuv.Normal{Mu: 1, Sigma: 2}.Prob(f) / (1 + math.Exp(-f))
	}, -15, 17, 200, nil, 0)
	if got := meanOf(draws).At(0, 0); math.Abs(got-want) > 0.01 {
		t.Errorf("mean probability %g, want %g", got, want)
	}
	var logits [2][]float64
	for _, p := range draws {
		for i := range logits {
			logits[i] = append(logits[i], math.Log(p.At(0, i)/p.At(1, i)))
		}
	}
	if got := stat.Covariance(logits[0], logits[1], nil); math.Abs(got-1.5) > 0.06 {
		t.Errorf("covariance %g, want 1.5", got)
	}
}

func TestErrorReductionMatchesRefitting(t *testing.T) {
	q := blobQuery(t, 30, 3)
	p := probaOf(must(q.Model()), q)
	checkTop(t, ErrorReduction{}, q, func(row int) (score float64) {
		for y, py := range p.RawRowView(row) {
			s := q.Sample
			s.Rows, s.Labels = append([]int{row}, s.Rows...), append([]int{y}, s.Labels...)
			after := probaOf(must(q.Learner.Fit(s)), q)
			score -= py * stat.Entropy(after.RawMatrix().Data)
		}
		return score
	})
}

func TestBADGEDrawsByGradientDistance(t *testing.T) {
	q := blobQuery(t, 80, 3)
	p, z, rows := probaOf(must(q.Model()), q), zScores(q), q.sample(80)
	var gradients [][]float64
	var least []float64
	for _, row := range rows {
		g := gradient(p.RawRowView(row), floats.MaxIdx(p.RawRowView(row)), z.RawRowView(row))
		gradients, least = append(gradients, g), append(least, floats.Norm(g, 2))
	}
	last, rng := floats.MaxIdx(least), q.Rand()
	least = slices.Repeat([]float64{math.Inf(1)}, len(rows))
	want := []int{rows[last]}
	for range 5 {
		for i, g := range gradients {
			least[i] = min(least[i], math.Pow(floats.Distance(g, gradients[last], 2), 2))
		}
		last, _ = slices.BinarySearch(floats.CumSum(make([]float64, len(least)), least), rng.Float64()*floats.Sum(least))
		want = append(want, rows[last])
	}
	if got := must(BADGE{}.Select(q, 6)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTypiClustTakesTheHeartOfEachUnlabelledCluster(t *testing.T) {
	// Far clusters of 30, 50 and 40 rows, of which the first holds the one label.
	rng, bounds := rand.New(rand.NewPCG(2, 2)), []int{0, 30, 80, 120}
	x := mat.NewDense(120, 1, nil)
	for c := range 3 {
		for row := bounds[c]; row < bounds[c+1]; row++ {
			x.Set(row, 0, 1000*float64(c)+rng.NormFloat64())
		}
	}
	var want []int
	for c := 1; c < 3; c++ {
		var spreads []float64
		for row := bounds[c]; row < bounds[c+1]; row++ {
			var dist []float64
			for other := bounds[c]; other < bounds[c+1]; other++ {
				dist = append(dist, math.Abs(x.At(row, 0)-x.At(other, 0)))
			}
			slices.Sort(dist)
			spreads = append(spreads, floats.Sum(dist[1:21]))
		}
		want = append(want, bounds[c]+floats.MinIdx(spreads))
	}
	if got := must(TypiClust{}.Select(queryOn(t, learner.Logistic{}, x, 1, 2), 2)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTypiClustPassesOverOutliers(t *testing.T) {
	const rows, outliers = 500, 10
	rng, x := rand.New(rand.NewPCG(3, 3)), mat.NewDense(rows, 4, nil)
	x.Apply(func(i, _ int, _ float64) float64 {
		if i >= rows-outliers {
			return 30 * rng.NormFloat64()
		}
		return rng.NormFloat64()
	}, x)
	if got := must(TypiClust{}.Select(queryOn(t, learner.Logistic{}, x, 1, 2), 30)); slices.Max(got) >= rows-outliers {
		t.Errorf("it asked about %v, and the outliers start at %d", got, rows-outliers)
	}
}

func TestDiverseStrategiesTakeCopiesLast(t *testing.T) {
	const kinds = 8
	x := mat.NewDense(5*kinds, 2, nil)
	x.Apply(func(i, j int, _ float64) float64 { return math.Sin(float64(i%kinds + 3*j)) }, x)
	for s, k := range map[Strategy]int{BADGE{}: kinds, TypiClust{}: kinds - 2, CoreSet{}: kinds - 2, Information{}: kinds - 2} {
		seen := map[int]bool{}
		for _, row := range must(s.Select(queryOn(t, learner.GP{}, x, 2, 2), k)) {
			seen[row%kinds] = true
		}
		if len(seen) != k {
			t.Errorf("%v took %d kinds of row in a batch of %d", s, len(seen), k)
		}
	}
}

func TestWrappers(t *testing.T) {
	q := blobQuery(t, 200, 3)
	random, margin := must(Random{}.Select(q, 2)), must(Margin{}.Select(q, 2))
	if got := must(WarmStart{Labels: 14}.Select(q, 4)); !slices.Equal(got, slices.Concat(random, margin)) {
		t.Errorf("a warm start gave %v, want %v and then %v", got, random, margin)
	}
	if got := must(WarmStart{Labels: 12}.Select(q, 2)); !slices.Equal(got, margin) {
		t.Errorf("a finished warm start gave %v, want %v", got, margin)
	}
	few := q.narrowed(10)
	if got, want := must(Subpool{}.Select(q, 1)), must(Margin{}.Select(few, 1)); len(few.Candidates) != 10 || !slices.Equal(got, want) {
		t.Errorf("a subpool of %v gave %v, want %v", few.Candidates, got, want)
	}
	q.Rows = q.Rows[1:]
	if slices.Equal(q.narrowed(10).Candidates, few.Candidates) {
		t.Error("the subpool did not change with the round")
	}
}

func TestTiesGoByTheSeedOnAnyNumberOfCores(t *testing.T) {
	q := queryOn(t, learner.Logistic{}, mat.NewDense(3*chunk, 1, nil), 2, 2)
	want := slices.SortedFunc(slices.Values(q.Candidates), func(a, b int) int { return cmp.Compare(q.Pool.Rank(a), q.Pool.Rank(b)) })[:20]
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 3} {
		runtime.GOMAXPROCS(cores)
		if got := must(Margin{}.Select(q, 20)); !slices.Equal(got, want) || slices.IsSorted(got) {
			t.Errorf("%d cores: got %v, want %v", cores, got, want)
		}
	}
}

func TestStrategiesSayWhatIsWrong(t *testing.T) {
	q := blobQuery(t, 20, 2)
	if _, err := (DensityRatio{}).Select(q, 1); err == nil || !strings.Contains(err.Error(), "learner.RBA") {
		t.Errorf("a learner with no density gave %v", err)
	}
	if _, err := q.Highest(1, func(int) float64 { return math.NaN() }); err == nil || !strings.Contains(err.Error(), "NaN") {
		t.Errorf("a NaN score gave %v", err)
	}
}
