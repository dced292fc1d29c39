package al_test

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
)

func TestAdaptIsLessSureFarFromTheLabels(t *testing.T) {
	labelled := data.FromLabelled(mat.NewDense(5, 1, []float64{0, 1, 99, 2, 3}), []string{"low", "low", "", "high", "high"})
	target := data.FromMatrix(mat.NewDense(3, 1, []float64{0, 3, 12}))
	robust, err := al.Adapt(nil, labelled, target)
	if err != nil {
		t.Fatal(err)
	}
	if got := []string{robust.Class(0), robust.Class(1), robust.Class(2)}; !slices.Equal(got, []string{"low", "high", "high"}) {
		t.Errorf("predicted %v", got)
	}
	plain, err := al.Adapt(learner.Logistic{}, labelled, target)
	if err != nil {
		t.Fatal(err)
	}
	caution := func(row int) float64 {
		return floats.Max(plain.Proba.RawRowView(row)) - floats.Max(robust.Proba.RawRowView(row))
	}
	if caution(1) > 1e-9 || caution(2) < 0.1 {
		t.Errorf("RBA is %g less sure than Logistic among the labels and %g less far from them", caution(1), caution(2))
	}
}

func TestAdaptDoesNotReadTheTargetsLabels(t *testing.T) {
	labelled := data.With(data.Iris(), data.Where(func(r data.Row) bool { return r.Index%5 == 0 }))
	shown, err := al.Adapt(nil, labelled, data.Iris())
	if err != nil {
		t.Fatal(err)
	}
	if hidden, err := al.Adapt(nil, labelled, data.With(data.Iris(), data.HideLabels())); err != nil || !mat.Equal(shown.Proba, hidden.Proba) {
		t.Errorf("hiding the target's labels changed the predictions (error %v)", err)
	}
}

func TestAdaptExplainsBadTables(t *testing.T) {
	for want, tables := range map[string][2]data.Source{
		"no labels": {data.With(data.Iris(), data.HideLabels()), data.Iris()},
		"no table":  {data.Iris(), nil},
		"column":    {data.Iris(), data.Wine()},
	} {
		if _, err := al.Adapt(nil, tables[0], tables[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

func ExampleAdapt() {
	labelled := data.FromLabelled(mat.NewDense(4, 1, []float64{0, 1, 2, 3}), []string{"ham", "ham", "spam", "spam"})
	predictions, err := al.Adapt(learner.RBA{}, labelled, data.FromMatrix(mat.NewDense(3, 1, []float64{0, 5, 12})))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(predictions.Classes)
	fmt.Printf("%.2f\n", mat.Formatted(predictions.Proba))
	// Output:
	// [ham spam]
	// ⎡0.75  0.25⎤
	// ⎢0.19  0.81⎥
	// ⎣0.22  0.78⎦
}
