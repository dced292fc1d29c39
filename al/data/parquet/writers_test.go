package parquet_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/data/parquet"
)

// The samples come from al/bench/reference/format_samples.py.

func load(t *testing.T, path string, opts ...data.Option) *data.Table {
	t.Helper()
	table, err := parquet.File(path, opts...).Load()
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func records(table *data.Table) string {
	lines := []string{strings.Join(table.Header(), ",")}
	for i := range table.Len() {
		lines = append(lines, strings.Join(table.Record(i), ","))
	}
	return strings.Join(lines, " | ")
}

func refused(t *testing.T, path string, phrases ...string) {
	t.Helper()
	_, err := parquet.File(path).Load()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("the error lacks %q: %v", phrase, err)
		}
	}
}

func TestWhatAWriterDeclaresIsHonoured(t *testing.T) {
	for _, c := range []struct{ sample, columns, records string }{
		{"numbers.parquet", "half halves_1 halves_2 counts_1 counts_2 prices_1 prices_2 clock",
			"half,halves_1,halves_2,counts_1,counts_2,prices_1,prices_2,clock,y | 0.5,0.5,-2,4000000000,1,1.25,-3.50,13:45:00,a | " +
				"-2,1000,0.0999755859375,2,3,2.00,,00:00:01.5,b | 1000,3,4,4,5,,,,a | 0.0999755859375,5,6,6,7,0.00,0.00,23:59:59,b"},
		{"pandas.parquet", "x zone gene",
			"x,zone,gene,y,account,city | 1.5,30,AA,a,907,Oslo | 2.5,10,aa,b,13,Rome | 0.25,20,NA,a,450,Oslo | 4,10,,b,13,Rome"},
		{"hub.parquet", "x topic", "x,topic,y | 1.5,art,pos | 2.5,sport,neg | 0.25,NA, | 4,,pos"},
		{"vectors.parquet", "mixed_1 mixed_2 mixed_3 dense_1 dense_2 hashed_8 hashed_200001 city",
			"mixed_1,mixed_2,mixed_3,dense_1,dense_2,hashed_8,hashed_200001,city,y | 1,2,3,1.5,-1.5,1.5,1,New York,a | " +
				"0,5,0,2.5,-2.5,2.5,1,a/b,b | 0,0,0,0.25,-0.25,0.25,1,,a | ,,,4,-4,4,1,New York,b"},
		{"spark", "dense_1 dense_2 city", "dense_1,dense_2,y,city | 1.5,-1.5,a,New York | 4,-4,b,New York | 0.25,-0.25,a, | 2.5,-2.5,b,a/b"},
	} {
		table := load(t, "testdata/"+c.sample, data.Label("y"))
		if got := strings.Join(table.Columns(), " "); got != c.columns || len(table.Classes()) != 2 {
			t.Errorf("%s has the features %s and the classes %q", c.sample, got, table.Classes())
		}
		if got := records(table); got != c.records {
			t.Errorf("%s is\n%s, want\n%s", c.sample, got, c.records)
		}
	}
	if zones, _ := load(t, "testdata/pandas.parquet").Categories("zone"); fmt.Sprint(zones) != "[10 20 30]" {
		t.Errorf("the zones are %q", zones)
	}
	if genes, index := load(t, "testdata/pandas.parquet").Categories("gene"); len(genes) != 3 || index[3] != -1 {
		t.Errorf("the genes are %q, by row %d", genes, index)
	}
}

// patched returns a copy of a file in which some bytes have been replaced.
func patched(t *testing.T, path string, oldNew ...string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	path = filepath.Join(t.TempDir(), "patched.parquet")
	if err := os.WriteFile(path, []byte(strings.NewReplacer(oldNew...).Replace(string(content))), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestHadoopsLZ4IsReadAndLZOIsNamed(t *testing.T) {
	const sample = "testdata/hadoop-lz4.parquet"
	if got, want := records(load(t, sample)), records(load(t, "testdata/vectors.parquet")); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	refused(t, patched(t, sample, "\x15\x0a\x16", "\x15\x06\x16"), "codec LZO, which Querist lacks")
}

// Journals hold these columns and keys.
func TestRowsKeepTheKeysOfTheirStoredCells(t *testing.T) {
	for sample, want := range map[string][2]string{
		"numbers": {"half halves counts prices clock", "[588a2a4ba3f26479 d0eeaa3c940ca9e0 178bda3ef2b108c7 7b04c949732c758c]"},
		"pandas":  {"x zone gene account city", "[25701619394fc928 e6248e3c41f3a2be 444f1a810dfa9566 acb45b3404a7181]"},
		"hub":     {"x topic", "[10fe5cb3f7d54013 1036f4ae1b684aaa 1eb5ae6dfb639130 838d8cbf54139d2a]"},
		"vectors": {"mixed.type mixed.size mixed.indices_1 mixed.values dense.type dense.values_1 dense.values_2 hashed.type hashed.size " +
			"hashed.indices_1 hashed.indices_2 hashed.values_1 hashed.values_2 city", "[9e9bd498410ef953 1ad06c048c2c169e 848f69d6233a695f 5294eb4e22ef4dd9]"},
	} {
		table, pinned := load(t, "testdata/"+sample+".parquet", data.Label("y")), strings.Fields(want[0])
		keys, absent := table.KeysOver(pinned)
		if got := fmt.Sprintf("%x", keys); got != want[1] || absent != nil {
			t.Errorf("%s has the keys %s, and lacks %q", sample, got, absent)
		}
		joined, err := data.Join(table.Subset([]int{2, 1}), data.Records([]string{"more"}, [][]string{{"1.5"}, {"2"}})).Load()
		if err != nil {
			t.Fatal(err)
		}
		if some, _ := joined.KeysOver(pinned); !slices.Equal(some, []uint64{keys[2], keys[1]}) {
			t.Errorf("two rows of %s have the keys %x in a join", sample, some)
		}
	}
}

func writePart[Row any](t *testing.T, folder, name string, rows []Row, opts ...pq.WriterOption) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), pq.WriteFile(path, rows, opts...)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFolderIsOneTableIfItsPartsAgree(t *testing.T) {
	type xy struct{ X, Y float64 }
	type yx struct{ Y, X float64 }
	type other struct {
		X float64
		Y string
	}
	folder := t.TempDir()
	refused(t, folder, "no Parquet files")
	writePart(t, folder, "part.10.parquet", []yx{{6, 5.5}})
	writePart(t, folder, "part.2.parquet", []xy{{1.5, 2}, {3.5, 4}})
	writePart(t, folder, "part.3.parquet", []xy{})
	writePart(t, folder, "_temporary/part.4.parquet", []xy{{9, 9}})
	if got := records(load(t, folder)); got != "X,Y | 1.5,2 | 3.5,4 | 5.5,6" {
		t.Errorf("the folder is %s", got)
	}
	writePart(t, folder, "year=2024/a.parquet", []xy{{1, 2}})
	refused(t, folder, `column "year" is absent in part.2.parquet`)
	writePart(t, folder, "part.5.parquet", []other{{1, "a"}})
	refused(t, folder, `column "Y" is DOUBLE in part.2.parquet and STRING in part.5.parquet`)
	if err := os.WriteFile(filepath.Join(folder, "notes.txt"), []byte("notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	refused(t, folder, "notes.txt in this folder is not a Parquet file")
	writePart(t, folder, "_delta_log/0.parquet", []xy{})
	refused(t, folder, "Delta Lake")
}

func TestAClassCodeWithoutANameIsRefused(t *testing.T) {
	classes := pq.KeyValueMetadata("huggingface", `{"info": {"features": {"Y": {"names": ["a", "b"], "_type": "ClassLabel"}}}}`)
	refused(t, writePart(t, t.TempDir(), "a.parquet", []struct{ X, Y int32 }{{1, -1}, {2, 2}}, classes), `row 1, column "Y"`, "2 is not the code")
}

func TestACategoricalOfThousandsOfCodesIsNeitherANumberNorAnError(t *testing.T) {
	rows := make([]struct{ X, Code float64 }, 3000)
	for i := range rows {
		rows[i].X, rows[i].Code = 0.5+float64(i), float64(7*(i%1500))
	}
	declared := pq.KeyValueMetadata("pandas", `{"columns": [{"field_name": "Code", "pandas_type": "categorical", "metadata": {"num_categories": 1500}}]}`)
	if got := load(t, writePart(t, t.TempDir(), "a.parquet", rows, declared)).Features(); slices.Contains(got, "Code") {
		t.Errorf("the features are %q", got)
	}
}
