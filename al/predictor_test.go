package al_test

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"weak"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/learner"
)

var orderColumns = []string{"order_id", "amount", "day", "channel", "gift", "kind"}

// orders returns rows with an ID, missing values, dates, categories and one of three classes.
func orders(n int, seed uint64) (rows [][]string) {
	rng := rand.New(rand.NewPCG(seed, 7))
	for i := range n {
		amount, channel := 50+20*rng.NormFloat64(), []string{"web", "shop", "phone", ""}[rng.IntN(4)]
		kind := "small"
		if amount > 55 {
			kind = "large"
		}
		if channel == "phone" {
			kind = "odd"
		}
		row := []string{fmt.Sprint(1000*seed, "-", i), fmt.Sprintf("%.2f", amount), fmt.Sprintf("%02d/%02d/2024", 1+rng.IntN(28), 1+rng.IntN(12)), channel, []string{"yes", "no"}[rng.IntN(2)], kind}
		if rng.IntN(20) == 0 {
			row[1] = ""
		}
		rows = append(rows, row)
	}
	return rows
}

// labelled returns a campaign on orders of which the first n have their labels.
func labelled(tb testing.TB, rows, n int, l learner.Learner) *al.Campaign {
	records := orders(rows, 1)
	for _, row := range records[n:] {
		row[len(row)-1] = ""
	}
	return al.NewCampaign(filepath.Join(tb.TempDir(), "job.labels"), data.With(data.Records(orderColumns, records), data.Label("kind")), al.Using(al.Method{Learner: l}))
}

var savable = map[string]learner.Learner{
	"gp": learner.GP{}, "gp-bare": learner.GP{NoTrees: true}, "forest": learner.Forest{Trees: 10},
	"logistic": learner.Logistic{}, "rba": learner.RBA{}, "reweighted": learner.Reweighted{Ratio: density.Func(func([]float64) float64 { return 2 })},
	"rba-quadratic": learner.RBA{Features: learner.Quadratic, Ratio: density.PaperCoverage(7)},
	"rba-kde":       learner.RBA{Ratio: density.KDE{}}, "rba-ulsif": learner.RBA{Ratio: density.ULSIF{}},
	"rba-kliep": learner.RBA{Ratio: density.KLIEP{}}, "rba-classifier": learner.RBA{Ratio: density.Classifier{}},
}

func TestASavedModelPredictsWhatItsCampaignDid(t *testing.T) {
	fresh := orders(300, 2)
	for name, l := range savable {
		for _, labels := range []int{1, 60, 600} { // one class, and past the GP's exact fit
			if labels == 600 && name != "gp" {
				continue
			}
			job, path := labelled(t, 700, labels, l), filepath.Join(t.TempDir(), "orders.model")
			want := must(job.Predict(data.Records(orderColumns, fresh)))
			check(t, job.SaveModel(path))
			model := must(al.LoadModel(path))
			var group sync.WaitGroup
			group.Go(func() {
				if got := must(model.Predict(data.Records(orderColumns, fresh))); !slices.Equal(got.Classes, want.Classes) || !mat.EqualApprox(got.Proba, want.Proba, 1e-12) {
					t.Errorf("%s with %d labels: the saved model predicts otherwise", name, labels)
				}
			})
			for row := range 20 {
				group.Go(func() {
					if got := must(model.Predict(data.Records(orderColumns[1:5], [][]string{fresh[row][1:5]}))); !mat.EqualApprox(got.Proba, want.Proba.RowView(row).T(), 1e-9) {
						t.Errorf("%s with %d labels: row %d alone is predicted otherwise", name, labels, row)
					}
				})
			}
			group.Wait()
		}
	}
}

// large returns the orders above a price, which are no fair sample of all.
func large(seed uint64) data.Source {
	return data.With(data.Records(orderColumns, orders(120, seed)), data.Label("kind"), data.Where(func(r data.Row) bool { return r.Number("amount") > 48 }))
}

func TestAdaptedModelsAreSaved(t *testing.T) {
	target, path := data.Records(orderColumns, orders(100, 2)), filepath.Join(t.TempDir(), "m")
	for name, l := range savable {
		want := must(al.Adapt(l, large(1), target))
		check(t, want.Predictor.Save(path))
		if got := must(must(al.LoadModel(path)).Predict(target)); !mat.EqualApprox(got.Proba, want.Proba, 1e-12) {
			t.Errorf("%s: the saved model predicts otherwise", name)
		}
	}
}

// The files were written once, by the version that their folder names.
func TestModelsOfEveryVersionPredictAsTheyDid(t *testing.T) {
	_, lines, err := data.Cells("testdata/models-v1/expected.csv")
	check(t, err)
	if len(lines) != 3*len(savable) {
		t.Errorf("%d expected rows", len(lines))
	}
	for _, line := range lines {
		p := must(must(al.LoadModel("testdata/models-v1/" + line[0] + ".model")).Predict(data.Records(orderColumns[1:5], [][]string{line[1:5]})))
		want := must(data.Records([]string{"a", "b", "c"}, [][]string{line[5:]}).Load()).Matrix()
		if fmt.Sprint(p.Classes) != "[large odd small]" || !mat.EqualApprox(p.Proba, want, 1e-9) {
			t.Errorf("%q now gives %v", line, p.Proba.RawRowView(0))
		}
	}
}

// laterMessages has known words, a misspelt one, and no text.
var laterMessages = data.Records([]string{"message", "x"}, [][]string{
	{"please refund my invoice", "0.5"}, {"the courrier is still not at the warehouse", "-1"}, {"", "0"},
})

func TestStoredModelsOfTextPredictAsTheyDid(t *testing.T) {
	want := must(data.File("testdata/models-v1/expected-text.csv").Load()).Matrix()
	classes := must(must(al.LoadModel("testdata/models-v1/text-gp.model")).Predict(laterMessages))
	numbers := must(must(al.LoadModel("testdata/models-v1/text-numbers-gp.model")).Predict(laterMessages))
	got := mat.NewDense(3, 3, slices.Concat(mat.Col(nil, 0, classes.Proba), numbers.Mean, numbers.Upper))
	if !mat.EqualApprox(got.T(), want, 1e-5) { // words are weighed in float32
		t.Errorf("they now give\n%v", mat.Formatted(got.T()))
	}
}

func TestAModelDoesNotHoldItsPool(t *testing.T) {
	for name, l := range savable {
		x := mat.DenseCopyOf(must(data.Blobs{Rows: 3000}.Load()).Matrix())
		values := weak.Make(&x.RawMatrix().Data[0])
		model := must(l.Fit(learner.Sample{Pool: must(learner.NewPool(x, 0)), Rows: []int{0, 1, 2}, Labels: []int{0, 1, 2}, Classes: 3}))
		if runtime.GC(); values.Value() != nil {
			t.Errorf("the model of %s keeps the pool's rows alive", name)
		}
		must(learner.Proba(model, mat.NewDense(1, 2, nil)))
	}
}

// byAmount is a user's model, which can be saved once its type is registered.
type byAmount struct{ Cut float64 }

func (m byAmount) Fit(learner.Sample) (learner.Model, error) { return m, nil }

func (m byAmount) Logits(x mat.Matrix) (*mat.Dense, error) {
	n, _ := x.Dims()
	logits := mat.NewDense(n, 3, nil)
	for i := range n {
		logits.Set(i, 0, x.At(i, 0)-m.Cut)
	}
	return logits, nil
}

func TestWhatCannotBeSavedSaysWhyAndLeavesNoFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m")
	wantError(t, labelled(t, 50, 30, oracle{}).SaveModel(path), "gob.Register")
	wantError(t, labelled(t, 50, 30, learner.RBA{Ratio: density.Func(func([]float64) float64 { return 1 })}).SaveModel(path), "function")
	wantError(t, labelled(t, 50, 0, nil).SaveModel(path), "no labels yet")
	wantError(t, errOf(al.LoadModel(path)), "no such file")

	gob.Register(byAmount{})
	check(t, labelled(t, 50, 30, byAmount{55}).SaveModel(path))
	if p := must(must(al.LoadModel(path)).Predict(data.Records(orderColumns[1:5], [][]string{{"55", "", "", ""}}))); p.Proba.At(0, 0) != p.Proba.At(0, 1) {
		t.Errorf("a user's model came back as %v", p.Proba)
	}
}

func TestADamagedOrNewerModelIsRefused(t *testing.T) {
	d := newDesk(t, points(3))
	path, job := filepath.Join(d.folder, "m"), labelled(t, 50, 30, learner.Logistic{})
	check(t, job.SaveModel(path))
	whole := must(os.ReadFile(path))
	load := func(content []byte) error {
		check(t, os.WriteFile(path, content, 0o600))
		return errOf(al.LoadModel(path))
	}
	for at := range whole {
		flipped := slices.Clone(whole)
		flipped[at] ^= 0x10
		wantError(t, load(flipped), path)
		wantError(t, load(whole[:at]), path)
	}
	wantError(t, load(bytes.Replace(whole, []byte("model 1"), []byte("model 2"), 1)), "upgrade Querist")
	wantError(t, job.SaveModel(path), "left untouched")
	wantError(t, job.SaveModel(d.table), "left untouched")
	wantError(t, errOf(al.LoadModel(d.table)), "not a Querist model")
	wantError(t, errOf(al.LoadModel(d.folder)), "not a Querist model")
	wantError(t, errOf(new(al.Predictor).Predict(data.Iris())), "no model")
	wantError(t, errOf(job.Predict(data.Iris())), `"amount"`)
}

// FuzzLoadModel mends the checksum, so that its changes reach the decoder.
func FuzzLoadModel(f *testing.F) {
	const heading = "querist model 1\n"
	var bodies [][]byte
	for i, path := range must(filepath.Glob("testdata/models-v1/*.model")) {
		whole := must(os.ReadFile(path))
		bodies = append(bodies, whole[len(heading):len(whole)-crc32.Size])
		f.Add(uint8(i), uint32(900), []byte{1})
		f.Add(uint8(i), uint32(len(whole)/2), []byte{1})
	}
	path := filepath.Join(f.TempDir(), "m")
	tables := []data.Source{data.Records(orderColumns, orders(5, 2)), data.Reactions{Rows: 5}, laterMessages}
	f.Fuzz(func(t *testing.T, which uint8, at uint32, patch []byte) {
		body := slices.Clone(bodies[int(which)%len(bodies)])
		copy(body[int(at)%(len(body)+1):], patch)
		check(t, os.WriteFile(path, binary.LittleEndian.AppendUint32([]byte(heading+string(body)), crc32.ChecksumIEEE(body)), 0o600))
		model, err := al.LoadModel(path)
		for i := 0; model != nil && i < len(tables); i++ { // one of them has its columns
			err = errors.Join(err, errOf(model.Predict(tables[i])))
		}
		if err != nil && strings.Contains(err.Error(), "panic") {
			t.Error(err)
		}
	})
}

func BenchmarkSavedModel(b *testing.B) {
	row := data.Records(orderColumns, orders(1, 2))
	for _, name := range []string{"gp", "rba", "forest"} {
		path, l := filepath.Join(b.TempDir(), "m"), savable[name]
		if name == "forest" {
			l = learner.Forest{}
		}
		if err := labelled(b, 20_000, 500, l).SaveModel(path); err != nil {
			b.Fatal(err)
		}
		b.Run(name+"/load", func(b *testing.B) {
			for b.Loop() {
				must(al.LoadModel(path))
			}
		})
		model := must(al.LoadModel(path))
		b.Run(name+"/row", func(b *testing.B) {
			for b.Loop() {
				must(model.Predict(row))
			}
		})
	}
}
