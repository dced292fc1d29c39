package density

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/codec"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/pca"
	"github.com/querist-al/querist/al/internal/vec"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// holder holds a ratio as a model does.
type holder struct{ Ratio Ratio }

func (h *holder) Valid() bool { return h.Ratio != nil }

func reloaded(r Ratio) (Ratio, error) {
	data, err := codec.Marshal(holder{r})
	if err != nil {
		return nil, err
	}
	var h holder
	err = codec.Unmarshal(data, &h)
	return h.Ratio, err
}

// sample returns standard normal rows whose first few columns are moved by 1.5.
func sample(seed uint64, rows, cols, moved int) *mat.Dense {
	rng := rand.New(rand.NewPCG(seed, 7))
	x := mat.NewDense(rows, cols, nil)
	x.Apply(func(_, j int, _ float64) float64 {
		if j < moved {
			return rng.NormFloat64() + 1.5
		}
		return rng.NormFloat64()
	}, x)
	return x
}

// survives checks that r gives the same answers after saving, and returns those on x.
func survives(t *testing.T, r Ratio, x *mat.Dense) []float64 {
	t.Helper()
	loaded, err := reloaded(r)
	if err != nil {
		t.Fatal(err)
	}
	want := must(r.SourceOverTarget(x))
	if got := must(loaded.SourceOverTarget(x)); !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("the values moved by up to %g", floats.Distance(got, want, math.Inf(1)))
	}
	_, cols := x.Dims()
	for problem, bad := range map[string]*mat.Dense{
		"columns": mat.NewDense(1, cols+1, nil),
		"is NaN":  mat.NewDense(1, cols, slices.Repeat([]float64{math.NaN()}, cols)),
	} {
		if _, err := loaded.SourceOverTarget(bad); err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("got error %v, want one with %q", err, problem)
		}
	}
	if text := loaded.(fmt.Stringer).String(); !strings.Contains(text, "saved") {
		t.Errorf("it prints as %q", text)
	}
	return want
}

func TestCoverageSurvivesSaving(t *testing.T) {
	for _, c := range []Coverage{{}, PaperCoverage(3), {Unnormalised: true, Max: 50}, {Alpha: 0.1, Power: 2, Min: 1e-3}} {
		for _, shape := range [][3]int{{200, 1, 1}, {200, 5, 30}, {200, 5, 0}, {1, 3, 1}, {100, 300, 20}, {2500, 2, 2200}} {
			t.Run(fmt.Sprint(c, shape), func(t *testing.T) {
				tracker := must(c.Track(sample(1, shape[0], shape[1], 0)))
				survives(t, must(tracker.Ratio(index.UpTo(shape[2]))), sample(1, 300, shape[1], 0))
			})
		}
	}
}

func TestEstimatesSurviveSaving(t *testing.T) {
	for _, e := range []Estimator{KDE{}, KDE{Bandwidth: 2}, ULSIF{}, ULSIF{Relative: 0.3}, KLIEP{}, Classifier{}} {
		for name, c := range map[string]struct{ rows, cols, moved int }{
			"one column": {100, 1, 1}, "all columns": {100, 3, 3}, "few columns": {100, 20, 1},
			"wide": {60, 300, 300}, "few of wide": {60, 300, 1}, "equal": {100, 3, 0}, "one row": {1, 3, 3},
		} {
			t.Run(fmt.Sprint(e, "/", name), func(t *testing.T) {
				r := must(e.FitRatio(sample(1, c.rows, c.cols, c.moved), sample(1, c.rows, c.cols, 0)))
				values := survives(t, r, sample(2, 300, c.cols, c.moved/2))
				if varies := c.moved > 0 && c.rows > 1; varies && floats.Min(values) == floats.Max(values) {
					t.Errorf("the ratio is constant, so little was tested: %v", r)
				}
			})
		}
	}
}

// everyCandidate fits each of the classifier's kinds of features, on all axes and on two columns.
func everyCandidate(rows, cols int) map[string]*fitted {
	s, t := vec.Of(sample(1, rows, cols, 2)), vec.Of(sample(2, rows, cols, 0))
	all := must(pca.Fit(stack(s, t).Dense(), pca.Settings{Standardise: true}))
	ratios := map[string]*fitted{}
	for _, axes := range []*pca.Projection{all, all.Columns([]int{1, 0})} {
		p := newPair(axes, s, t)
		for _, c := range (Classifier{}).family().candidates {
			ratios[fmt.Sprintf("%s on %d of %d", c.setting, axes.Dims(), cols)] = newFitted("", "", spaceOf(axes), p, c.fit(p)(10))
		}
	}
	return ratios
}

func TestEveryClassifierSurvivesSaving(t *testing.T) {
	for _, cols := range []int{3, 12, 40, 300} {
		for name, r := range everyCandidate(60, cols) {
			t.Run(name, func(t *testing.T) { survives(t, r, sample(3, 300, cols, 1)) })
		}
	}
}

func TestSavedSizeDoesNotGrowWithThePool(t *testing.T) {
	for _, rows := range []int{100, 5000} {
		pool := sample(1, rows, 4, 0)
		for name, c := range map[string]struct {
			ratio Ratio
			bytes int
		}{
			"coverage":  {must(must(Coverage{}.Track(pool)).Ratio(index.UpTo(10))), 1200},
			"no labels": {must(must(Coverage{}.Track(pool)).Ratio(nil)), 550},
			"uLSIF":     {must(ULSIF{}.FitRatio(sample(2, 100, 4, 4), pool)), 5500},
			"constant":  {must(ULSIF{}.FitRatio(pool, pool)), 800},
		} {
			if size := len(must(codec.Marshal(holder{c.ratio}))); size > c.bytes {
				t.Errorf("%s on %d rows takes %d bytes, want at most %d", name, rows, size, c.bytes)
			}
		}
	}
}

func TestFuncCannotBeSaved(t *testing.T) {
	for _, f := range []Func{nil, floats.Max} {
		if _, err := reloaded(f); err == nil || !strings.Contains(err.Error(), "a model file holds no code") {
			t.Errorf("got error %v", err)
		}
	}
}

// stored is an entry of testdata/ratios.gob, which stands for users' files and so is never rewritten.
type stored struct {
	Name  string
	Ratio Ratio
	X     *mat.Dense
	Want  []float64
}

func storedRatios() map[string]stored {
	var list []stored
	if err := gob.NewDecoder(bytes.NewReader(must(os.ReadFile("testdata/ratios.gob")))).Decode(&list); err != nil {
		panic(err)
	}
	byName := map[string]stored{}
	for _, s := range list {
		byName[s.Name] = s
	}
	return byName
}

func TestStoredRatiosStillOpen(t *testing.T) {
	ratios := storedRatios()
	if len(ratios) != 11 {
		t.Fatalf("the file has %d ratios", len(ratios))
	}
	for name, s := range ratios {
		if got := must(s.Ratio.SourceOverTarget(s.X)); !floats.EqualApprox(got, s.Want, 1e-9) {
			t.Errorf("%s: got %v, want %v", name, got, s.Want)
		}
	}
}

func TestMisshapenRatiosAreRefused(t *testing.T) {
	refused := func(damage string, r Ratio) {
		if _, err := reloaded(r); !errors.Is(err, codec.ErrShape) {
			t.Errorf("%s: got error %v", damage, err)
		}
	}
	for name, damage := range map[string]func(*coverageRatio){
		"no columns":     func(c *coverageRatio) { *c = coverageRatio{} },
		"other columns":  func(c *coverageRatio) { c.Space.Columns++ },
		"short mean":     func(c *coverageRatio) { c.Space.Projection.Mean = c.Space.Projection.Mean[1:] },
		"no deviations":  func(c *coverageRatio) { c.Space.Projection.SD = nil },
		"narrow axes":    func(c *coverageRatio) { c.Space.Projection.Axes = vec.New(c.Space.dims(), 1) },
		"too many axes":  func(c *coverageRatio) { c.Space.Projection.Axes, c.Labelled.Centres = vec.New(9, 3), vec.New(1, 9) },
		"empty centres":  func(c *coverageRatio) { c.Space.Projection.Axes, c.Labelled.Centres = vec.New(0, 3), vec.New(999, 0) },
		"wide centres":   func(c *coverageRatio) { c.Labelled.Centres = vec.New(2, 9) },
		"no variance":    func(c *coverageRatio) { c.Labelled.Variance = 0 },
		"negative limit": func(c *coverageRatio) { c.Min = -1 },
		"NaN limit":      func(c *coverageRatio) { c.Max = math.NaN() },
	} {
		r := storedRatios()["coverage"].Ratio.(*PoolRatio)
		damage(&r.ratio)
		refused(name, r)
	}
	kernels := func(size, dims int) basis { return basis{vec.New(size, dims), 1} }
	weights := func(n int) []float64 { return make([]float64, n) }
	good := mixture{vec.New(1, 2), 1}
	for name, f := range map[string]function{
		"no target":           {Quotient: &quotient{Source: good}},
		"wide source":         {Quotient: &quotient{mixture{vec.New(1, 3), 1}, good}},
		"two functions":       {Quotient: &quotient{good, good}, Odds: &odds{Weights: weights(3)}},
		"no kernels":          {KernelSum: &kernelSum{Kernels: kernels(0, 2)}},
		"too many kernels":    {KernelSum: &kernelSum{Kernels: kernels(5000, 2), Weights: weights(5000)}},
		"few kernel weights":  {KernelSum: &kernelSum{Kernels: kernels(3, 2), Weights: weights(2)}},
		"no weights":          {Odds: &odds{}},
		"few square weights":  {Odds: &odds{expansion{Quadratic: true}, weights(3)}},
		"wide kernel feature": {Odds: &odds{expansion{Kernels: new(kernels(1, 3))}, weights(4)}},
	} {
		refused(name, &fitted{ratio: twoSampleRatio{space{Columns: 2}, f}})
	}
}

func FuzzDecodedRatio(f *testing.F) {
	for _, s := range storedRatios() {
		if _, cols := s.X.Dims(); cols == 3 {
			f.Add(must(codec.Marshal(holder{s.Ratio})))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var h holder
		if codec.Unmarshal(data, &h) != nil {
			return
		}
		for cols := 1; cols <= 4; cols++ {
			values, err := h.Ratio.SourceOverTarget(sample(1, 5, cols, 0))
			if err == nil && (len(values) != 5 || slices.ContainsFunc(values, func(v float64) bool { return v < 0 || !vec.Finite(v) })) {
				t.Errorf("the ratios of 5 rows are %v", values)
			}
		}
	})
}
