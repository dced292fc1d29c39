package al_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/testenv"
	"github.com/querist-al/querist/al/plot"
)

// released returns a copy of a campaign that was written with version 1 of the journal.
func released(t *testing.T) desk {
	folder := t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS("testdata/campaign-v1")))
	return desk{t, folder, folder + "/pets.csv", folder + "/pets.labels"}
}

func (d desk) edit(path, old, replacement string) {
	d.t.Helper()
	text := string(must(os.ReadFile(path)))
	if !strings.Contains(text, old) {
		d.t.Fatalf("no %q in\n%s", old, text)
	}
	check(d.t, os.WriteFile(path, []byte(strings.Replace(text, old, replacement, 1)), 0o600))
}

func TestAVersionOneCampaignOpensWholeAndGoesOn(t *testing.T) {
	d, want := released(t), map[int]string{0: "cat", 1: "dog", 2: "cat", 4: "cat", 5: "bird", 16: "cat", 20: "cat", 21: "dog"}
	original := must(os.ReadFile(d.journal))
	whole := func() {
		t.Helper()
		wantLabels(t, d.openWithKind(), want)
		s := must(d.openWithKind().Status())
		if a := s.Audit; !slices.Equal(s.Classes, []string{"bird", "cat", "dog", "fish"}) || s.Skipped != 1 || a.Labels != 7 || a.Population != 16 || a.Wrong != 1 {
			t.Errorf("got %+v and %+v", s, a)
		}
	}
	whole()
	d.edit(d.folder+"/sheet.csv", "\n,9,", "\ndog,9,")
	must(d.openWithKind().ImportBatch(d.folder + "/sheet.csv"))
	want[9] = "dog"
	whole()
	if !slices.Equal(must(os.ReadFile(d.journal+".v1")), original) {
		t.Error("the original was not kept")
	}
	d.edit(d.table, "2024-03-02", "2024-04-02") // its rows have fingerprints now
	whole()
	for _, row := range []int{9, 16, 20, 6} {
		if undone := must(d.openWithKind().Undo()); undone != row {
			t.Errorf("undid row %d, want %d", undone, row)
		}
	}
}

// The file was written once. Its fingerprints must find these rows for ever.
func TestAVersionTwoCampaignFindsItsChangedRows(t *testing.T) {
	d := released(t)
	check(t, os.WriteFile(d.journal, must(os.ReadFile("testdata/campaign-v2.labels")), 0o600))
	d.edit(d.table, "1.142857,2024-03-02,2:30,None", "1.14285702,2024-03-02,2:30,")
	d.edit(d.table, "4.285714,2024-03-03", "4.2857,2024-05-03")
	d.edit(d.table, "5.285714,2024-03-17", "5.29,2024-03-17")
	wantLabels(t, d.openWithKind(), map[int]string{0: "cat", 1: "dog", 2: "cat", 4: "cat", 5: "bird", 9: "dog", 16: "cat", 20: "cat", 21: "dog"})
}

func TestBranchesMergeInEitherOrder(t *testing.T) {
	for _, flags := range [][]string{{"--union"}, {"--diff3"}, {}} {
		for _, start := range []string{"version 1", "version 2", "no journal"} {
			d := released(t)
			switch start {
			case "version 2":
				check(t, d.openWithKind().Skip(7))
			case "no journal":
				check(t, os.WriteFile(d.journal, nil, 0o600))
			}
			want, ours, theirs := must(d.openWithKind().Labels()), d, d
			ours.journal, theirs.journal = d.folder+"/ours", d.folder+"/theirs"
			for _, branch := range []desk{ours, theirs} {
				check(t, os.WriteFile(branch.journal, must(os.ReadFile(d.journal)), 0o600))
			}
			check(t, errors.Join(ours.openWithKind().Label(10, "cat"), ours.openWithKind().Label(11, "cat"), ours.openWithKind().Label(12, "cat")))
			check(t, errors.Join(theirs.openWithKind().Label(11, "dog"), theirs.openWithKind().Label(12, "dog")))
			check(t, errors.Join(errOf(theirs.openWithKind().Undo())))
			want[10], want[11], want[12] = "cat", "dog", "cat"
			for _, order := range [][]string{{ours.journal, d.journal, theirs.journal}, {theirs.journal, d.journal, ours.journal}} {
				text, _ := exec.Command(testenv.Program(t, "git"), slices.Concat([]string{"merge-file", "-p"}, flags, order)...).Output() // a conflict is an exit status
				merged := d
				merged.journal = d.folder + "/merged"
				check(t, os.WriteFile(merged.journal, text, 0o600))
				wantLabels(t, merged.openWithKind(), want)
				check(t, merged.openWithKind().Skip(13))
				wantLabels(t, merged.openWithKind(), want)
			}
		}
	}
}

func TestTheJournalHoldsNoCell(t *testing.T) {
	d := newDesk(t, nil)
	d.write("name,salary,kind", []string{"Canary Wharf,987654.25,", "Goldcrest Row,123456.75,"})
	job := al.NewCampaign(d.journal, data.File(d.table, data.Label("kind"), data.ID("name")))
	check(t, errors.Join(job.Label(0, "a"), errOf(job.ExportBatch(d.folder+"/s.csv", 1)), errOf(job.Export(d.folder+"/e.csv"))))
	for _, cell := range []string{"Canary", "Goldcrest", "987654", "123456"} {
		if text := string(must(os.ReadFile(d.journal))); strings.Contains(text, cell) {
			t.Errorf("%s is in\n%s", cell, text)
		}
	}
}

func TestAnUnfinishedLineIsReported(t *testing.T) {
	d := newDesk(t, points(5))
	check(t, d.open().Label(0, "a"))
	check(t, os.WriteFile(d.journal, append(must(os.ReadFile(d.journal)), "2,today,label,3,,b"...), 0o600))
	wantText(t, must(d.open().Status()).String(), `does not count: "2,today,label,3,,b"`)
}

func TestNoCallOverwritesAChangedFileOrAnotherTables(t *testing.T) {
	d, other := newDesk(t, points(20)), newDesk(t, nil)
	other.table = filepath.Join(other.folder, "other.csv")
	other.write("x,y", points(40)[20:])
	compare := func(d desk) *al.Comparison {
		run := al.Plan{Labels: 3, Repeats: 2, Methods: []al.Method{logistic}, Seed: uint64(d.entries())}
		return must(al.Compare(data.With(data.Iris(), data.Name(filepath.Base(d.table))), run))
	}
	for name, c := range map[string]struct {
		write    func(d desk, path string) error
		old, new string
	}{
		"export.csv": {func(d desk, path string) error { return errOf(d.open().Export(path)) }, ",a,given", ",b,given"},
		"sheet.csv":  {func(d desk, path string) error { return errOf(d.open().ExportBatch(path, 20)) }, strings.Split(points(20)[19], ",")[1], "7"},
		"curves.csv": {func(d desk, path string) error { return compare(d).Export(path) }, "Logistic + margin", "Mine"},
		"c.json":     {func(d desk, path string) error { return compare(d).Save(path) }, `"notes":null`, `"notes":["mine"]`},
		"m.model":    {func(d desk, path string) error { return d.open().SaveModel(path) }, "rows.csv", "mine.csv"},
		"chart.svg":  {func(d desk, path string) error { return plot.Save(path, compare(d).Curves(al.Error)) }, "Labels", "Mine"},
	} {
		path := filepath.Join(d.folder, name)
		for _, at := range []desk{d, d, other} {
			row := len(must(at.open().Labels()))
			check(t, at.open().Label(row, []string{"a", "b"}[row%2]))
			if err := c.write(at, path); at == d || name == "chart.svg" { // a chart has no table
				check(t, err)
			} else {
				wantError(t, err, "left untouched")
			}
		}
		d.edit(path, c.old, c.new)
		edited := must(os.ReadFile(path))
		if wantError(t, c.write(d, path), "left untouched"); !slices.Equal(must(os.ReadFile(path)), edited) {
			t.Errorf("%s was overwritten", name)
		}
	}
}

func TestASheetThatComesBackAgainRestoresNothing(t *testing.T) {
	lines := points(30)
	d := newDesk(t, lines)
	sheet := d.folder + "/sheet.csv"
	rows := must(d.open().ExportBatch(sheet, 3)).Rows
	answerSheet(t, sheet, "a", "b", "a")
	d.edit(d.table, lines[rows[0]], strings.Split(lines[rows[0]], ",")[0]+",8.5") // corrected while the sheet was out
	must(d.open().ImportBatch(sheet))
	check(t, errors.Join(errOf(d.open().Undo()), d.open().Unlabel(rows[1])))
	wantText(t, must(d.open().ImportBatch(sheet)), "Recorded 0 new labels")
	wantLabels(t, d.open(), map[int]string{rows[0]: "a"})
}

func TestVersionOneAnswersKeepTheirTablesClass(t *testing.T) {
	d := released(t)
	d.edit(d.table, "dog", "1.10")
	d.edit(d.journal, "r886ad8245cc03b16-0,dog,,xcc07da37", "r886ad8245cc03b16-0,1.1,,edited") // as that version spelt it
	d.edit(d.table, "dog", "1.10")
	check(t, d.openWithKind().Label(7, "1.1"))
	if labels := must(d.openWithKind().Labels()); labels[1] != "1.10" || labels[7] != "1.1" {
		t.Errorf("got %v", labels)
	}
}
