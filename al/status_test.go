package al_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
)

// scattered returns normal rows, of which a share are "yes" and lie some way off.
func scattered(rows int, share, distance float64) data.Source {
	rng := rand.New(rand.NewPCG(4, 4))
	x, labels := mat.NewDense(rows, 4, nil), make([]string, rows)
	x.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, x)
	for i := range labels {
		if labels[i] = "no"; rng.Float64() < share {
			labels[i] = "yes"
			x.Set(i, 0, x.At(i, 0)+distance)
		}
	}
	return data.FromLabelled(x, labels)
}

func TestStatusSaysWhenToStopAndWhy(t *testing.T) {
	easy := data.Blobs{Rows: 400, Classes: 2, Spread: 0.4}
	for _, c := range []struct {
		table  data.Source
		option al.Option
		labels int
		advice al.Advice
		reason string
	}{
		{easy, nil, 0, al.GoOn, "Go on: a model needs labels of at least two classes"},
		{easy, nil, 30, al.GoOn, "too few labels"},
		{easy, nil, 60, al.Settled, "You can stop: the last 30 labels"},
		{easy, al.Using(logistic), 100, al.Settled, "unlikely to change"},
		{easy, al.Budget(3), 3, al.BudgetSpent, "budget of 3 labels is spent. The model may not be ready"},
		{easy, al.Classes("0", "1", "2"), 60, al.GoOn, `class "2" has no label yet`},
		{scattered(3000, 0.02, 1.5), nil, 90, al.GoOn, `class "yes"`},
		{scattered(1000, 0.5, 0), nil, 150, al.NoSignal, "Pause: the labels show no signal"},
	} {
		job, answer := hidden(t, c.table, c.option)
		answer(c.labels)
		s := must(job.Status())
		if stop := c.advice == al.Settled || c.advice == al.BudgetSpent; s.Advice != c.advice || s.Stop != stop || !strings.Contains(s.String(), c.reason) {
			t.Errorf("want advice %d for %q, got %d in\n%s", c.advice, c.reason, s.Advice, s)
		}
		wantText(t, s.String(), "Accuracy is not known")
	}
}

// Margin sampling holds a linear model still, even on coin tosses.
func TestSettledGuessesAreNoReasonToStop(t *testing.T) {
	for seed := range uint64(4) {
		job, answer := hidden(t, scattered(2000, 0.5, 0), al.Using(logistic), al.Seed(seed))
		for range 10 {
			answer(30)
			if s := must(job.Status()); s.Stop {
				t.Errorf("seed %d:\n%v", seed, s)
			}
		}
	}
}

func TestNoStopWhileAClassIsNeverPredicted(t *testing.T) {
	var rows [][]string
	for i := range 100 {
		rows = append(rows, []string{fmt.Sprint(2001 + i%20), map[bool]string{true: "1", false: "0"}[i%27 == 5]})
		if i >= 80 {
			rows[i][1] = ""
		}
	}
	s := must(open(t, data.Records([]string{"year", "keep"}, rows), data.Label("keep")).Status())
	if s.Stop || !strings.Contains(s.Reason, `class "1"`) {
		t.Errorf("got\n%v", s)
	}
}

func open(t *testing.T, src data.Source, opts ...data.Option) *al.Campaign {
	return al.NewCampaign(filepath.Join(t.TempDir(), "job.labels"), data.With(src, opts...))
}

func TestALabelledTableIsCrossValidated(t *testing.T) {
	// The best accuracy is Φ(1), for two unit normals that are 2 apart.
	job := open(t, scattered(400, 0.5, 2))
	s := must(job.Status())
	if !s.Stop || s.Evaluation.Rows != 400 || s.Evaluation.Accuracy.Excludes(0.841) || strings.Contains(s.String(), "Audit") {
		t.Errorf("got\n%v", s)
	}
	wantText(t, must(job.Audit(30)).String(), "Status cross-validates")

	lines := points(200)
	for i := range lines {
		lines[i] += []string{",left", ",right"}[i%2]
	}
	d := newDesk(t, nil)
	d.write("x,y,kind", append(lines, "1,1,", "2,2,"))
	wantText(t, must(d.openWithKind().Status()).Evaluation.String(), "nothing of the 2 rows without a label")
}

func TestCrossValidationKeepsAPatientsRowsTogether(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	var rows [][]string
	for patient := range 40 {
		x, y, toss := rng.NormFloat64(), rng.NormFloat64(), []string{"ill", "well"}[rng.IntN(2)]
		for range 10 {
			rows = append(rows, []string{fmt.Sprint(patient), fmt.Sprint(x + rng.Float64()/100), fmt.Sprint(y + rng.Float64()/100), toss})
		}
	}
	s := must(open(t, data.Records([]string{"patient_id", "x", "y", "state"}, rows), data.Label("state")).Status())
	if s.Evaluation.Rows != 40 || s.Evaluation.Accuracy.Excludes(s.Evaluation.GuessAccuracy) {
		t.Errorf("got\n%v", s)
	}
	wantText(t, s.String(), `left out, so no model saw them: "patient_id"`)
}

func TestStatusFindsAWrongLabel(t *testing.T) {
	job, answer := hidden(t, data.Blobs{Rows: 100, Classes: 2, Spread: 0.5})
	answer(30)
	check(t, job.Label(0, "1"))
	if s := must(job.Status()).Suspects; len(s) == 0 || s[0].Row != 0 || s[0].Predicted != "0" {
		t.Errorf("got suspects %+v, want row 0 first", s)
	}
}

func TestASlipIsFoundAmongManyLabels(t *testing.T) {
	lines := points(4500)
	for i := range lines {
		lines[i] += []string{",left", ",right"}[i%2]
	}
	d := newDesk(t, nil)
	d.write("x,y,kind", append(lines, "9.5,0,left", "0,0,"))
	s := must(al.NewCampaign(d.journal, data.File(d.table, data.Label("kind")), al.Using(logistic)).Status())
	if s.Suspects[0].Row != 4500 {
		t.Errorf("suspects %v, want row 4500 first", s.Suspects)
	}
}
