package data_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/output"
)

// export writes a table with its labels, predicts the first class for its other rows, and returns the text.
func export(t *testing.T, table *data.Table, classes, labels []string) string {
	t.Helper()
	layout, path := output.NewLabelled(table.ExportHeader(), classes), filepath.Join(t.TempDir(), "export.csv")
	given := maps.Collect(slices.All(labels))
	content, _ := layout.CSV(path, output.Rows{Table: table, Given: given, Predict: func(lo, hi int) (*mat.Dense, error) {
		proba := mat.NewDense(hi-lo, len(classes), nil)
		proba.SetCol(0, slices.Repeat([]float64{1}, hi-lo))
		return proba, nil
	}})
	if err := output.Replace(path, content, nil); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	return string(text)
}

func TestAnExportCopiesOnlyTheLinesThatNeedNoChange(t *testing.T) {
	text := "a,b,c\r\n1.50,-2,x y\r\n,,\r\n2.0,3,=x\n2.5,1.234.567,z\n3.5, 4,\"z\"\n4.5,5,z,\n5.5,+6,é"
	want := []string{"1.50,-2,x y", "2.0,3,'=x", "2.5,1234567,z", `3.5," 4",z`, "4.5,5,z", "5.5,+6,é"}
	table := read(t, text)
	_, got, _ := strings.Cut(export(t, table, []string{"k"}, nil), "\n")
	if end := ",k,predicted,1\n"; got != strings.Join(want, end)+end {
		t.Errorf("the lines are\n%s", got)
	}
	if got := export(t, table.Subset([]int{5, 1, 2, 0}), []string{"k"}, nil); !strings.Contains(got, strings.Join([]string{want[5], want[1], want[2], want[0]}, ",k,predicted,1,\n")) {
		t.Errorf("a subset's lines are\n%s", got)
	}
	if got := export(t, read(t, "a,b\n1,999\n2,-1.000\n", data.Decimal(',')), []string{"k"}, nil); !strings.Contains(got, "\n2,-1000,k") {
		t.Errorf("the least number with a thousands mark gives\n%s", got)
	}
}

func TestAnExportCopiesLinesOfAnyLength(t *testing.T) {
	line := func(i int) string {
		return fmt.Sprint(i%4, ".5,", strings.Repeat("x", []int{9, 100_000, 300_000}[i%5%3]))
	}
	_, got, _ := strings.Cut(export(t, read(t, "a,b\n"+lines(20, line), data.Drop("b")), []string{"k"}, nil), "\n")
	if want := lines(20, func(i int) string { return line(i) + ",k,predicted,1," }); got != want {
		t.Errorf("the lines have %d bytes, want %d", len(got), len(want))
	}
}

func TestAnExportReadsBackTheSame(t *testing.T) {
	classes := []string{"+", "-", "@ann", "=x", "'=x", "'quoted", "NA", "071", "71", "1.1", "1.10", "TRUE", "true", "a", "A"}
	labels := append(slices.Repeat(classes, 2), "", "")
	text := ",@size,sign,zip,code,ref,cost,y\n" + lines(len(labels), func(i int) string {
		return fmt.Sprintf("%d,%s,%s,%d,%s,%d.5,%d.25,%s", 7*i*i, []string{"1.5", "-", "-2"}[i%3], classes[i%6], i%3, classes[6+i%9], i, i%4, labels[i])
	})
	table := read(t, text, data.Label("y"), data.ExactSpelling("y", "code"), data.Categorical("zip"), data.ID("ref"), data.Drop("cost"))
	written := export(t, table, classes, labels)
	back := read(t, written, data.Label("querist_label"))
	same(t, "features", back.Features(), table.Features())
	same(t, "matrix", rowsOf(back), rowsOf(table))
	same(t, "labels", labelsOf(back), labels)
	same(t, "ID", back.IDColumn(), "ref")
	same(t, "record", back.Record(3)[:8], table.Record(3))
	keys, _ := back.KeysOver(table.KeyColumns())
	same(t, "keys", keys, table.Keys())
	same(t, "features of an export's export", read(t, export(t, back, classes, labels), data.Label("querist_label")).Features(), table.Features())
	header, rows, _ := data.Cells(write(t, written))
	same(t, "cells", []string{header[1], rows[3][8], rows[4][8]}, []string{"@size", "=x", "'=x"})
	same(t, "another's file", labelsOf(read(t, "x,y\n1,'=x\n2,b\n", data.Label("y"))), []string{"'=x", "b"})
}

func TestAnExportThatWasEditedOrSavedAgain(t *testing.T) {
	table := read(t, "x\n1.5\n2.5\n3.5\n4.5\n5.5\n")
	classes := []string{"1.10", "071", "TRUE", "spam"}
	written := export(t, table, classes, []string{"071", "TRUE", "", "", ""})
	same(t, "no column of roles", strings.Contains(written, "roles"), false)
	edited := strings.NewReplacer(",071,", ",71.0,", ",TRUE,", ",True,", "3.5,1.10", "3.5,1.1", "4.5,1.10", "4.5,Spam", "5.5,1.10", "5.5,new").Replace(written)
	same(t, "labels", labelsOf(read(t, edited, data.Label("querist_label"))), []string{"071", "TRUE", "", "spam", "new"})

	blanked := strings.ReplaceAll(export(t, table, []string{"NA", "EU"}, []string{"NA", "EU", "NA", "", ""}), ",NA,", ",,")
	same(t, "after pandas", labelsOf(read(t, blanked, data.Label("querist_label"))), []string{"NA", "EU", "NA", "", ""})

	blanked = strings.ReplaceAll(export(t, table, []string{"n/a", "?"}, []string{"n/a", "?", "n/a", "", ""}), ",n/a,", ",,")
	same(t, "beside a marker that pandas keeps", labelsOf(read(t, blanked, data.Label("querist_label"))), []string{"n/a", "?", "n/a", "", ""})

	lost := strings.ReplaceAll(export(t, table, []string{"1.10", "1.1"}, []string{"1.1", "1.10", "", "", ""}), ",1.10,", ",1.1,")
	refused(t, data.File(write(t, lost), data.Label("querist_label")), `"1.10" has become "1.1"`)
}
