package parquet_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	pq "github.com/parquet-go/parquet-go"
)

func TestNumbersOutlastPagesNullsAndDictionaries(t *testing.T) {
	type row struct {
		Double *float64  `parquet:"double,optional"`
		Small  *int32    `parquet:"small,optional,dict"`
		Plain  int64     `parquet:"plain"`
		Coded  *int64    `parquet:"coded,optional,dict"`
		Vector []float32 `parquet:"vector,list"`
		Pair   []int64   `parquet:"pair,list"`
	}
	var rows []row
	var want [][]string
	for i := range 3000 {
		large, x := int64(i%5)*(1<<52+1), float64(int(1e4*math.Sin(float64(i))))/8
		r := row{&x, new(int32(i%9 - 4)), -large, &large, []float32{float32(x), 0.5, 2}, []int64{large, 1}}
		text := strconv.FormatInt(large, 10)
		record := []string{fmt.Sprint(x), fmt.Sprint(*r.Small), fmt.Sprint(r.Plain), text, fmt.Sprint(x), "0.5", "2", text, "1"}
		if i%7 == 3 {
			r.Double, r.Small, r.Coded, r.Vector = nil, nil, nil, nil
			record = []string{"", "", record[2], "", "", "", "", text, "1"}
		}
		rows, want = append(rows, r), append(want, record)
	}
	for version := 1; version <= 2; version++ {
		table := load(t, writePart(t, t.TempDir(), "numbers.parquet", rows, pq.DataPageVersion(version), pq.PageBufferSize(500), pq.MaxRowsPerRowGroup(1100)))
		for i := range want {
			if got := table.Record(i); !slices.Equal(got, want[i]) {
				t.Fatalf("row %d is %q, want %q", i, got, want[i])
			}
		}
	}
}
