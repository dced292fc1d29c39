package al_test

import (
	"encoding/csv"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/strategy"
)

func TestNumericAnswers(t *testing.T) {
	journal, pool := filepath.Join(t.TempDir(), "job.labels"), data.With(data.Iris(), data.HideLabels())
	rows := must(pool.Load())
	pool = data.FromMatrix(rows.Matrix())
	job := al.NewCampaign(journal, pool, al.Numbers(), al.Using(al.Method{Strategy: strategy.Random{}}))
	check(t, job.Label(0, "12,50"))
	check(t, job.Label(1, "-3"))
	for _, text := range []string{"high", "Inf", "NaN", ""} {
		if job.Label(0, text) == nil {
			t.Errorf("%q was taken for a number", text)
		}
	}
	if classes, _, _ := job.Classes(); !must(job.Numeric()) || len(classes) > 0 || job.AddClass("high") == nil {
		t.Errorf("the campaign has the classes %q", classes)
	}

	sheet := filepath.Join(t.TempDir(), "sheet.csv")
	batch := must(job.ExportBatch(sheet, 3))
	header, lines, err := data.Cells(sheet)
	check(t, err)
	lines[0][0], lines[1][0], lines[2][0] = "1,250", "skip", "7,5"
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma = ';'
	check(t, w.WriteAll(append([][]string{header}, lines...)))
	check(t, os.WriteFile(sheet, []byte(strings.ReplaceAll(text.String(), ".", ",")), 0o600))
	must(job.ImportBatch(sheet))

	want := map[int]string{0: "12.5", 1: "-3", batch.Rows[0]: "1.25", batch.Rows[2]: "7.5"}
	if got := must(al.NewCampaign(journal, pool, al.Numbers()).Labels()); !maps.Equal(got, want) {
		t.Errorf("the labels are %v, want %v", got, want)
	}
	check(t, al.NewCampaign(journal, pool).Label(5, "high"))
	if _, err := job.Labels(); err == nil || !strings.Contains(err.Error(), `row 5 the label "high"`) {
		t.Errorf("a class in the journal gave %v", err)
	}
}
