package paper

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/testenv"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/report"
)

func run(t *testing.T, p Protocol) *Results {
	t.Helper()
	r, err := Run(p)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// runOn runs methods on one of the paper's sets, and skips the test without its file.
func runOn(t *testing.T, set Set, methods ...al.Method) *Results {
	t.Helper()
	if set.Name != "Iris" {
		t.Setenv("QUERIST_DATA", testenv.Shared(t, "files"))
	}
	return run(t, Protocol{Sets: []Set{set}, Methods: methods})
}

func (o Outcome) mean(method string, m al.Metric) float64 {
	return stat.Mean(o.averages(method, m), nil)
}

func (o Outcome) last(method string) float64 { return o.runs(method, al.LogLoss).Means()[19] }

// These findings held in each of eight blocks of 30 splits of an independent
// implementation. The two near ties on Seeds are left out.
func TestStableClaims(t *testing.T) {
	overActive := map[string]float64{"Iris": 2}
	overPassive := map[string]float64{"Seeds": 0.2, "Banknote": 0.2}
	shapes := map[string]string{"Iris": "4 150 setosa 50", "Seeds": "7 210 1 70", "Banknote": "4 1372 0 762", "E. coli": "7 336 cp 143"}
	for _, set := range Sets() {
		t.Run(set.Name, func(t *testing.T) {
			r := runOn(t, set)
			o := r.Outcomes[0]
			if got := strings.Join(r.Table1().Blocks[0].(report.Table).Rows[0][1:], " "); got != shapes[set.Name] {
				t.Errorf("Table 1 says %q, want %q", got, shapes[set.Name])
			}
			loss := o.mean(ActiveRobust, al.LogLoss)
			if lead := o.mean(ActiveStandard, al.LogLoss) - loss; lead <= overActive[set.Name] {
				t.Errorf("active robust leads active standard by only %.2f bits", lead)
			}
			if want, ok := overPassive[set.Name]; ok && o.mean(PassiveStandard, al.LogLoss)-loss <= want {
				t.Errorf("active robust does not lead passive standard by %g bits", want)
			}
			if worst := floats.Max(o.runs(ActiveRobust, al.LogLoss).Means()[4:]); worst >= 1 {
				t.Errorf("from 5 labels on, active robust's loss reaches %.2f bits", worst)
			}
			if set.Name != "Seeds" && o.mean(ActiveRobust, al.Error) >= o.mean(PassiveStandard, al.Error) {
				t.Error("active robust does not have a lower error than passive standard")
			}
			if set.Name != "Seeds" && o.last(PassiveStandard) >= o.last(ActiveRobust) {
				t.Error("passive standard does not have the lower loss at 20 labels")
			}
		})
	}
}

// The wanted means come from an independent implementation on other splits.
func TestLiteralRecipe(t *testing.T) {
	for i, want := range []float64{0.39, 0.91, 0.74, 0.98} {
		t.Run(Sets()[i].Name, func(t *testing.T) {
			o := runOn(t, Sets()[i], active("literal", Literal{Repaired: i >= 2})).Outcomes[0]
			if got := o.mean("literal", al.LogLoss); math.Abs(got-want) > 0.05 {
				t.Errorf("mean loss %.2f, want about %.2f", got, want)
			}
		})
	}
}

func TestClaimsOnIris(t *testing.T) {
	rep, err := runOn(t, Sets()[0]).Claims()
	if err != nil {
		t.Fatal(err)
	}
	var verdicts []string
	for _, row := range rep.Blocks[0].(report.Table).Rows {
		verdicts = append(verdicts, strings.Fields(row[2])[0])
	}
	if want := strings.Fields("yes yes yes yes yes no yes no no yes level yes"); !slices.Equal(verdicts, want) {
		t.Errorf("verdicts %v, want %v", verdicts, want)
	}
	if _, err := run(t, Protocol{Sets: Sets()[:1], Methods: Baselines(), Repeats: 2}).Claims(); err == nil {
		t.Error("claims were judged without the paper's methods")
	}
}

func TestNoVerdictOnASetThatAClaimExcludes(t *testing.T) {
	standIn := Set{"E. coli", data.Iris(), "setosa"}
	rep, err := run(t, Protocol{Sets: []Set{Sets()[0], standIn}, Repeats: 2, Labels: 3}).Claims()
	if err != nil {
		t.Fatal(err)
	}
	for i, row := range rep.Blocks[0].(report.Table).Rows {
		if row[2] == "not claimed" || (row[3] == "not claimed") != (i == 1 || i == 2) {
			t.Errorf("the verdicts are %q", row)
		}
	}
}

type unreachable struct{}

func (unreachable) Load() (*data.Table, error) {
	return nil, errors.New("put the file in QUERIST_DATA")
}

func TestMissingSetIsNamedAndSkipped(t *testing.T) {
	gone := Set{"Gone", unreachable{}, "1"}
	r := run(t, Protocol{Sets: []Set{gone, Sets()[0]}, Repeats: 2, Labels: 3})
	claims, _ := r.Claims()
	if text := r.Table1().String(); strings.Count(text, "Gone is left out: put the file in QUERIST_DATA") != 1 {
		t.Errorf("Table 1 does not say once how to supply the set:\n%s", text)
	}
	for _, rep := range []report.Report{r.Figure2(), r.Figure3(), r.Figure4(), r.Bound(), r.Report(), claims} {
		if text := rep.String(); strings.Count(text, "Left out: Gone.") != 1 || strings.Contains(text, "QUERIST_DATA") || !strings.Contains(text, "Iris") {
			t.Errorf("the report does not name the missing set once and go on:\n%s", text)
		}
	}
	if _, err := Run(Protocol{Sets: []Set{gone, {Name: "Empty"}}}); err == nil {
		t.Error("no error without any set")
	}
}

func TestModernMatchesScikitLearn(t *testing.T) {
	table, _ := data.Iris().Load()
	pool, _ := learner.NewPool(table.Matrix(), 0)
	// LogisticRegression(tol=1e-12) on StandardScaler's output, at row 70.
	for _, c := range []struct {
		labels []int
		want   []float64
	}{
		{[]int{0, 0, 1, 1, 2, 2}, []float64{0.11382900, 0.34632678, 0.53984422}},
		{[]int{0, 0, 1, 1, 1, 1}, []float64{0.12699722, 0.87300278}},
		{[]int{1, 1, 1, 1, 1, 1}, []float64{1. / 8, 7. / 8}},
	} {
		model, err := Modern{}.Fit(learner.Sample{Pool: pool, Rows: []int{0, 1, 50, 51, 100, 101}, Labels: c.labels, Classes: len(c.want)})
		if err != nil {
			t.Fatal(err)
		}
		proba, _ := learner.Proba(model, pool.Gather([]int{70}))
		if got := mat.Row(nil, 0, proba); !floats.EqualApprox(got, c.want, 1e-6) {
			t.Errorf("labels %v: probabilities %v, want %v", c.labels, got, c.want)
		}
	}
}
