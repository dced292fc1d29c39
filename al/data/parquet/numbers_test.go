package parquet_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	pq "github.com/parquet-go/parquet-go"

	"github.com/querist-al/querist/al/data"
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

func TestCodesOutlastPagesNullsAndDictionaries(t *testing.T) {
	type row struct {
		Flag  *bool   `parquet:"flag,optional"`
		Sure  bool    `parquet:"sure"`
		Coded *string `parquet:"coded,optional,dict"`
		Plain *string `parquet:"plain,optional"`
		Time  int64   `parquet:"time,timestamp(millisecond),dict"`
	}
	var rows []row
	var want [][]string
	for i := range 3000 {
		word, when := fmt.Sprint("w", i*i%13+i/1000), time.Date(1969, 12, 31, 23, 59, 58, i%9*5e8, time.UTC)
		r := row{new(i%3 == 0), i%5 == 0, &word, &word, when.UnixMilli()}
		record := []string{fmt.Sprint(*r.Flag), fmt.Sprint(r.Sure), word, word, when.Format("2006-01-02 15:04:05.999")}
		if i%7 == 3 || i/600 == 2 {
			r.Flag, r.Coded, r.Plain, record[0], record[2], record[3] = nil, nil, nil, "", "", ""
		}
		rows, want = append(rows, r), append(want, record)
	}
	for version := 1; version <= 2; version++ {
		table := load(t, writePart(t, t.TempDir(), "codes.parquet", rows, pq.DataPageVersion(version), pq.PageBufferSize(100), pq.MaxRowsPerRowGroup(1100)))
		for i := range want {
			if got := table.Record(i); !slices.Equal(got, want[i]) {
				t.Fatalf("row %d is %q, want %q", i, got, want[i])
			}
		}
	}
}

func TestTimesOfEveryUnitAndAge(t *testing.T) {
	type row struct {
		Day    int32  `parquet:"day,date"`
		Millis *int64 `parquet:"millis,optional,timestamp(millisecond),dict"`
		Micros int64  `parquet:"micros,timestamp(microsecond)"`
		Nanos  int64  `parquet:"nanos,timestamp(nanosecond)"`
	}
	table := load(t, writePart(t, t.TempDir(), "times.parquet", []row{
		{-1, new(int64(-1)), -1, -1},
		{2932896, new(int64(253402300799_999)), 253402300799_999999, math.MaxInt64},
		{2932897, nil, -62135596800_000000, -1001},
		{-719162, new(int64(1 << 53)), 1_001, 1_001_999},
	}), data.Categorical("day", "millis")) // no date has a year after 9999
	const want = `day,millis,micros,nanos
1969-12-31,1969-12-31 23:59:59.999,1969-12-31 23:59:59.999999,1969-12-31 23:59:59.999999
9999-12-31,9999-12-31 23:59:59.999,9999-12-31 23:59:59.999999,2262-04-11 23:47:16.854775
10000-01-01,,0001-01-01 00:00:00,1969-12-31 23:59:59.999998
0001-01-01,287396-10-12 08:59:00.992,1970-01-01 00:00:00.001001,1970-01-01 00:00:00.001001`
	if got := strings.ReplaceAll(records(table), " | ", "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestListsOfAWholeMeanLengthMayDiffer(t *testing.T) {
	type row struct {
		Even, Ragged, Gaps []float64 `parquet:",list"`
	}
	table := load(t, writePart(t, t.TempDir(), "lists.parquet", []row{
		{[]float64{1, 2}, []float64{1, 2}, nil},
		{[]float64{3, 4}, []float64{3}, []float64{1, 2, 3, 4}},
		{[]float64{5, 6}, []float64{4, 5, 6}, nil},
	}))
	const want = "Even_1,Even_2,Ragged,Gaps_1,Gaps_2,Gaps_3,Gaps_4 | 1,2,[1 2],,,, | 3,4,[3],1,2,3,4 | 5,6,[4 5 6],,,,"
	if got := records(table); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAPageWithTooFewValuesIsRefused(t *testing.T) {
	type row struct{ X float64 }
	path := writePart(t, t.TempDir(), "short.parquet", slices.Repeat([]row{{1}}, 23), pq.DataPageVersion(1))
	// Every count of 23 in the headers and the footer becomes 30.
	refused(t, patched(t, path, "\x15\x2e", "\x15\x3c", "\x16\x2e", "\x16\x3c"), "cannot be read", "30 values")
}
