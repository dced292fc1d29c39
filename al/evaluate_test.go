package al_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
)

func column(name string, cells ...string) data.Source {
	var rows [][]string
	for _, cell := range cells {
		rows = append(rows, []string{cell})
	}
	return data.With(data.Records([]string{name}, rows), data.Label(name))
}

func TestEvaluateMatchesClassesByName(t *testing.T) {
	p := &al.Predictions{Classes: []string{"spam", "ham"}, Proba: mat.NewDense(5, 2, []float64{0.9, 0.1, 0.6, 0.4, 0.2, 0.8, 0.3, 0.7, 0.5, 0.5})}
	e := must(al.Evaluate(p, column("kind", "Spam", "ham", "ham", "eggs", "")))
	if spam := e.Classes[0]; e.Rows != 4 || e.Accuracy.Mean != 0.5 || spam.Precision.Mean != 0.5 || spam.Recall.Mean != 1 || spam.ROCAUC.Mean != 1 {
		t.Errorf("got %v", e)
	}
	wantText(t, e.String(), `does not know the classes "eggs"`)
	wantText(t, e.String(), "1 rows have no label")
	for want, err := range map[string]error{
		"for 5 rows, and the table has 1": errOf(al.Evaluate(p, column("kind", "ham"))),
		"the same names":                  errOf(al.Evaluate(p, column("kind", "a", "b", "a", "b", "a"))),
		"data.Label":                      errOf(al.Evaluate(p, data.FromMatrix(p.Proba))),
		"no predictions":                  errOf(al.Evaluate(nil, data.Iris())),
		"no table":                        errOf(al.Evaluate(p, nil)),
	} {
		wantError(t, err, want)
	}
}

func TestEvaluateSaysWhenTheModelLearntFromTheRows(t *testing.T) {
	job := labelled(t, 200, 50, learner.Forest{})
	for want, rows := range map[string][][]string{"learnt from 50 of these rows": orders(200, 1), "learnt from every one": orders(50, 1), "": orders(200, 2)} {
		table := data.Records(orderColumns, rows) // the model knows the label's column
		if notes := strings.Join(must(al.Evaluate(must(job.Predict(table)), table)).Notes, " "); !strings.Contains(notes, want) || want == "" && notes != "" {
			t.Errorf("the notes are %q, want %q", notes, want)
		}
	}
}

func TestImportanceGoesByTheTablesColumns(t *testing.T) {
	test := data.Records(orderColumns, orders(600, 2))
	model := must(labelled(t, 300, 150, nil).Predictor())
	for _, m := range []al.Metric{metric.Error, metric.ROCAUC} {
		imp := must(model.Importance(test, m))
		if !slices.Equal(slices.Sorted(slices.Values(imp.Columns[:2])), []string{"amount", "channel"}) || imp.Losses[1].Low < 0.1 || imp.Losses[2].High > 0.02 || len(imp.Columns) != 4 {
			t.Errorf("got %v", imp)
		}
	}
	wantError(t, errOf(model.Importance(test, metric.Recall("none"))), "not defined")
	wantError(t, errOf(model.Importance(test, al.Metric{})), "needs a Name")
}

// A model that is right by one balanced column alone is wrong for half the rows once that is shuffled.
func TestImportanceIntervalsCoverAKnownLoss(t *testing.T) {
	covered := 0
	for seed := range uint64(200) {
		x := mat.DenseCopyOf(must(data.Blobs{Rows: 100, Classes: 1, Columns: 3, Seed: seed}.Load()).Matrix().Slice(0, 100, 1, 3))
		classes := make([]string, 100)
		for i := range classes {
			x.Set(i, 1, 0)
			classes[i] = map[bool]string{true: "a", false: "b"}[x.At(i, 0) > 0]
		}
		table := data.FromLabelled(x, classes)
		imp := must(must(al.Adapt(oracle{}, table, table)).Predictor.Importance(table, metric.Error))
		if math.Abs(imp.Losses[1].High) > 0 {
			t.Fatalf("a constant column has the loss %v", imp.Losses[1])
		}
		if !imp.Losses[0].Excludes(0.5) {
			covered++
		}
	}
	if covered < 180 {
		t.Errorf("%d of 200 intervals cover the truth", covered)
	}
}
