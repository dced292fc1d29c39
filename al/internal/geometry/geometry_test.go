package geometry

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

// viewsOf returns the views of n rows, each made by row.
func viewsOf(t *testing.T, n int, row func(rng *rand.Rand, i int) []float64) Points {
	t.Helper()
	var values []float64
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range n {
		values = append(values, row(rng, i)...)
	}
	x := vec.Wrap(values, n, len(values)/n)
	mean, sd := vec.Moments(x)
	g, err := Learn(encoded.Of(x.Dense()), mean, sd, 2)
	if err != nil {
		t.Fatal(err)
	}
	return g.Embed(encoded.Of(x.Dense()), nil)
}

func mixed(rng *rand.Rand, i int) []float64 {
	return []float64{rng.NormFloat64(), math.Exp(rng.NormFloat64()), float64(min(1, i%20))}
}

func TestViewsAreCentredAndScaled(t *testing.T) {
	p := viewsOf(t, 400, mixed)
	for _, view := range []kernel.View{kernel.Columns, kernel.Whitened, kernel.Clusters, kernel.Graph, kernel.Radius} {
		if square := vec.Inner(p.Dense[view], p.Dense[view]) / 400; view != kernel.Radius && math.Abs(square-1) > 1e-6 {
			t.Errorf("%v has mean squared length %g", view, square)
		}
		if mean := stat.Mean(p.Dense[view].Row(0), nil); view != kernel.Graph && math.Abs(mean) > 1e-9 {
			t.Errorf("%v has mean %g", view, mean)
		}
	}
}

func TestColumnsTamesSkewAndRareFlags(t *testing.T) {
	x := viewsOf(t, 400, mixed).Dense[kernel.Columns]
	if skew := stat.Skew(x.Row(1), nil); skew < 0 || skew > tolerableSkew {
		t.Errorf("a log-normal column kept a skew of %.2f", skew)
	}
	got, want := stat.Variance(x.Row(2), nil)/stat.Variance(x.Row(0), nil), 2*0.05*0.95/(1-1.0/400)
	if math.Abs(got-want) > 1e-9 {
		t.Errorf("a flag of 5%% has %g of a number's variance, want %g", got, want)
	}
}

func TestWhitenedStretchesTheSpaceBetweenClusters(t *testing.T) {
	x := viewsOf(t, 400, func(rng *rand.Rand, i int) []float64 {
		return []float64{float64(i%2) + 0.05*rng.NormFloat64(), rng.NormFloat64()}
	}).Dense[kernel.Whitened]
	if across, along := stat.Variance(x.Row(0), nil), stat.Variance(x.Row(1), nil); across < 5*along {
		t.Errorf("the variance is %.2f across the clusters and %.2f along them", across, along)
	}
}

func TestGraphDoesNotCrossEmptySpace(t *testing.T) {
	const n = 200 // on two concentric rings, in turn
	p := viewsOf(t, n, func(_ *rand.Rand, i int) []float64 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / n)
		return []float64{sin * float64(2+i%2), cos * float64(2+i%2)}
	})
	k := Gram(tableKernel(kernel.Sum{{View: kernel.Graph, Weight: 1}}), p, p)
	if along, across := k.At(0, 20), k.At(0, 1); along < 0.3 || across > 0 {
		t.Errorf("the kernel is %.2f a tenth of the way round a ring, and %.2f at the nearest row of the other", along, across)
	}
}

func TestKernelsFollowTheirFormula(t *testing.T) {
	p := viewsOf(t, 30, mixed)
	g := Geometry{Table: &table{Mean: make([]float64, p.Dense[kernel.Columns].Rows())}}
	k := g.Kernel(kernel.Sum{
		{View: kernel.Clusters, Weight: 2}, {View: kernel.Whitened, Weight: 3, Length: 0.7},
		{View: kernel.Relevant, Weight: 4}, {View: kernel.Relevant, Weight: 5, Length: 2},
	})
	const scale = 3 // of the second column
	k.Relevance()[1] = scale * scale
	at := func(view kernel.View, i int) []float64 { return mat.Col(nil, i, p.Dense[view].Dense()) }
	rbf := func(a, b []float64, length float64) float64 {
		return math.Exp(-math.Pow(floats.Distance(a, b, 2)/length, 2) / 2)
	}
	gram, diagonal := Gram(k, p, p), Diagonal(k, p)
	for i := range 30 {
		for j := range 30 {
			a, b := at(kernel.Columns, i), at(kernel.Columns, j)
			a[1], b[1] = scale*a[1], scale*b[1]
			want := 2*floats.Dot(at(kernel.Clusters, i), at(kernel.Clusters, j)) + 3*rbf(at(kernel.Whitened, i), at(kernel.Whitened, j), 0.7) +
				4*floats.Dot(a, b) + 5*rbf(a, b, 2)
			if math.Abs(gram.At(i, j)-want) > 1e-12 || i == j && math.Abs(diagonal[i]-want) > 1e-12 {
				t.Fatalf("k(%d, %d) = %g, want %g", i, j, gram.At(i, j), want)
			}
		}
	}
	got := vec.New(1, 30)
	Expand(k, p.Take([]int{4, 9}), vec.Wrap([]float64{1, -2}, 1, 2)).Evaluate(got, p)
	if want := floats.AddScaledTo(make([]float64, 30), gram.Row(4), -2, gram.Row(9)); !floats.EqualApprox(got.Row(0), want, 1e-12) {
		t.Errorf("the expansion is %v, want %v", got.Row(0), want)
	}
}

func tableKernel(k kernel.Sum) Kernel { return (&Geometry{Table: new(table)}).Kernel(k) }

func TestDamagedViewsOfTextAreNotValid(t *testing.T) {
	x := encoded.Rows{Dense: mat.NewDense(3, 2, []float64{1, 0, 0, 1, -1, 0}), Texts: []encoded.Text{{Span: encoded.Span{Hi: 2}, Share: 1}}}
	for name, damage := range map[string]func(g *Geometry, e *Expansion){
		"none": func(*Geometry, *Expansion) {},
		"more texts than columns": func(g *Geometry, e *Expansion) {
			g.Texts, e.Words = append(g.Texts, 1), append(e.Words, e.Words...)
		},
		"a span twice": func(g *Geometry, e *Expansion) {
			all := g.Topics[0]
			all.Spans, all.Weights = append(all.Spans, all.Spans...), append(all.Weights, 1)
			g.Texts, e.Words = append(g.Texts, 1), append(e.Words, e.Words...)
		},
		"a length on words": func(_ *Geometry, e *Expansion) { e.Kernel[0].Length = 1 },
	} {
		g, err := Learn(x, []float64{0, 0}, []float64{1, 1}, 2)
		if err != nil {
			t.Fatal(err)
		}
		e := Expand(g.Kernel(kernel.Sum{{View: kernel.Words, Weight: 1}}), g.Embed(encoded.Of(x.Dense), nil), vec.New(1, 3))
		if damage(g, &e); (g.Valid() && e.Valid(1, g)) != (name == "none") {
			t.Errorf("validity is wrong with the damage %q", name)
		}
	}
}

func TestManyMembershipsKeepTheirKernel(t *testing.T) {
	const classes, n = 12, 600
	rng, x := rand.New(rand.NewPCG(1, 1)), vec.New(n, 6)
	for i := range n {
		for j := range x.Cols() {
			x.Row(i)[j] = rng.NormFloat64() + 3*float64(i%classes>>j&1)
		}
	}
	mean, sd := vec.Moments(x)
	g, err := Learn(encoded.Of(x.Dense()), mean, sd, classes)
	if err != nil {
		t.Fatal(err)
	}
	merged := g.Embed(encoded.Of(x.Dense()), nil).Dense[kernel.Clusters]
	if merged.Rows() != mergedClusters || !g.Valid() {
		t.Fatalf("the view has %d values, and its geometry's validity is %v", merged.Rows(), g.Valid())
	}
	g.Table.Merge = vec.Mat{}
	all := g.Embed(encoded.Of(x.Dense()), nil).Dense[kernel.Clusters]
	got, want := vec.Product(merged.T(), merged), vec.Product(all.T(), all)
	if cosine := vec.Inner(got, want) / math.Sqrt(vec.Inner(got, got)*vec.Inner(want, want)); cosine < 0.999 {
		t.Errorf("the kernel of %d memberships has a cosine of %.4f with that of their components", all.Rows(), cosine)
	}
}

func TestLentViewsHoldNothingOfEarlierOnes(t *testing.T) {
	rng, x := rand.New(rand.NewPCG(1, 1)), vec.New(300, 3)
	for i := range x.Rows() {
		copy(x.Row(i), mixed(rng, i))
	}
	mean, sd := vec.Moments(x)
	g, err := Learn(encoded.Of(x.Dense()), mean, sd, 2)
	if err != nil {
		t.Fatal(err)
	}
	all := g.Embed(encoded.Of(x.Dense()), nil)
	for _, rows := range [][]int{{5, 7, 299}, {1}, {9, 8, 7, 6, 5, 4, 3, 2, 1, 0}} {
		g.Lend(encoded.Of(x.Dense()), rows, func(p Points) {
			for view, want := range all.Take(rows).Dense {
				if !mat.Equal(p.Dense[view].Dense(), want.Dense()) {
					t.Errorf("the view %v of the rows %v differs", kernel.View(view), rows)
				}
			}
		})
	}
}
