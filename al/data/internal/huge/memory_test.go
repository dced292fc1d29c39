//go:build linux && !race

package huge_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/xuri/excelize/v2"
	"golang.org/x/sys/unix"

	"github.com/querist-al/querist/al/data"
	_ "github.com/querist-al/querist/al/data/parquet"
	_ "github.com/querist-al/querist/al/data/xlsx"
)

const childFile = "QUERIST_TEST_FILE"

// TestMain also serves as the child that reads one file in 4 GB of address space.
func TestMain(m *testing.M) {
	path := os.Getenv(childFile)
	if path == "" {
		m.Run()
		return
	}
	err := unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: 4e9, Max: 4e9})
	var table *data.Table
	if err == nil {
		table, err = data.File(path).Load()
	}
	if err != nil {
		fmt.Println(err)
		return
	}
	rows, _ := table.Matrix().Dims()
	fmt.Println(rows, len(table.Keys()), table.Columns(), table.Header())
}

func lines(n int, line func(i int) string) []byte {
	var text bytes.Buffer
	for i := range n {
		text.WriteString(line(i) + "\n")
	}
	return text.Bytes()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// workbook has a table of two columns, and what more adds.
func workbook(rows int, more func(book *excelize.File) error) []byte {
	book := excelize.NewFile()
	must(0, book.SetSheetRow("Sheet1", "A1", &[]string{"a", "b"}))
	for i := range rows {
		must(0, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &[]float64{0.5 + float64(i), 2}))
	}
	must(0, more(book))
	return must(book.WriteToBuffer()).Bytes()
}

func stray(name string, value any) func(*excelize.File) error {
	return func(book *excelize.File) error { return book.SetCellValue("Sheet1", name, value) }
}

func parquet[Row any](rows int, row func(i int) Row) []byte {
	var file bytes.Buffer
	w := pq.NewGenericWriter[Row](&file, pq.Compression(&pq.Zstd))
	for i := range rows {
		must(w.Write([]Row{row(i)}))
	}
	must(0, w.Close())
	return file.Bytes()
}

// repeated returns a Parquet file whose footer lists each row group many times.
func repeated(file []byte, times int) []byte {
	m := *must(pq.OpenFile(bytes.NewReader(file), int64(len(file)))).Metadata()
	m.RowGroups, m.NumRows = slices.Repeat(m.RowGroups, times), m.NumRows*int64(times)
	footer := must(thrift.Marshal(new(thrift.CompactProtocol), &m))
	return append(binary.LittleEndian.AppendUint32(append(file, footer...), uint32(len(footer))), "PAR1"...)
}

func gzipped(text []byte, times int) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write(text))
	must(0, w.Close())
	return bytes.Repeat(packed.Bytes(), times)
}

func TestNoSmallFileExhaustsMemory(t *testing.T) {
	type pair struct{ A, B float64 }
	type list struct {
		Items []int32 `parquet:",list"`
	}
	type prose struct {
		X    float64
		Text string `parquet:",dict"`
	}
	long := strings.Repeat("word ", 4000)
	attributes := string(lines(20_000, func(j int) string { return fmt.Sprintf("@attribute a%d real", j) })) + "@data\n"
	categories := func(i int) string { return strings.Repeat(fmt.Sprintf("v%d,", (i+63)%64), 299) + "w" }
	for name, c := range map[string]struct {
		file func() []byte
		want string
	}{
		"a cell in XFD1":        {func() []byte { return workbook(40_000, stray("XFD1", "note")) }, "40000 40000 [a b] [a b c3 note]"},
		"a cell in XFD2":        {func() []byte { return workbook(300, stray("XFD2", 1.5)) }, "[a b c3 c16384]"},
		"a cell in row 1048576": {func() []byte { return workbook(300, stray("A1048576", 1.5)) }, "301 301 [a b]"},
		"LIBSVM with one high index": {func() []byte {
			return lines(45_000, func(i int) string { return fmt.Sprintf("%d 1:%d 19999:1", i%2, i) })
		}, "45000 45000 [c2 c20000]"},
		"LIBSVM with every index": {func() []byte {
			return lines(45_000, func(i int) string { return fmt.Sprintf("%d %d:1", i%2, 1+i%19_999) })
		}, "limit of 512 MiB"},
		"JSON Lines with short records": {func() []byte {
			return gzipped(bytes.Repeat([]byte(`{"a":[1,2,3,4,5,6,7,8]}`+strings.Repeat("\n{}", 9)), 10_000), 400)
		}, "limit of 512 MiB"},
		"ARFF with one high index": {func() []byte {
			return append([]byte(attributes), lines(45_000, func(i int) string { return fmt.Sprintf("{0 %d.5, 19999 1}", i) })...)
		}, "45000 45000 [a0 a19999]"},
		"ARFF with every index": {func() []byte {
			return append([]byte(attributes), lines(45_000, func(i int) string { return fmt.Sprintf("{%d 1}", i%20_000) })...)
		}, "limit of 512 MiB"},
		"constant Parquet columns": {func() []byte { return repeated(parquet(100_000, func(int) pair { return pair{1, 2} }), 490) }, "limit of 512 MiB"},
		"many Parquet lists": {func() []byte {
			return repeated(parquet(100, func(i int) list { return list{make([]int32, 10_000+i)} }), 900)
		}, "limit of 512 MiB"},
		"one huge Parquet list": {func() []byte { return parquet(1, func(int) list { return list{make([]int32, 1<<20+1)} }) }, "limit of 1048576 items"},
		"a long text in every row": {func() []byte {
			return repeated(parquet(1000, func(i int) prose { return prose{0.5 + float64(i), long} }), 200)
		}, "200000 200000 [X"},
		"a NumPy header": {func() []byte {
			return []byte("\x93NUMPY\x01\x00\x28\x00{'descr':'<f8','shape':(999999, 999),  }")
		}, "cut short"},
		"categories":                {func() []byte { return lines(12_000, categories) }, "with a column for each category"},
		"gzip within its own limit": {func() []byte { return gzipped(bytes.Repeat([]byte("1,2,3,4,5,6,7,8\n"), 1<<16), 140) }, "limit of 512 MiB"},
		"gzip past it":              {func() []byte { return gzipped(bytes.Repeat([]byte("1,2\n"), 1<<20), 2000) }, "expands"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "table")
			must(0, os.WriteFile(path, c.file(), 0o600))
			child := exec.CommandContext(t.Context(), must(os.Executable()))
			child.Env = append(os.Environ(), childFile+"="+path, "QUERIST_CACHE=off")
			if said, err := child.CombinedOutput(); err != nil || !bytes.Contains(said, []byte(c.want)) {
				t.Errorf("the child (%v) does not say %q: %.400s", err, c.want, said)
			}
		})
	}
}
