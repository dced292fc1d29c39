package strategy_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/strategy"
)

func TestInformationLearnsFromFewLabels(t *testing.T) {
	for _, source := range []data.Source{data.Wine(), data.WDBC()} {
		table, err := source.Load()
		if err != nil {
			t.Fatal(err)
		}
		pool, err := learner.NewPool(table.Matrix(), 1)
		if err != nil {
			t.Fatal(err)
		}
		class := func(row int) int { c, _ := table.Class(row); return c }
		s := learner.Sample{Pool: pool, Classes: len(table.Classes())}
		for range 10 {
			var free []int
			for row := range pool.Len() {
				if !slices.Contains(s.Rows, row) {
					free = append(free, row)
				}
			}
			rows, err := strategy.Information{}.Select(strategy.NewQuery(learner.GP{}, s, free), 2)
			if err != nil {
				t.Fatal(err)
			}
			for _, row := range rows {
				s.Rows, s.Labels = append(s.Rows, row), append(s.Labels, class(row))
			}
		}
		model, err := learner.GP{}.Fit(s)
		if err != nil {
			t.Fatal(err)
		}
		p, err := learner.Proba(model, pool.Matrix())
		if err != nil {
			t.Fatal(err)
		}
		wrong := 0
		for row := range pool.Len() {
			if p.At(row, class(row)) < slices.Max(p.RawRowView(row)) {
				wrong++
			}
		}
		if wrong*100 > 7*pool.Len() {
			t.Errorf("%s: %d of %d rows are wrong after 20 labels", table.Name(), wrong, pool.Len())
		}
	}
}

func mustHave[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// blobs returns a pool of unit Gaussians in 16 columns, where a row of class c
// is 6 along column c, and a query with its first rows labelled.
func blobs(rows, labels, classes int, class func(row int) int) strategy.Query {
	rng, x := rand.New(rand.NewPCG(1, 2)), mat.NewDense(rows, 16, nil)
	s, free := learner.Sample{Classes: classes}, []int{}
	for row := range rows {
		for j := range 16 {
			x.Set(row, j, rng.NormFloat64())
		}
		x.RawRowView(row)[class(row)] += 6
		if row < labels {
			s.Rows, s.Labels = append(s.Rows, row), append(s.Labels, class(row))
		} else {
			free = append(free, row)
		}
	}
	s.Pool = mustHave(learner.NewPool(x, 1))
	return strategy.NewQuery(learner.GP{}, s, free)
}

func alternate(row int) int { return row % 2 }

func TestInformationFollowsItsFormula(t *testing.T) {
	q := blobs(60, 9, 3, func(row int) int { return row % 3 })
	post := mustHave(q.Model()).(learner.LatentModel).Posterior(q.Pool, q.Candidates)
	noise := post.Noise
	h := func(c, i int) float64 {
		z := mat.Col(nil, i, post.Mean)
		floats.Scale(1.5/math.Sqrt(1+mat.Sum(post.Variance.ColView(i))/3/noise), z)
		p := math.Exp(z[c] - floats.LogSumExp(z))
		return p * (1 - p) / (1 + post.Variance.At(c, i)/noise)
	}
	scores := map[int]float64{}
	for c := range 3 {
		covariance := post.Covariance(c)
		for i, row := range q.Candidates {
			for j := range q.Candidates {
				scores[row] += math.Pow(1+post.Variance.At(c, i)/noise, 0.6) * h(c, i) * h(c, j) * covariance.At(i, j) * covariance.At(i, j)
			}
		}
	}
	want := mustHave(q.Highest(10, func(row int) float64 { return scores[row] }))
	if got := mustHave(strategy.Information{Independent: true}.Select(q, 10)); !slices.Equal(got, want) {
		t.Errorf("the highest scores are at %v, want %v", got, want)
	}
	if got := mustHave(strategy.Information{}.Select(q, 10)); got[0] != want[0] || slices.Equal(got, want) {
		t.Errorf("the diverse batch is %v, and the highest scores are at %v", got, want)
	}
}

func TestInformationFindsAClassOfOneInAThousand(t *testing.T) {
	class := func(row int) int {
		if row%1000 == 999 {
			return 2
		}
		return alternate(row)
	}
	q := blobs(20_000, 14, 3, class)
	if rows := mustHave(strategy.Information{}.Select(q, 30)); !slices.ContainsFunc(rows, func(row int) bool { return class(row) == 2 }) {
		t.Errorf("none of the rows %v is of the rare class", rows)
	}
}

func TestInformationChecksTwoClassesAtRandom(t *testing.T) {
	for _, c := range []struct{ labels, classes, batch, want int }{{5, 2, 5, 0}, {10, 2, 3, 0}, {13, 2, 1, 1}, {10, 2, 12, 3}, {10, 3, 12, 0}} {
		q := blobs(500, c.labels, c.classes, func(row int) int { return row % c.classes })
		queries, random := mustHave(strategy.Information{}.Select(q, c.batch)), mustHave(strategy.Random{}.Select(q, c.want+1))
		if !slices.Equal(queries[c.batch-c.want:], random[:c.want]) || slices.Contains(queries, random[c.want]) {
			t.Errorf("%+v: it chose %v, where pool order starts with %v", c, queries, random)
		}
	}
}

func TestInformationFillsAnyBatch(t *testing.T) {
	q := blobs(2200, 20, 2, alternate)
	for _, s := range []strategy.Information{{}, {Shortlist: 1}, {Shortlist: 7}} {
		for _, k := range []int{1, 51, 700, 5000} {
			rows := mustHave(s.Select(q, k))
			if want := min(k, len(q.Candidates)); len(rows) != want || len(slices.Compact(slices.Sorted(slices.Values(rows)))) != want || slices.Min(rows) < 20 {
				t.Errorf("%v did not give %d distinct candidates", s, want)
			}
		}
	}
}

func TestInformationSaysWhatItNeeds(t *testing.T) {
	q := blobs(20, 4, 2, alternate)
	_, err := strategy.Information{}.Select(strategy.NewQuery(learner.Logistic{}, q.Sample, q.Candidates), 1)
	if err == nil || !strings.Contains(err.Error(), "learner.GP{}") {
		t.Errorf("with a logistic learner the error is %v", err)
	}
}

func BenchmarkInformationRoundOnAMillionRows(b *testing.B) {
	q := blobs(1_000_000, 200, 3, func(row int) int { return row % 3 })
	mustHave(q.Model())
	for b.Loop() {
		mustHave(strategy.Information{}.Select(strategy.NewQuery(q.Learner, q.Sample, q.Candidates), 1))
	}
}
