package al_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
)

func wantApart(t *testing.T, batches ...[]int) {
	t.Helper()
	all := slices.Sorted(slices.Values(slices.Concat(batches...)))
	if n := len(all); len(slices.Compact(all)) != n {
		t.Errorf("some row is in two of %v", batches)
	}
}

func wantRows(t *testing.T, got al.Batch, want []int) {
	t.Helper()
	if !slices.Equal(got.Rows, want) {
		t.Errorf("rows %v, want %v", got.Rows, want)
	}
}

func TestKernelsAndSheetsGetDifferentRowsAndTheSameAgain(t *testing.T) {
	d := newDesk(t, points(40))
	asks := []func() (al.Batch, error){
		func() (al.Batch, error) { return d.open().ExportBatch(d.folder+"/a.csv", 5) },
		func() (al.Batch, error) { return d.open().ExportBatch(d.folder+"/b.csv", 5) },
		func() (al.Batch, error) { return d.open(al.Annotator("ann")).Suggest(5) },
		func() (al.Batch, error) { return d.open(al.Annotator("bob")).Suggest(5) },
		func() (al.Batch, error) { return d.open(al.Annotator("bob")).ExportBatch(d.folder+"/c.csv", 5) },
		func() (al.Batch, error) { return d.open().Suggest(5) },
	}
	var batches [][]int
	for _, ask := range asks {
		batches = append(batches, must(ask()).Rows)
	}
	wantApart(t, batches...)
	check(t, errors.Join(d.open(al.Annotator("cy")).Label(batches[1][0], "a"), d.open(al.Annotator("cy")).Unlabel(batches[1][0])))
	lines := d.entries()
	for i, ask := range asks {
		wantRows(t, must(ask()), batches[i])
	}
	if d.entries() != lines || len(slices.Concat(batches...)) != 30 {
		t.Errorf("asking again took the journal from %d to %d entries, for %v", lines, d.entries(), batches)
	}
}

func TestOnePersonsSuggestionsRecordNothingAndEndWithTheSheetsRows(t *testing.T) {
	d := newDesk(t, points(8))
	out := must(d.open().ExportBatch(d.folder+"/a.csv", 5)).Rows
	lines, rows := d.entries(), must(d.open().Suggest(100)).Rows
	if wantApart(t, rows[:3], out); len(rows) != 8 || d.entries() != lines {
		t.Errorf("rows %v, and %d more entries", rows, d.entries()-lines)
	}
}

func TestKernelsAtWorkTogetherAnswerEachRowOnce(t *testing.T) {
	d := newDesk(t, points(60))
	batches := make([][]int, 3)
	var working sync.WaitGroup
	for i := range batches {
		working.Go(func() {
			job := d.open(al.Annotator(fmt.Sprint("person ", i)), al.Using(logistic))
			for rows := must(job.Suggest(1)).Rows; len(rows) > 0; rows = must(job.Suggest(1)).Rows {
				if batches[i] = append(batches[i], rows[0]); job.Label(rows[0], fmt.Sprint(rows[0]%2)) != nil {
					return
				}
			}
		})
	}
	working.Wait()
	if wantApart(t, batches...); len(must(d.open().Labels())) != 60 {
		t.Errorf("rows are left after %v", batches)
	}
}

func TestRowsThatNeverComeBackAreReleased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDesk(t, points(12))
		free := func(want int) {
			t.Helper()
			if got := must(d.open().ExportBatch(d.folder+"/probe.csv", 100)).Rows; len(got) != want {
				t.Errorf("%d rows are free, want %d", len(got), want)
			}
			check(t, d.open().Release(d.folder+"/probe.csv"))
		}
		for _, name := range []string{"lost", "recalled", "half"} {
			must(d.open().ExportBatch(d.folder+"/"+name+".csv", 3))
		}
		must(d.open(al.Annotator("ann")).Suggest(2))
		free(1)
		time.Sleep(31 * time.Minute)
		free(3)
		check(t, d.open().Release(d.folder+"/recalled.csv"))
		free(6)
		answerSheet(t, d.folder+"/half.csv", "a")
		check(t, os.Rename(d.folder+"/half.csv", d.folder+"/back.csv"))
		must(d.open().ImportBatch(d.folder + "/back.csv"))
		free(8)
		time.Sleep(7 * 24 * time.Hour)
		free(11)
	})
}

func TestUndoAndUnlabelTakeBackOnlyOnesOwn(t *testing.T) {
	d := newDesk(t, points(5))
	ann, bob := d.open(al.Annotator("ann")), d.open(al.Annotator("bob"))
	check(t, errors.Join(ann.Label(0, "a"), bob.Label(1, "b"), bob.Label(0, "b"), ann.Unlabel(1), d.open().Unlabel(1)))
	wantLabels(t, ann, map[int]string{1: "b"})
	if row := must(ann.Undo()); row != 0 || !errors.Is(errOf(ann.Undo()), al.ErrNothingToUndo) || !errors.Is(errOf(d.open().Undo()), al.ErrNothingToUndo) {
		t.Errorf("undo took back row %d, or someone else's answer", row)
	}
	wantLabels(t, ann, map[int]string{0: "b", 1: "b"})
	wantRows(t, must(bob.Recent(5)), []int{0, 1})
}

func TestTheConsensusDoesNotDependOnTheOrderOfAnswers(t *testing.T) {
	type answer struct {
		by    string
		row   int
		class string
	}
	answers := []answer{
		{"ann", 0, "a"}, {"bob", 0, "a"}, {"cy", 0, "b"}, {"ann", 1, "a"}, {"bob", 1, "c"},
		{"ann", 2, "a"}, {"bob", 2, "a"}, {"", 2, "b"}, {"cy", 3, "b"},
	}
	for seed := range uint64(8) {
		d := newDesk(t, points(4))
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(answers)) {
			check(t, d.open(al.Annotator(answers[i].by)).Label(answers[i].row, answers[i].class))
		}
		wantLabels(t, d.open(), map[int]string{0: "a", 2: "b", 3: "b"})
		wantRows(t, must(d.open(al.Annotator("di")).Suggest(9)), nil)
		status := must(d.open(al.Using(logistic)).Status())
		// Of the five pairs of votes on rows 0 to 2, three differ.
		if a := status.Agreement; status.Tied != 1 || status.Stop || a.Shared != 3 || a.Difference != 0.6 || a.People[2].Difference != 1 ||
			len(a.Disagreements) != 2 || a.Disagreements[0].Row != 1 || !slices.Contains(status.Classes, "c") {
			t.Fatalf("the status is:\n%s", status)
		}
	}
}

func TestThreeCopiesOfASheetVoteInAnyOrder(t *testing.T) {
	for _, order := range [][]int{{0, 1, 2}, {2, 0, 1}, {1, 2, 0}} {
		d := newDesk(t, points(6))
		rows := must(d.open().ExportBatch(d.folder+"/out.csv", 2)).Rows
		for n, i := range order {
			path := fmt.Sprint(d.folder, "/copy", i, ".csv")
			check(t, os.WriteFile(path, must(os.ReadFile(d.folder+"/out.csv")), 0o600))
			answerSheet(t, path, []string{"a", "a", "b"}[i], "a")
			must(d.open().ImportBatch(path))
			if n == 1 {
				check(t, d.open().Label(rows[1], "b"))
			}
		}
		wantLabels(t, d.open(), map[int]string{rows[0]: "a", rows[1]: "b"})
	}
}

func TestAnImportIsTakenBackInOneStep(t *testing.T) {
	d := newDesk(t, points(9))
	job, sheet := d.open(), d.folder+"/sheet.csv"
	first := must(job.ExportBatch(sheet, 1)).Rows[0]
	answerSheet(t, sheet, "spam")
	must(job.ImportBatch(sheet))
	rows := must(job.As("bob").ExportBatch(sheet, 3)).Rows
	answerSheet(t, sheet, "spam", "sapm", "hma")
	must(job.ImportBatch(sheet))
	wantRows(t, must(job.As("bob").Recent(1)), rows[2:])
	wantError(t, errOf(job.As("ann").UndoImport(sheet)), "no answer of yours")
	wantText(t, must(job.UndoImport(sheet)), "Took back 3")
	wantText(t, must(job.UndoImport(sheet)), "Took back 0")
	if classes, _, _ := job.Classes(); !slices.Equal(classes, []string{"spam"}) {
		t.Errorf("the classes are %q", classes)
	}
	answerSheet(t, sheet, "spam", "spam", "ham")
	must(job.ImportBatch(sheet))
	wantLabels(t, d.open(), map[int]string{first: "spam", rows[0]: "spam", rows[1]: "spam", rows[2]: "ham"})
}

func TestTakingBackAnImportLeavesARowAside(t *testing.T) {
	d := newDesk(t, points(9))
	job, sheet := d.open(), d.folder+"/sheet.csv"
	row := must(job.ExportBatch(sheet, 1)).Rows[0]
	check(t, job.Label(row, "ham"))
	answerSheet(t, sheet, "spam")
	must(job.ImportBatch(sheet))
	d.write("x,y", slices.Delete(points(9), row, row+1))
	job = d.open()
	check(t, job.SetAside())
	wantText(t, must(job.UndoImport(sheet)), "Took back 1")
	wantLabels(t, d.open(), map[int]string{})
	d.write("x,y", points(9))
	wantLabels(t, d.open(), map[int]string{row: "ham"})
}

func TestOverlapFindsTheCarelessAnnotator(t *testing.T) {
	const rows = 240
	d, rng := newDesk(t, points(rows)), rand.New(rand.NewPCG(1, 2))
	job, asked := d.open(al.Overlap(0.6, 2), al.Using(logistic)), map[int]int{}
	team := []*al.Campaign{job.As("ann"), job.As("bob"), job.As("careless")}
	for idle := 0; idle < 9; idle++ {
		person := team[rng.IntN(len(team))]
		for _, row := range must(person.Suggest(4)).Rows {
			class := row % 2
			if idle, asked[row] = 0, asked[row]+1; person.Annotator() == "careless" {
				class = rng.IntN(2)
			}
			check(t, person.Label(row, fmt.Sprint(class)))
		}
	}
	a, labels := must(job.Agreement()), must(job.Labels())
	if len(asked) != rows || slices.Max(slices.Collect(maps.Values(asked))) != 2 || math.Abs(float64(a.Shared)/rows-0.6) > 0.1 ||
		!a.Weighed || a.People[2].Reliability > 0.7 || a.People[0].Reliability < 0.85 {
		t.Errorf("%d rows were asked about:\n%s", len(asked), a)
	}
	for _, contested := range a.Disagreements {
		if contested.Label != fmt.Sprint(contested.Row%2) {
			t.Errorf("row %d: %s", contested.Row, contested)
		}
	}
	wantLabels(t, team[0], labels) // kept up answer by answer
}

func TestTheConsensusOfNumbersIsTheirMedian(t *testing.T) {
	job := newDesk(t, points(3)).open(al.Numbers())
	check(t, errors.Join(job.As("ann").Label(0, "1,5"), job.As("bob").Label(0, "2"), job.As("cy").Label(0, "200"), job.As("ann").Label(1, "1"), job.As("bob").Label(1, "2")))
	wantLabels(t, job, map[int]string{0: "2", 1: "1.5"})
}

func TestTeamOptionsAreChecked(t *testing.T) {
	d := newDesk(t, points(3))
	wantError(t, d.open(al.Annotator("a\nb")).Label(0, "a"), "one line")
	wantError(t, d.open(al.Overlap(20, 2)).Label(0, "a"), "from 0 to 1")
	wantError(t, errOf(d.open().Rows(3)), "no row 3")
}

func ExampleAnnotator() {
	folder := must(os.MkdirTemp("", "labels"))
	defer os.RemoveAll(folder)

	owner := al.NewCampaign(folder+"/iris.labels", data.With(data.Iris(), data.HideLabels()))
	_ = errors.Join(owner.As("ann").Label(70, "versicolor"), owner.As("bob").Label(70, "virginica"))
	fmt.Println(must(owner.Agreement()).Disagreements[0])
	_ = owner.Label(70, "versicolor")
	fmt.Println(must(owner.Labels()))
	// Output:
	// ann: “versicolor”, bob: “virginica”. A tie.
	// map[70:versicolor]
}
