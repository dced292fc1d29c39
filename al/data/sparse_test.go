package data_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/querist-al/querist/al/data"
)

func TestASecondLIBSVMFileIsNeverShifted(t *testing.T) {
	const fromZero, fromOne = "1 0:1 1:2 2:3\n0 1:5\n", "1 1:2 2:3 3:4\n0 1:5\n"
	for _, c := range []struct {
		first, second string
		want          []float64
	}{
		{fromZero, "1 1:7 2:8\n", []float64{0, 7, 8}},
		{fromZero, "1 1:7\n", []float64{0, 7, 0}},
		{fromZero, "1 2:7 3:8 9:9\n", []float64{0, 0, 7}},
		{fromZero, "1 0:6\n", []float64{6, 0, 0}},
		{fromOne, "1 0:6 1:7 2:8\n", []float64{7, 8, 0}},
		{fromOne, "1 0:6 3:7 5:8\n", []float64{0, 0, 7}},
	} {
		e, second := restored(t, read(t, c.first, data.Label("c1"))), data.File(write(t, c.second))
		for _, src := range []data.Source{second, load(t, second)} {
			table, err := e.Encode(src)
			if err != nil {
				t.Fatal(err)
			}
			same(t, c.second, rowsOf(table)[0], c.want)
			same(t, c.second+" with more options", rowsOf(load(t, data.With(table, data.Name("again"))))[0], c.want)
		}
	}
	if _, err := read(t, clean).Match(data.File(write(t, fromOne))); err == nil {
		t.Error("a LIBSVM file passes for a table with other columns")
	}
}

func TestASparseFileLosesItsUnusedColumnsAndNotItsKeys(t *testing.T) {
	row := func(i int) string { return fmt.Sprintf("%d 2:%d 9999:1", i%2, i) }
	small, large := read(t, lines(3, row), data.Label("c1")), read(t, lines(3000, row), data.Label("c1"))
	same(t, "a small file's width", len(small.Columns()), 9999)
	same(t, "columns", large.Columns(), []string{"c3", "c10000"})
	same(t, "keys", large.Keys()[:3], small.Keys())
	same(t, "key columns", slices.Sorted(slices.Values(large.KeyColumns())), slices.Sorted(slices.Values(small.KeyColumns())))
	pinned, absent := large.KeysOver(small.KeyColumns())
	same(t, "pinned keys", fmt.Sprint(pinned[:3], absent), fmt.Sprint(small.Keys(), []string{}))
	same(t, "a second file", rowsOf(match(t, large, "1 0:4 2:5 3:6\n")), [][]float64{{5, 0}})
}
