package paper

import (
	"math"
	"slices"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
)

// The wanted values come from an independent implementation.
func TestFigure1QueryForQuery(t *testing.T) {
	for _, want := range []struct {
		method      al.Method
		rows        []int
		loss, wrong float64
	}{
		{active(ActiveStandard, standard), []int{0, 1, 98, 95, 85, 90, 77, 82, 69, 64}, 6.380783439, 101},
		{active(ActiveReweighted, reweighted), []int{0, 1, 98, 90, 82, 77, 85, 69, 95, 64}, 6.154030622, 101},
		{active(ActiveRobust, robust), []int{0, 1, 101, 100, 197, 81, 141, 99, 194, 89}, 0.6915249164, 1},
	} {
		run, err := al.Trace(data.Trap(), want.method, al.Plan{Labels: 10}, 0, 1)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(run.Rows, want.rows) {
			t.Errorf("%s asked for %v, want %v", run.Name, run.Rows, want.rows)
		}
		s, err := run.Outcomes(10)
		if err != nil || math.Abs(al.LogLoss.Of(s)-want.loss) > 1e-6 || math.Round(202*al.Error.Of(s)) != want.wrong {
			t.Errorf("%s scored %v (error %v), want a loss of %v and %v rows wrong", run.Name, s, err, want.loss, want.wrong)
		}
	}
}

func TestPracticalPresetEscapesTheTrap(t *testing.T) {
	for _, l := range []learner.Learner{learner.Logistic{}, learner.RBA{}} {
		run, err := al.Trace(data.Trap(), al.Method{Learner: l}, al.Plan{Labels: 10}, 0, 1)
		if err != nil {
			t.Fatal(err)
		}
		if s, err := run.Outcomes(10); err != nil || al.LogLoss.Of(s) > 0.35 {
			t.Errorf("%s scored %v (error %v)", run.Name, s, err)
		}
	}
}
