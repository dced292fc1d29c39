package data_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/testenv"
)

func TestRealFilesReadAsExpected(t *testing.T) {
	folder := testenv.Shared(t, "files")
	_, expected, err := data.Cells(filepath.Join(folder, "expected.tsv"))
	if err != nil || len(expected) != 10 {
		t.Fatalf("%d expectations, error %v", len(expected), err)
	}
	for _, e := range expected {
		name, rows, features, label, classes, missing, copies := e[0], e[2], e[3], e[4], e[5], e[8], e[9]
		if strings.HasSuffix(name, ".xlsx") {
			continue // package xlsx reads it
		}
		t.Run(name, func(t *testing.T) {
			var opts []data.Option
			if position, column, ok := strings.Cut(strings.TrimSuffix(label, ")"), " ("); ok && column == "no name" {
				opts = append(opts, data.Label("c"+position))
			} else if ok {
				opts = append(opts, data.Label(column))
			}
			if strings.Contains(e[6], "uniqueness does not reveal it") {
				opts = append(opts, data.Drop("c1"))
			}
			table := load(t, data.File(filepath.Join(folder, name), opts...))
			distinct, blanks := map[string]bool{}, 0
			for i := range table.Len() {
				distinct[fmt.Sprint(table.Matrix().RawRowView(i))] = true
			}
			for _, row := range block(table, "Columns") {
				n, _ := strconv.Atoi(row[2])
				blanks += n
			}
			same(t, "rows, features, blanks and copies",
				fmt.Sprint(table.Len(), len(table.Columns()), blanks, table.Len()-len(distinct)), strings.Join([]string{rows, features, missing, copies}, " "))
			same(t, "classes", classCounts(table), strings.TrimSuffix(classes, "none"))
		})
	}
}

func TestEveryColumnOfTheTuningSetsIsAFeature(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data"), "*.csv"))
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		header, _, _ := strings.Cut(string(text), ",label")
		table := load(t, data.File(file, data.Label("label")))
		same(t, file, strings.Join(table.Columns(), ","), header)
		same(t, file, table.Len(), strings.Count(string(text), "\n")-1)
	}
}
