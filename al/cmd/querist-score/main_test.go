package main

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/testenv"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func write(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	must(0, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestACampaignsModelScoresANewFile(t *testing.T) {
	lines := strings.SplitAfter(string(must(os.ReadFile(testenv.Shared(t, "suite", "tables", "churn.csv")))), "\n")
	pool := data.File(write(t, "pool.csv", strings.Join(lines[:1500], "")), data.Label("label"))
	truth, folder := must(data.Labels(pool, nil)), t.TempDir()
	job := al.NewCampaign(folder+"/job.labels", data.With(pool, data.HideLabels()), al.Classes("no", "yes"))
	for range 4 {
		for _, row := range must(job.Suggest(10)).Rows {
			must(0, job.Label(row, truth[row]))
		}
	}
	must(0, job.SaveModel(folder+"/churn.model"))
	fresh := write(t, "new.csv", lines[0]+strings.Join(lines[1500:], ""))
	want := must(job.Predict(data.File(fresh)))

	var out, messages bytes.Buffer
	if status := run([]string{folder + "/churn.model", fresh}, nil, &out, &messages, true); status != 0 {
		t.Fatal(&messages)
	}
	scored := must(csv.NewReader(&out).ReadAll())
	width := len(scored[0])
	if !slices.Equal(scored[0][width-5:], []string{"label", "querist_label", "querist_source", "querist_p_no", "querist_p_yes"}) ||
		len(scored)-1 != want.Proba.RawMatrix().Rows || !strings.Contains(messages.String(), "Scored "+strconv.Itoa(len(scored)-1)+" rows") {
		t.Fatalf("%d rows under %q; %s", len(scored)-1, scored[0], &messages)
	}
	for i, row := range scored[1:] {
		if row[width-4] != want.Class(i) || math.Abs(must(strconv.ParseFloat(row[width-1], 64))-want.Proba.At(i, 1)) > 1e-6 {
			t.Fatalf("row %d is %q, want %v", i, row, want.Proba.RawRowView(i))
		}
	}
}

func TestStandardInputFlagsAndMistakes(t *testing.T) {
	table := data.File(write(t, "t.csv", "size,day,kind\n1,2024-01-05,low\n2,2024-03-01,low\n8,2024-01-07,high\n9,2024-03-02,high\n"), data.Label("kind"))
	model := filepath.Join(t.TempDir(), "m")
	must(0, must(al.Adapt(nil, table, table)).Predictor.Save(model))
	for _, c := range []struct {
		args, in string
		status   int
		want     string
	}{
		{model, "note;day;size\n=1+1;2024-02-01;8,5\n", 0, "\n'=1+1,2024-02-01,8.5,high,predicted,"},
		{"-encoding windows-1252 -dayfirst true -gaps none " + model + " -", "note,day,size\ncaf\xe9,01/02/2024,1\n", 0, "\ncafé,01/02/2024,1,low,"},
		{model, "day,size\n01/02/2024,1\n", 1, "data.DayFirst"},
		{model, "day,size\n2024-02-01,1\n2024-02-01,big\n", 1, `standard input, line 3 (row 1), column "size"`},
		{model, "day,other\n2024-02-01,1\n", 1, `lacks columns that t.csv has: "size"`},
		{model, "", 1, "no rows"},
		{model + " absent.csv", "", 1, "absent.csv"},
		{"main.go", "", 1, "not a Querist model"},
		{"-separator ;; " + model, "", 2, "one character"},
		{"", "", 2, "usage:"},
	} {
		var out bytes.Buffer
		if status := run(strings.Fields(c.args), strings.NewReader(c.in), &out, &out, false); status != c.status || !strings.Contains(out.String(), c.want) {
			t.Errorf("%s on %q: status %d and\n%s\nwant %d and %q", c.args, c.in, status, &out, c.status, c.want)
		}
	}
}
