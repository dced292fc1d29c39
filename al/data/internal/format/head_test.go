package format

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

const headRows = 20_000

func generated(row func(i int, x float64) string) string {
	var text strings.Builder
	random := rand.New(rand.NewPCG(1, 2))
	for i := range headRows {
		text.WriteString(row(i, 1+100*random.Float64()))
	}
	return text.String()
}

func packed(text string) string {
	var file bytes.Buffer
	w, _ := gzip.NewWriterLevel(&file, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return file.String()
}

func pet(i int) string { return []string{"cat", "dog", "emu"}[i%3] }

// shown is what a sheet shows besides its text.
func shown(s *sheet.Sheet) []any {
	all := []any{s.Rows, s.Notes, s.Decimal, s.Origin, s.Omitted}
	for j, c := range s.Columns {
		all = append(all, c.Name, c.Declared, c.Summary)
		for i := range s.Rows {
			all = append(all, s.Cells(j).At(i))
		}
	}
	return all
}

func TestAConvertedFileReadsTheSameFromItsHead(t *testing.T) {
	plain := generated(func(i int, x float64) string { return fmt.Sprintf("%.6f,%.2f,%s\n", x, -x, pet(i)) })
	sparse := generated(func(i int, x float64) string { return fmt.Sprintf("%d 1:%.16g %d:%.16g\n", i%2, x, 2+i%3, 1/x) })
	records := generated(func(i int, x float64) string { return fmt.Sprintf(`{"x":%v,"pet":%q}`+"\n", x, pet(i)) })
	weka := "@relation r\n@attribute id string\n@attribute x real\n@attribute pet {cat,dog,emu}\n@attribute note string\n@data\n"
	named := generated(func(i int, x float64) string {
		return fmt.Sprintf("user_%d,%.3f,%s,%s\r\n", i, x, pet(i), []string{"?", "'a b'", "071", fmt.Sprint("late", i/19_000)}[i%4])
	})
	nested := generated(func(i int, x float64) string {
		return fmt.Sprintf(`{"x": %v, "day": "%d-01-02", "user": {"id": %d, "note": %s}}`+"\n", x, 1000+i/4, i, []string{"null", fmt.Sprintf(`"caf\u00e9, \"no\"\n%d"`, i)}[i%2])
	})
	leftOut := map[string][]int{
		"ARFF with IDs": {0, 3}, "LIBSVM without its label": {0, 2}, "JSON Lines with IDs": {0, 2}, "gzip with IDs": {0},
		"a late comment": {0}, "a late sparse row": {0}, "a late key of the same name": {2},
	}
	for name, c := range map[string]struct {
		file string
		lazy bool // a late row is shown without converting the rest
	}{
		"fixed decimals": {packed("A title\nx,y,pet\n" + plain), true},
		"pandas":         {packed("x,y,z\n" + generated(func(i int, x float64) string { return fmt.Sprintf("%v,%d.0,%s\n", x, i, []string{"", "1e-05"}[i%2]) })), true},
		"NumPy":          {packed(generated(func(_ int, x float64) string { return fmt.Sprintf("%.18e %.18e\n", x, -x) })), true},
		"R with decimal commas": {packed("\"x\";\"pet\";\"z\"\r\n" + generated(func(i int, x float64) string {
			return strings.Replace(fmt.Sprintf("%.15g;%q;%s\r\n", x, pet(i)+";", []string{"NA", "3"}[i%2]), ".", ",", 1)
		})), true},
		"ARFF":                        {"@relation r\n@attribute x real\n@attribute y real\n@attribute pet {cat,dog,emu}\n@data\n" + plain, true},
		"LIBSVM":                      {sparse, true},
		"JSON Lines":                  {records, true},
		"ARFF with IDs":               {weka + named, true},
		"LIBSVM without its label":    {sparse, true},
		"JSON Lines with IDs":         {nested, true},
		"gzip with IDs":               {packed(weka + named), false},
		"a late comment":              {weka + named + "% a,1,cat,b\nc,1.000,cat,d\n", false},
		"a late sparse row":           {weka + named + "{0 c, 1 1.000}\n", false},
		"a late key of the same name": {nested + `{"day": "\"id\":", "user": {"note": {"id": 5}, "id": 6}}`, false},
		"the same length":             {packed("x,y,pet\n" + plain + "1.00000,-1.000,cat\n"), false},
		"dates":                       {packed("x,day\n" + generated(func(i int, x float64) string { return fmt.Sprintf("%v,%d-01-02\n", x, 1000+i/4) })), false},
		"a late level":                {packed("x,y,pet\n" + plain + "1.000000,-1.00,yak\n"), false},
		"a footer":                    {packed("x,y,pet\n" + plain + "Total,1,\n"), false},
		"a late index":                {sparse + "1 9:1\n", false},
		"a late index 0":              {sparse + "1 0:1\n", false},
		"a late key":                  {records + `{"z":1}`, false},
		"a late kind of cell":         {records + `{"x":1,"pet":2}`, false},
		"a JSON array":                {"[\n" + strings.ReplaceAll(records, "\n", ",\n") + `{"x":1}]`, false},
	} {
		t.Run(name, func(t *testing.T) {
			cache := t.TempDir()
			t.Setenv("QUERIST_CACHE", cache)
			path := filepath.Join(t.TempDir(), "table")
			read := func() *sheet.Sheet {
				s, err := Read(path, Options{})
				if err != nil {
					t.Fatal(err)
				}
				return s
			}
			_ = os.WriteFile(path, []byte(c.file), 0o600)
			first := read()
			first.Cache(func(j int) bool { return !slices.Contains(leftOut[name], j) })
			second := read()
			_ = os.RemoveAll(filepath.Join(cache, "tables")) // a whole conversion makes it again, for its scratch file
			_ = os.WriteFile(path, []byte("gone"), 0o600)
			if !reflect.DeepEqual(shown(second), shown(first)) {
				t.Fatal("the sheet differs from the cache")
			}
			compare := func(i int) {
				if got, want := append(second.Record(i), second.Cell(i, 0)), append(first.Record(i), first.Cell(i, 0)); !reflect.DeepEqual(got, want) {
					t.Fatalf("row %d is %q, and not %q", i, got, want)
				}
			}
			converted := func() bool { made, _ := os.ReadDir(cache); return len(made) > 0 }
			if compare(first.Rows - 1); c.lazy && converted() {
				t.Error("the last row took all of the file")
			}
			for i := first.Rows - 1; i >= 0; i -= 3 {
				compare(i)
			}
			if c.lazy && !converted() {
				t.Error("all of the file was converted at once, or never")
			}
			if got, want := second.Errorf(headRows-1, 0, "x"), first.Errorf(headRows-1, 0, "x"); !reflect.DeepEqual(got, want) || second.Err() != nil {
				t.Errorf("an error is %#v, and not %#v", got, want)
			}
		})
	}
}

func TestFirstLinesEndAtALineFeed(t *testing.T) {
	for lines, want := range map[int]string{1: "a\r\n", 3: "a\r\n\nb\n", 9: "a\r\n\nb\nc"} {
		if err := iotest.TestReader(&firstLines{strings.NewReader("a\r\n\nb\nc"), lines}, []byte(want)); err != nil {
			t.Errorf("%d lines: %v", lines, err)
		}
	}
}

// A line may be anything, since the file can change under a reader.
func TestPickersTakeAnyLine(t *testing.T) {
	random, parts := rand.New(rand.NewPCG(1, 2)), []string{`"`, "'", ",", " ", `\`, `"k":`, " 1:", "7", "-", "e", "?", "[", "\xff", "\r"}
	for range 20_000 {
		var line []byte
		for range random.IntN(12) {
			line = append(line, parts[random.IntN(len(parts))]...)
		}
		for _, p := range []sheet.Picker{arffPlace(0), arffPlace(2), libsvmKey(nil), libsvmKey(" 1:"), jsonKey(`"k":`)} {
			if got := p.Pick(slices.Clip(line)); len(got) > max(1, len(line)) {
				t.Fatalf("%v finds %q in %q", p, got, line)
			}
		}
	}
}
