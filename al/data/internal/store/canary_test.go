package store_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"github.com/zeebo/xxh3"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/xlsx"
)

func newCache(t *testing.T) (entries func() []string) {
	t.Setenv("QUERIST_CACHE", t.TempDir())
	return func() []string {
		found, _ := filepath.Glob(filepath.Join(os.Getenv("QUERIST_CACHE"), "*", "*"))
		return found
	}
}

func write(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "table")
	overwrite(t, path, text)
	return path
}

func overwrite(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, src data.Source) *data.Table {
	t.Helper()
	table, err := src.Load()
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func lines(line func(i int) string) string {
	var text strings.Builder
	for i := range canaryRows {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

// summary is everything that a table shows.
func summary(table *data.Table) string {
	return fmt.Sprint(table, mat.DenseCopyOf(table.Matrix()), table.Keys(), table.Record(table.Len()-1))
}

var canaryHeader = []string{"patient_id", "height", "salary", "weight", "disease", "comments", "species", "outcome"}

// canaryRow has an ID, three numbers, free text and three columns of words.
func canaryRow(i int) []any {
	return []any{
		7_700_000_000 + 13*i, 150.03125 + float64(i), 91_000.0625 + float64(i), 60.015625 + float64(i%977),
		[]string{"measles", "scurvy"}[i%2], fmt.Sprint("remark number ", i*i), []string{"wombat", "quokka"}[i%2], []string{"recovered", "relapsed"}[i%2],
	}
}

const canaryRows = 5000

func canaryCSV() string {
	return "Confidential title\n" + strings.Join(canaryHeader, ",") + "\n" + lines(func(i int) string {
		return fmt.Sprintf("%v,%v,%v,%v,%v,%v,%v,%v", canaryRow(i)...)
	})
}

func canaryARFF() string {
	header := []byte("@relation Confidential\n")
	for j, kind := range strings.Fields("numeric numeric numeric numeric string string string string") {
		header = fmt.Appendln(header, "@attribute", canaryHeader[j], kind)
	}
	return string(header) + "@data\n" + lines(func(i int) string { return fmt.Sprintf("%v,%v,%v,%v,%v,'%v',%v,%v", canaryRow(i)...) })
}

func canaryFiles(t *testing.T) map[string]string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression) // leaves the file large enough to be cached
	fmt.Fprint(w, canaryCSV())
	book := excelize.NewFile()
	_ = book.SetSheetRow("Sheet1", "A1", &canaryHeader)
	records := lines(func(i int) string {
		row, fields := canaryRow(i), []string{}
		_ = book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &row)
		for j, value := range row {
			fields = append(fields, fmt.Sprintf("%q:%#v", canaryHeader[j], value))
		}
		return "{" + strings.Join(fields, ",") + "}"
	})
	saved, err := book.WriteToBuffer()
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return map[string]string{"CSV": canaryCSV(), "gzip": packed.String(), "JSON Lines": records, "workbook": saved.String(), "ARFF": canaryARFF()}
}

// readable returns the names, and the columns of row 7, that some file in the cache holds as text, as a cell or as a hash.
func readable(t *testing.T) (found []string) {
	var all []byte
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("QUERIST_CACHE"), "*", "*"))
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		all = append(all, content...)
	}
	if len(all) == 0 {
		t.Fatal("nothing is cached")
	}
	holds := func(v uint64) bool { return bytes.Contains(all, binary.LittleEndian.AppendUint64(nil, v)) }
	for j, value := range canaryRow(7) {
		text := fmt.Append(nil, value)
		if bytes.Contains(all, text) || holds(xxh3.Hash(text)) {
			found = append(found, string(text))
		}
		if holds(uint64(cell.Read(text, '.'))) {
			found = append(found, canaryHeader[j])
		}
	}
	for _, name := range append([]string{"Confidential"}, canaryHeader...) {
		if bytes.Contains(all, []byte(name)) {
			found = append(found, "the name "+name)
		}
	}
	return found
}

func TestTheCacheHoldsOnlyTheNumbersOfFeatures(t *testing.T) {
	for name, content := range canaryFiles(t) {
		t.Run(name, func(t *testing.T) {
			path, both := write(t, content), []string{"height", "weight"}
			drop, label := data.Drop("salary", "disease"), data.Label("outcome")
			entries, folder := newCache(t), os.Getenv("QUERIST_CACHE")
			for k, step := range []struct {
				options []data.Option
				want    []string
			}{
				{[]data.Option{label, drop}, both},
				{[]data.Option{label}, []string{"height", "salary", "weight"}},
				{[]data.Option{drop}, both}, // from another entry
				{[]data.Option{data.Select("weight")}, both[1:]},
				{[]data.Option{data.Select("species")}, nil},
			} {
				src := xlsx.File(path, step.options...)
				t.Setenv("QUERIST_CACHE", "off")
				want := summary(load(t, src))
				t.Setenv("QUERIST_CACHE", folder)
				for range 2 {
					same(t, fmt.Sprint("the table of step ", k), summary(load(t, src)) == want, true)
					same(t, fmt.Sprint("what is readable after step ", k), readable(t), step.want)
				}
			}
			if err := os.Remove(path); err != nil {
				t.Fatal(err)
			}
			load(t, data.File(write(t, "a,b\n1,2\n3,5\n")))
			same(t, "entries once the file is gone", len(entries()), 0)
		})
	}
}

func TestEveryWayOfLeavingOutAColumnHidesIt(t *testing.T) {
	file := data.File(write(t, canaryCSV()))
	other := data.File(write(t, "z\n"+lines(func(i int) string { return fmt.Sprint(i, ".5") })))
	drop := data.Drop("salary")
	for name, src := range map[string]func() data.Source{
		"a table that was read": func() data.Source { return data.With(load(t, file), drop) },
		"the left of a join":    func() data.Source { return data.Join(data.With(file, drop), other) },
		"the right of a join":   func() data.Source { return data.With(data.Join(other, file), drop) },
		"a schema": func() data.Source {
			roles := map[string]data.Role{}
			for _, name := range canaryHeader {
				roles[name] = data.Ignored
			}
			roles["height"], roles["weight"] = data.Number, data.Number
			return data.With(file, data.Schema(roles), data.SkipLines(1))
		},
	} {
		newCache(t)
		load(t, file)
		load(t, src())
		same(t, "what is readable after "+name, readable(t), []string{"height", "weight"})
	}
	entries := newCache(t)
	if _, _, err := data.Cells(write(t, canaryCSV())); err != nil {
		t.Fatal(err)
	}
	same(t, "entries without roles", len(entries()), 0)
}

func TestADroppedColumnLeavesNoTraceInAnEntry(t *testing.T) {
	entry := func(text string) []byte {
		entries, path := newCache(t), write(t, text)
		load(t, data.File(path, data.Label("outcome"), data.Drop("salary", "disease")))
		content, _ := os.ReadFile(entries()[0])
		content, _, _ = bytes.Cut(content, []byte(os.TempDir())) // the path and the footer follow
		return content
	}
	changes := []string{"scurvy", "rabies", ".0625", ".1875", "remark", "secret", "77000", "88000"}
	got := entry(strings.NewReplacer(append(changes, "wombat", "dingoe")...).Replace(canaryCSV()))
	same(t, "the entries are equal", len(got) > 8*canaryRows && bytes.Equal(got, entry(canaryCSV())), true)
	// A converted file's first lines have a hash, as the whole file has in the footer.
	for _, text := range []string{canaryARFF(), canaryFiles(t)["JSON Lines"]} {
		got := entry(text[:len(text)*2/3] + strings.NewReplacer(changes...).Replace(text[len(text)*2/3:]))
		same(t, "the entries of a converted file are equal", bytes.Contains(got, []byte(`"Head":{`)) && bytes.Equal(got, entry(text)), true)
	}
}

func TestALargeFileIsReadInPlace(t *testing.T) {
	for _, header := range []string{"\ufeffx,note,pet\n", "@attribute x real\n@attribute note string\n@attribute pet {cat,dog}\n@data\n"} {
		checkReadInPlace(t, header)
	}
}

func checkReadInPlace(t *testing.T, header string) {
	newCache(t)
	note := strings.Repeat("word-", 3000)
	path := write(t, header+lines(func(i int) string { return fmt.Sprint(i, ".5,", note, i, ",", []string{"cat", "dog"}[i%2]) }))
	first, second := load(t, data.File(path)), load(t, data.File(path))
	want := []string{"7.5", note + "7", "dog"}
	same(t, "the rows", [][]string{first.Record(7), second.Record(7)}, [][]string{want, want})
	same(t, "the keys", second.Keys(), first.Keys())

	overwrite(t, path, "x\n1\n")
	same(t, "a row that has gone", second.Record(4000), []string{"", "", ""})
	_, err := data.With(second, data.Drop("x")).Load()
	for _, err := range []error{second.Err(), err} {
		same(t, fmt.Sprint("the error ", err), strings.Contains(fmt.Sprint(err), path+": the file has changed"), true)
	}
}

func TestACachedTableHasTheSameTextAndErrors(t *testing.T) {
	for name, content := range canaryFiles(t) {
		entries, path := newCache(t), write(t, content)
		tables := []*data.Table{load(t, xlsx.File(path))}
		stored, _ := os.Stat(entries()[0])
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour)); err != nil {
			t.Fatal(err)
		}
		tables = append(tables, load(t, xlsx.File(path)))
		if now, err := os.Stat(entries()[0]); err != nil || !os.SameFile(stored, now) {
			t.Errorf("%s: the entry did not serve a file that was only touched", name)
		}
		overwrite(t, path, "a,b\n1,2\n3,5\n")
		load(t, data.File(path))
		var shown [2]string
		for k, table := range tables {
			_, err := table.Subset([]int{4000}).Numbers("comments")
			exact := load(t, data.With(table, data.Drop("height"), data.ExactSpelling("species"), data.Categorical("weight")))
			shown[k] = fmt.Sprint(err, summary(exact), lines(func(i int) string { return fmt.Sprint(table.Record(i)) }))
		}
		same(t, name+" from the cache", shown[0] == shown[1], true)
		same(t, "entries of the overwritten "+name, len(entries()), 0)
	}
}
