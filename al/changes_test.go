package al_test

import (
	"errors"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
)

func (d desk) openWithKind() *al.Campaign {
	return al.NewCampaign(d.journal, data.File(d.table, data.Label("kind")))
}

func TestLabelsOutlastANewColumn(t *testing.T) {
	d := newDesk(t, []string{"0.5,1.5", "4.5,0.25", "4.25,1.75"})
	check(t, d.open().Label(0, "cat"))
	d.write("notes,y,x", []string{",1.75,4.25", "odd,0.25,4.5", "ask Monday,1.5,0.5"})
	check(t, d.open().Label(1, "dog"))
	d.write("x,y,notes,kind", []string{"0.5,1.5,asked,cat", "4.5,0.25,,", "4.25,1.75,,bird"})
	wantLabels(t, d.open(), map[int]string{0: "cat", 1: "dog"})
	wantLabels(t, d.openWithKind(), map[int]string{0: "cat", 1: "dog", 2: "bird"})

	d.write("x,height", []string{"0.5,1.5", "4.5,0.25"})
	wantLabels(t, d.open(), map[int]string{0: "cat", 1: "dog"})
	d.write("width,height", []string{"0.5,1.5", "4.5,0.25"})
	wantError(t, errOf(d.open().Labels()), `no longer has the columns "x", "y"`)
}

func TestTheLabelColumnMayBeNamedLate(t *testing.T) {
	d := newDesk(t, nil)
	d.write("x,kind", []string{"0.5,cat", "4.5,", "4.25,dog"})
	check(t, errors.Join(d.open().Label(0, "dog"), d.open().Label(1, "cat")))
	wantLabels(t, d.openWithKind(), map[int]string{0: "dog", 1: "cat", 2: "dog"})
}

func TestANewColumnMovesNoLabelBetweenEqualRows(t *testing.T) {
	d := newDesk(t, []string{"0.5,1.5", "0.5,1.5", "4.5,0.25"})
	check(t, errors.Join(d.open().Label(0, "cat"), d.open().Label(2, "dog")))
	d.write("x,y,notes", []string{"0.5,1.5,this one", "0.5,1.5,", "4.5,0.25,fine"})
	wantError(t, errOf(d.open().Labels()), `changed: row 0 ("cat"), numbered`)
	check(t, errors.Join(d.open().SetAside(), d.open().Label(0, "cat")))
	d.write("x,y,notes", []string{"4.5,0.25,fine", "0.5,1.5,", "0.5,1.5,this one"})
	wantLabels(t, d.open(), map[int]string{0: "dog", 2: "cat"})
}

func TestSortingKeepsAnAnswerOffAnEqualRowThatTheFileLabels(t *testing.T) {
	d := newDesk(t, nil)
	d.write("x,kind", []string{"0.5,cat", "0.5,", "4.5,"})
	check(t, d.openWithKind().Label(1, "dog"))
	d.write("x,kind", []string{"4.5,", "0.5,", "0.5,cat"})
	wantLabels(t, d.openWithKind(), map[int]string{1: "dog", 2: "cat"})
	d.write("x,kind", []string{"0.5,", "0.5,cat", "4.5,"})
	wantLabels(t, d.openWithKind(), map[int]string{0: "dog", 1: "cat"})
}

func TestAnExportReadAgainLeaksNoPrediction(t *testing.T) {
	d := newDesk(t, points(8))
	path := d.folder + "/out.csv"
	check(t, errors.Join(d.open().Label(0, "cat"), d.open().Label(1, "dog")))
	must(d.open().Export(path))

	job := al.NewCampaign(d.journal+"2", data.File(path, data.Label("querist_label")))
	wantLabels(t, job, map[int]string{0: "cat", 1: "dog"})
	if columns := must(job.Table()).Columns(); len(columns) != 2 {
		t.Errorf("the features are %q, want x and y", columns)
	}
	must(job.Export(path + ".csv"))
	if first, second := readCSV(path)[0], readCSV(path + ".csv")[0]; len(first) != len(second) {
		t.Errorf("the header %q became %q", first, second)
	}
	all := al.NewCampaign(d.journal+"2", data.File(path, data.Label("querist_label"), data.Drop("querist_source")))
	if n := len(must(all.Labels())); n != 8 {
		t.Errorf("%d labels count once the source is dropped, want 8", n)
	}
}
