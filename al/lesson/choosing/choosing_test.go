package choosing_test

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/lesson/choosing"
	"github.com/querist-al/querist/al/report"
	"github.com/querist-al/querist/al/strategy"
)

// truthful is a learner whose logits are its inputs.
type truthful struct{}

func (m truthful) Fit(learner.Sample) (learner.Model, error) { return m, nil }
func (truthful) Logits(x mat.Matrix) (*mat.Dense, error)     { return mat.DenseCopyOf(x), nil }

func TestTheTrueProbabilitiesAreCalibrated(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	x, classes := mat.NewDense(12_000, 2, nil), make([]string, 12_000)
	for row := range classes {
		p := rng.Float64()
		x.SetRow(row, []float64{math.Log(1 - p), math.Log(p)})
		classes[row] = strconv.Itoa(int(p + rng.Float64()))
	}
	r, err := choosing.Calibration(1, []al.Method{{Learner: truthful{}}}, data.FromLabelled(x, classes))
	if err != nil {
		t.Fatal(err)
	}
	line := r.Blocks[0].(report.Curves).Lines[0]
	for i, said := range line.X {
		if want := 0.5 + (float64(i)+0.5)/12; math.Abs(said-want) > 0.02 || math.Abs(line.Y[i].Mean-want) > 0.04 {
			t.Errorf("group %d said %.3f and was right in %.3f, want %.3f", i, said, line.Y[i].Mean, want)
		}
	}
}

func ExampleLooks() {
	panels, err := choosing.Looks(data.Moons{}, 10, strategy.Margin{}, strategy.CoreSet{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(panels.Figures), "maps")
	// Output: 2 maps
}

func TestAContestRecommendsAsItsComparisonDoes(t *testing.T) {
	plan := al.Plan{Labels: 12, Repeats: 6, Methods: []al.Method{{Learner: learner.Logistic{}, Strategy: strategy.CoreSet{}}}}
	r, err := choosing.Contest(plan, data.Iris())
	if err != nil {
		t.Fatal(err)
	}
	c, _ := al.Compare(data.Iris(), plan)
	if got := r.Blocks[1].(report.Table).Rows[0][1]; got == "" || got != c.Recommendation() {
		t.Errorf("the contest says %q, and the comparison %q", got, c.Recommendation())
	}
}
