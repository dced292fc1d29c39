package stream_test

import (
	"encoding/json"
	"math"
	"math/big"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/stream"
	"github.com/querist-al/querist/al/stream/theory"
)

type referenceCase struct {
	Name, Kind        string
	Multiplier, Delta float64
	Hypotheses, X     [][]float64
	Y                 []int
	Expected          struct {
		Decision       string
		Label, ERM     []int
		Gap, Threshold []*float64
		Queries        int
		FinalERM       int `json:"final_erm"`
	}
	Geometry struct {
		Best         int
		Theta, Kappa *big.Rat
	} `json:"sample_geometry"`
}

// classes returns the case's hypotheses as a list and as the class with a tree for an oracle.
func (c referenceCase) classes() map[string]stream.Class {
	listed := stream.Listed(len(c.Hypotheses), len(c.X[0]), func(i int, x []float64) bool {
		h := c.Hypotheses[i]
		if c.Kind == "interval" {
			return h[0] <= x[0] && x[0] < h[1]
		}
		return (x[int(h[0])] >= h[1]) == (h[2] > 0)
	})
	cuts := make([][]float64, len(c.X[0]))
	for _, h := range c.Hypotheses {
		if c.Kind == "interval" {
			cuts[0] = append(cuts[0], h...)
		} else if h[2] > 0 {
			cuts[int(h[0])] = append(cuts[int(h[0])], h[1])
		}
	}
	tree := stream.Stumps(cuts...)
	switch c.Name {
	case "thresholds":
		tree = stream.Thresholds(cuts[0])
	case "intervals":
		tree = stream.Intervals(cuts[0])
	}
	return map[string]stream.Class{"listed": listed, "tree": tree}
}

func forEachReference(t *testing.T, check func(*testing.T, referenceCase, stream.Class)) {
	text, err := os.ReadFile("testdata/reference.json")
	must(t, err)
	var file struct{ Cases []referenceCase }
	must(t, json.Unmarshal(text, &file))
	if len(file.Cases) != 3 {
		t.Fatalf("the file has %d cases", len(file.Cases))
	}
	for _, c := range file.Cases {
		for kind, class := range c.classes() {
			t.Run(c.Name+"/"+kind, func(t *testing.T) { check(t, c, class) })
		}
	}
}

func near(a, b, tolerance float64) bool { return a == b || math.Abs(a-b) <= tolerance }

func TestStepsMatchTheReference(t *testing.T) {
	orInf := func(v *float64) float64 {
		if v == nil {
			return inf
		}
		return *v
	}
	forEachReference(t, func(t *testing.T, c referenceCase, class stream.Class) {
		erm, err := stream.NewERM(class, stream.Rule{C: c.Multiplier, Delta: c.Delta})
		must(t, err)
		want := c.Expected
		for i, x := range c.X {
			best, asked := erm.Best(), false
			step, err := erm.Observe(x, func() bool { asked = true; return c.Y[i] > 0 })
			must(t, err)
			queried := want.Decision[i] == 'Q'
			if asked != queried || (step.Decision == stream.Queried) != queried || step.Label != (want.Label[i] > 0) ||
				best != want.ERM[i] || step.Gap != orInf(want.Gap[i]) || !near(step.Threshold, orInf(want.Threshold[i]), 1e-6) {
				t.Fatalf("step %d is %+v from hypothesis %d; want %c, label %d, gap %v and threshold %v from %d", i, step, best,
					want.Decision[i], want.Label[i], orInf(want.Gap[i]), orInf(want.Threshold[i]), want.ERM[i])
			}
		}
		if erm.Best() != want.FinalERM || erm.Tally().Queried != want.Queries {
			t.Errorf("it ended at hypothesis %d with %+v", erm.Best(), erm.Tally())
		}
	})
}

func TestGeometryMatchesTheReference(t *testing.T) {
	forEachReference(t, func(t *testing.T, c referenceCase, class stream.Class) {
		x, y := mat.NewDense(len(c.X), len(c.X[0]), slices.Concat(c.X...)), make([]bool, len(c.Y))
		for i := range y {
			y[i] = c.Y[i] > 0
		}
		kappa, best, err := theory.Kappa(class, x, y)
		must(t, err)
		d, err := theory.Theta(class, best, x, 0)
		must(t, err)
		wantTheta, _ := c.Geometry.Theta.Float64()
		wantKappa, _ := c.Geometry.Kappa.Float64()
		if best != c.Geometry.Best || !near(d.Theta, wantTheta, 1e-12) || !near(kappa, wantKappa, 1e-12) {
			t.Errorf("h* = %d, θ = %v, κ = %v; want %+v", best, d.Theta, kappa, c.Geometry)
		}
	})
}
