package data_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/output"
)

// export writes a table with its labels, predicts the first class for its other rows, and returns the text.
func export(t *testing.T, table *data.Table, classes, labels []string) string {
	t.Helper()
	layout, path := output.NewLabelled(table.ExportHeader(), classes), filepath.Join(t.TempDir(), "export.csv")
	proba := make([]float64, len(classes))
	proba[0] = 1
	content, _ := output.CSV(path, layout.Header(), table.Len(), func(lo, hi int, write func([]string)) error {
		for row := lo; row < hi; row++ {
			write(layout.Line(table.PointRecord(row), labels[row], proba))
		}
		return nil
	})
	if err := output.Replace(path, content, nil); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	return string(text)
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

	lost := strings.ReplaceAll(export(t, table, []string{"1.10", "1.1"}, []string{"1.1", "1.10", "", "", ""}), ",1.10,", ",1.1,")
	refused(t, data.File(write(t, lost), data.Label("querist_label")), `"1.10" has become "1.1"`)
}
