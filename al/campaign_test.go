package al_test

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/strategy"
)

func wantLabels(t *testing.T, job *al.Campaign, want map[int]string) {
	t.Helper()
	if diff := cmp.Diff(want, must(job.Labels())); diff != "" {
		t.Error(diff)
	}
}

func TestAnswersAreRecordedOnceAndKeepTheirHistory(t *testing.T) {
	d := newDesk(t, points(10))
	must(d.open().Suggest(3))
	if _, err := os.Stat(d.journal); err == nil {
		t.Error("suggesting created the journal")
	}
	for range 2 {
		check(t, d.open().Label(3, "Spam"))
		check(t, d.open().Label(4, " spam "))
		check(t, d.open().Skip(5))
		check(t, d.open().Unlabel(6))
	}
	wantLabels(t, d.open(), map[int]string{3: "Spam", 4: "Spam"})
	check(t, d.open().Label(3, "ham"))
	wantLabels(t, d.open(), map[int]string{3: "ham", 4: "Spam"})
	for _, want := range []int{3, 5, 4} {
		if row := must(d.open().Undo()); row != want {
			t.Errorf("undid row %d, want %d", row, want)
		}
	}
	wantLabels(t, d.open(), map[int]string{3: "Spam"})
	if classes, _, _ := d.open().Classes(); !slices.Equal(classes, []string{"Spam"}) || d.entries() != 7 {
		t.Errorf("classes %q after %d entries, want Spam alone after 7", classes, d.entries())
	}
}

// Random answers go to an open campaign and to a plain map. A reopened campaign
// must agree with both, in its labels and in what it suggests.
func TestAReopenedCampaignActsAsAnOpenOne(t *testing.T) {
	methods := []al.Method{{}, logistic, {Learner: learner.RBA{}}, {Learner: learner.RBA{}, Strategy: strategy.CoreSet{}}}
	for _, m := range methods {
		rng := rand.New(rand.NewPCG(2, 2))
		d := newDesk(t, slices.Concat(points(30), points(10)))
		job, want := d.open(al.Using(m)), map[int]string{}
		for range 40 {
			row := must(job.Suggest(1)).Rows[0]
			switch action := rng.IntN(10); action {
			case 0:
				check(t, job.Skip(row))
			case 1:
				row = rng.IntN(40)
				check(t, d.open().Unlabel(row))
				delete(want, row)
			case 2:
				check(t, job.Label(row, "slip"))
				must(job.Suggest(1))
				must(job.Undo())
			default:
				want[row] = []string{"b", "c", "a"}[rng.IntN(min(3, 1+len(want)/4))]
				check(t, job.Label(row, want[row]))
			}
			wantLabels(t, job, want)
			if open, reopened := must(job.Suggest(4)).Rows, must(d.open(al.Using(m)).Suggest(4)).Rows; !slices.Equal(open, reopened) {
				t.Fatalf("%v: open %v, reopened %v", m, open, reopened)
			}
		}
		wantLabels(t, d.open(), want)
	}
}

func TestLabelsFollowTheirRows(t *testing.T) {
	lines := points(20)
	d := newDesk(t, append(lines[:10:10], lines[0]))
	for row, class := range map[int]string{0: "a", 3: "b", 10: "a"} {
		check(t, d.open().Label(row, class))
	}
	slices.Reverse(lines)
	d.write("x,y", append(lines, lines[19]))
	wantLabels(t, d.open(), map[int]string{19: "a", 16: "b", 20: "a"})
}

func TestAMissingRowIsNamedAndItsLabelKept(t *testing.T) {
	lines := points(10)
	d := newDesk(t, lines)
	check(t, errors.Join(d.open().Label(2, "a"), d.open().Label(7, "b"), d.open().Skip(8)))
	d.write("x,y", append(lines[:7:7], "9.5,9.5"))

	var missing *al.MissingRowsError
	if err := errOf(d.open().Suggest(1)); !errors.As(err, &missing) || !slices.Equal(missing.Rows, []int{7}) {
		t.Fatalf("got %v, want row 7 missing", err)
	}
	wantError(t, d.open().Label(0, "a"), `row 7 ("b")`)
	check(t, d.open().SetAside())
	wantLabels(t, d.open(), map[int]string{2: "a"})
	if s := must(d.open().Status()); s.SetAside != 1 {
		t.Errorf("status counts %d labels set aside, want 1", s.SetAside)
	}
	d.write("x,y", lines)
	wantLabels(t, d.open(), map[int]string{2: "a", 7: "b"})
}

func TestLabelsInTheFileCount(t *testing.T) {
	d := newDesk(t, nil)
	d.write("x,y,kind", []string{"0.5,1.5,cat", "4.5,0.25,", "4.25,1.75,dog", "0.75,0.5,"})
	job := al.NewCampaign(d.journal, data.File(d.table, data.Label("kind")))
	if rows := slices.Sorted(slices.Values(must(job.Suggest(9)).Rows)); !slices.Equal(rows, []int{1, 3}) {
		t.Errorf("suggested %v, want the unlabelled rows 1 and 3", rows)
	}
	check(t, job.Label(0, "DOG"))
	wantLabels(t, job, map[int]string{0: "dog", 2: "dog"})
	check(t, job.Unlabel(0))
	wantLabels(t, job, map[int]string{0: "cat", 2: "dog"})

	narrow := al.NewCampaign(d.journal, data.File(d.table, data.Label("kind")), al.Classes("cat", "bird"))
	wantError(t, errOf(narrow.Suggest(1)), `row 2 of`)
}

func TestClassesMayComeAtAnyTime(t *testing.T) {
	d := newDesk(t, points(12))
	job := d.open()
	wantError(t, errOf(job.Predict(nil)), "no labels yet")
	for row, class := range []string{"b", "c", "a"} {
		check(t, job.Label(must(job.Suggest(1)).Rows[0], class))
		p := must(job.Predict(data.File(d.table)))
		if n, k := p.Proba.Dims(); n != 12 || k != row+1 || !slices.IsSorted(p.Classes) || math.Abs(floats.Sum(p.Proba.RawRowView(0))-1) > 1e-12 {
			t.Errorf("after %q: classes %q and probabilities %v", class, p.Classes, p.Proba.RawRowView(0))
		}
	}
	check(t, job.AddClass("d"))
	if p := must(d.open().Predict(nil)); len(p.Classes) != 4 || !(p.Proba.At(0, 3) > 0) {
		t.Errorf("an added class gave %q, %v", p.Classes, p.Proba.RawRowView(0))
	}
}

func TestABatchIsDistinctEvenIfAllRowsAreEqual(t *testing.T) {
	d := newDesk(t, nil)
	pool := data.FromMatrix(mat.NewDense(7, 2, slices.Repeat([]float64{1}, 14)))
	seen := map[int]string{}
	for _, want := range []int{3, 3, 1, 0} {
		job := al.NewCampaign(d.journal, pool)
		rows := must(job.Suggest(3)).Rows
		if len(rows) != want {
			t.Fatalf("got %v, want %d rows", rows, want)
		}
		for i, row := range rows {
			seen[row] = []string{"a", "b"}[i%2]
			check(t, job.Label(row, seen[row]))
		}
	}
	if len(seen) != 7 {
		t.Errorf("only rows %v were suggested", slices.Collect(maps.Keys(seen)))
	}
	wantLabels(t, al.NewCampaign(d.journal, pool), seen)
}

func TestMistakesAreRefusedWithAdvice(t *testing.T) {
	d := newDesk(t, points(5))
	check(t, d.open().Label(1, "spam"))
	before := must(os.ReadFile(d.table))
	for want, err := range map[string]error{
		"check the spelling":          d.open(al.Classes("spam", "ham")).Label(0, "sapm"),
		"rows 0 to 4, and no row 5":   d.open().Label(5, "spam"),
		"use Skip":                    d.open().Label(0, " "),
		"one line":                    d.open().Label(0, "a\nb"),
		"cannot be skipped":           d.open().Skip(1),
		"twice":                       d.open(al.Classes("spam", "spam ")).Skip(0),
		"ask for 1 or more":           errOf(d.open().Suggest(-1)),
		"not a Querist label journal": al.NewCampaign(d.table, data.File(d.table)).Label(0, "spam"),
		"cannot be saved":             al.NewCampaign(d.folder+"/no/such", data.File(d.table)).Label(0, "spam"),
		"no table":                    al.NewCampaign(d.journal, nil).Skip(0),
		"left untouched":              errOf(d.open().Export(d.table)),
		"choose another name":         errOf(d.open().ExportBatch(d.journal, 2)),
	} {
		wantError(t, err, want)
	}
	if d.entries() != 1 || !slices.Equal(before, must(os.ReadFile(d.table))) {
		t.Error("a refused call changed a file")
	}
}

func TestExportKeepsCellsAsText(t *testing.T) {
	d := newDesk(t, nil)
	d.write("x,note", []string{"-1.5,=1+1", "-1.25,plain", "2.5,@home", "2.25,plain"})
	job, path := d.open(al.Using(logistic)), d.folder+"/out.csv"
	check(t, errors.Join(job.Label(0, "=low"), job.Label(2, "high")))
	must(job.Export(path))
	must(job.Export(path))
	var got []string
	for _, cells := range readCSV(path) {
		got = append(got, strings.Join(cells[:4], " "))
	}
	want := []string{"x note querist_label querist_source", "-1.5 '=1+1 '=low given", "-1.25 plain '=low predicted", "2.5 '@home high given", "2.25 plain high predicted"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestASheetComesBackAsASpreadsheetSavedIt(t *testing.T) {
	lines := points(10)
	d := newDesk(t, lines)
	sheet := d.folder + "/sheet.csv"
	rows := must(d.open().ExportBatch(sheet, 3)).Rows
	fill := func(answers ...string) {
		cells := readCSV(sheet)
		saved := []string{strings.ToUpper(strings.Join(cells[0], ";"))}
		for i := 3; i > 0; i-- {
			cells[i][0] = answers[i-1]
			saved = append(saved, strings.ReplaceAll(strings.Join(cells[i], ";"), ".", ","), ";;;;")
		}
		check(t, os.WriteFile(sheet+".back", []byte(strings.Join(saved, "\r\n")), 0o600))
	}
	classes := al.Classes("spam", "ham")
	fill("spam", "", "hma")
	wantError(t, errOf(d.open(classes).ImportBatch(sheet+".back")), `data row 1, column querist_label: "hma"`)
	wantLabels(t, d.open(), map[int]string{})

	fill("Spam ", "", "ham")
	wantError(t, errOf(d.open().ExportBatch(sheet+".back", 3)), "2 answers that are not in the campaign")
	slices.Reverse(lines)
	d.write("x,y", lines)
	must(d.open(classes).ImportBatch(sheet + ".back"))
	check(t, d.open().Label(9-rows[2], "spam"))
	must(d.open(classes).ImportBatch(sheet + ".back"))
	wantLabels(t, d.open(), map[int]string{9 - rows[0]: "spam", 9 - rows[2]: "spam"})
}
