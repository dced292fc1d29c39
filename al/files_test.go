package al_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/output"
)

// answerSheet fills in a sheet of unquoted cells from the top.
func answerSheet(t *testing.T, path string, answers ...string) {
	cells := readCSV(path)
	var text strings.Builder
	for i, line := range cells {
		if i > 0 && i <= len(answers) {
			line[0] = answers[i-1]
		}
		text.WriteString(strings.Join(line, ", ") + "\n")
	}
	check(t, os.WriteFile(path, []byte(text.String()), 0o600))
}

func wantText[T ~string](t *testing.T, text T, words string) {
	t.Helper()
	if !strings.Contains(string(text), words) {
		t.Errorf("got %q, want it to say %q", text, words)
	}
}

func TestMissingValuesInASheetAreNoAnswers(t *testing.T) {
	d := newDesk(t, points(10))
	sheet := d.folder + "/sheet.csv"
	rows := must(d.open().ExportBatch(sheet, 6)).Rows
	answerSheet(t, sheet, "Spam", "NA", "?", "Skip", "spam")
	wantText(t, must(d.open().ImportBatch(sheet)), `New classes: "Spam". 4 rows have no answer`)
	wantLabels(t, d.open(), map[int]string{rows[0]: "Spam", rows[4]: "Spam"})

	must(d.open(al.Classes("Spam", "NA")).ImportBatch(sheet))
	wantLabels(t, d.open(), map[int]string{rows[0]: "Spam", rows[1]: "NA", rows[4]: "Spam"})
}

func TestASheetMayGiveALabelThatWasTakenBack(t *testing.T) {
	d := newDesk(t, points(1))
	sheet := d.folder + "/sheet.csv"
	check(t, errors.Join(d.open().Label(0, "spam"), d.open().Unlabel(0)))
	must(d.open().ExportBatch(sheet, 1))
	answerSheet(t, sheet, "spam")
	must(d.open().ImportBatch(sheet))
	wantLabels(t, d.open(), map[int]string{0: "spam"})

	check(t, d.open().Label(0, "ham"))
	wantText(t, must(d.open().ImportBatch(sheet)), "Rows 0 keep")
	answerSheet(t, sheet, "eggs")
	wantText(t, must(d.open().ImportBatch(sheet)), "replace the labels of rows 0")
}

func TestASheetCannotPassTheLimitOnClasses(t *testing.T) {
	d := newDesk(t, points(1001))
	sheet := d.folder + "/sheet.csv"
	must(d.open(al.Using(logistic)).ExportBatch(sheet, 1001))
	var answers []string
	for i := range 1001 {
		answers = append(answers, fmt.Sprint(i))
	}
	answerSheet(t, sheet, answers...)
	wantError(t, errOf(d.open().ImportBatch(sheet)), "the limit is 1000")
}

func TestASheetHasOnePlaceForAnswers(t *testing.T) {
	d := newDesk(t, nil)
	d.write("x,kind,y", []string{"0.5,cat,1.5", "4.5,,0.25"})
	job, sheet := al.NewCampaign(d.journal, data.File(d.table, data.Label("kind"))), d.folder+"/sheet.csv"
	must(job.ExportBatch(sheet, 1))
	must(job.ExportBatch(sheet, 1))
	if cells := readCSV(sheet); !slices.Equal(cells[0][3:], []string{"x", "y", "querist_classes"}) || !slices.Equal(cells[1][3:], []string{"4.5", "0.25", "cat"}) {
		t.Errorf("the sheet is %q", cells)
	}
	check(t, os.WriteFile(sheet, []byte(strings.ReplaceAll(string(must(os.ReadFile(sheet))), "\n", ",mine\n")), 0o600))
	wantError(t, errOf(job.ExportBatch(sheet, 1)), "gained a column")
}

func TestExportPredictsNothingFromOneClass(t *testing.T) {
	d := newDesk(t, nil)
	d.write(`"size, cm",y`, []string{"-1.5,-7%", "2.5,8%"})
	job, path := d.open(al.Classes("a", "b")), d.folder+"/out.csv"
	wantText(t, must(job.Export(path)), "2 left blank")
	check(t, job.Label(1, "b"))
	must(job.Export(path))
	if got := fmt.Sprint(readCSV(path)[1:]); got != "[[-1.5 -7%    ] [2.5 8% b given  ]]" {
		t.Errorf("exported %s", got)
	}
}

func TestExportWritesDecimalPoints(t *testing.T) {
	d := newDesk(t, nil)
	for header, c := range map[string]struct{ lines, want []string }{
		"x;y;z": {[]string{"1,234;1.200;a,b", "-0,50;2.500,5;a,b"}, []string{"1.234|1200|a,b", "-0.50|2500.5|a,b"}},
		"x,y,z": {[]string{`"1,234",0.0,2.0`, `"12,000.5",1.5,3.0`}, []string{"1,234|0.0|2.0", "12,000.5|1.5|3.0"}},
	} {
		d.write(header, c.lines)
		must(d.open().Export(d.folder + "/out.csv"))
		for i, cells := range readCSV(d.folder + "/out.csv")[1:] {
			if got := strings.Join(cells[:3], "|"); got != c.want[i] {
				t.Errorf("%q became %q, want %q", c.lines[i], got, c.want[i])
			}
		}
	}
}

func TestBadPathsAreRefusedWithAdvice(t *testing.T) {
	d := newDesk(t, points(5))
	for want, path := range map[string]string{
		"end the name in .csv": d.folder + "/out.xlsx",
		"a folder that exists": d.folder + "/no/out.csv",
		"no file was named":    "",
		"left untouched":       d.folder,
	} {
		wantError(t, errOf(d.open().Export(path)), want)
	}
	wantError(t, errOf(al.NewCampaign(d.folder+"/no/such", data.File(d.table)).Suggest(1)), "a folder that exists")
}

func TestStatusNamesAColumnThatHoldsTheLabels(t *testing.T) {
	lines := points(12)
	for i := range lines {
		lines[i] += []string{",cat", ",Dog"}[i%2]
	}
	d := newDesk(t, nil)
	d.write("x,y,kind", lines)
	for row := range 6 {
		check(t, d.open().Label(row, []string{"cat", "dog"}[row%2]))
	}
	wantText(t, must(d.open().Status()).String(), `data.Drop("kind")`)
	if s := must(al.NewCampaign(d.journal, data.File(d.table, data.Drop("kind"))).Status()); s.Giveaway != "" {
		t.Errorf("the dropped column %q is still blamed", s.Giveaway)
	}
}

func TestResultsPrintTheirRows(t *testing.T) {
	d := newDesk(t, []string{"0.5,1.25"})
	check(t, d.open().Label(0, "cat"))
	wantText(t, must(d.open().Predict(nil)).String(), "cat")
	check(t, d.open().Unlabel(0))
	wantText(t, must(d.open().Suggest(1)).String(), "1.25")
	wantText(t, must(al.Trace(data.Iris(), logistic, al.Plan{Labels: 2}, 0)).String(), "setosa")
	wantText(t, new(al.Comparison).String(), "no results")
}

func TestAUsersClassesAreExactlyTheirs(t *testing.T) {
	for _, classes := range [][]string{
		{"hid", "hId"}, {"a", "A"}, {"1.1", "1.10"}, {"071", "0071"}, {"Polish", "polish"}, {"1", "1.0"},
		{"EU", "NA"}, {"+", "-"}, {"@ann", "'@ann"}, {"=x", "'quoted"}, {"TRUE", "true"}, {"skip", "?"},
	} {
		d, want := newDesk(t, nil), map[int]string{}
		lines := points(12)
		for row := range lines {
			if lines[row] += ","; row < 2 {
				lines[row], want[row] = lines[row]+classes[row], classes[row]
			}
		}
		d.write("x,y,kind", lines)
		open := func() *al.Campaign {
			return al.NewCampaign(d.journal, data.File(d.table, data.Label("kind")), al.Classes(classes...), al.Using(logistic))
		}
		check(t, errors.Join(open().Label(2, classes[0]), open().Label(3, classes[1])))
		rows := must(open().ExportBatch(d.folder+"/sheet.csv", 2)).Rows
		answerSheet(t, d.folder+"/sheet.csv", output.Text(classes[0]), output.Text(classes[1]))
		must(open().ImportBatch(d.folder + "/sheet.csv"))
		want[2], want[3], want[rows[0]], want[rows[1]] = classes[0], classes[1], classes[0], classes[1]
		wantLabels(t, open(), want)

		must(open().Export(d.folder + "/out.csv"))
		again := al.NewCampaign(d.journal+"2", data.File(d.folder+"/out.csv", data.Label("querist_label")))
		if wantLabels(t, again, want); !slices.Equal(must(again.Table()).Columns(), []string{"x", "y"}) {
			t.Errorf("the export's features are %q", must(again.Table()).Columns())
		}
	}
	d := newDesk(t, points(8))
	want := map[int]string{0: "hid", 1: "hId", 2: "a", 3: "A", 4: "1.1", 5: "1.10", 6: "071", 7: "0071"}
	for row, class := range want {
		check(t, d.open().Label(row, class))
	}
	wantLabels(t, d.open(), want)
}
