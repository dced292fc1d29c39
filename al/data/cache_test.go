package data_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"github.com/querist-al/querist/al/data"
)

// mixed returns a table that is large enough to be cached and to be shared among cores.
func mixed(rows int) string {
	random := rand.New(rand.NewPCG(1, 2))
	return "x,gappy,pet,note,y\n" + lines(rows, func(i int) string {
		return fmt.Sprintf("%.6f,%s,%s,\"line %d\nof text\",%d", random.NormFloat64(), []string{"", "0.1", "0.7"}[random.IntN(3)], []string{"cat", "Cat", "dog"}[random.IntN(3)], i, i%3)
	})
}

// summary is everything that a table shows.
func summary(table *data.Table) string {
	return fmt.Sprint(table, rowsOf(table), table.Keys(), table.Record(table.Len()-1))
}

func newCache(t *testing.T) (entries func() []string) {
	folder := t.TempDir()
	t.Setenv("QUERIST_CACHE", folder)
	return func() []string {
		found, _ := filepath.Glob(filepath.Join(folder, "tables", "*"))
		return found
	}
}

func TestTheCacheChangesNothing(t *testing.T) {
	src := data.File(write(t, mixed(8000)), data.Label("y"))
	t.Setenv("QUERIST_CACHE", "off")
	want := summary(load(t, src))
	check := func(when string) {
		if table, err := src.Load(); err != nil || summary(table) != want {
			t.Errorf("the table differs %s (error %v)", when, err)
		}
	}
	t.Setenv("QUERIST_CACHE", write(t, "a file, where a folder should be"))
	check("without a usable folder")

	entries := newCache(t)
	var readers sync.WaitGroup
	for range 3 {
		readers.Go(func() { check("among concurrent first reads") })
	}
	readers.Wait()
	if len(entries()) != 1 {
		t.Fatalf("the cache holds %q", entries())
	}
	entry := entries()[0]
	whole, _ := os.ReadFile(entry)
	for when, damaged := range map[string]string{"changed": string(whole[:99]) + "rat" + string(whole[102:]), "cut": string(whole[1000:]), "empty": ""} {
		overwrite(t, entry, damaged)
		check("with an entry that is " + when)
	}
	stored, _ := os.Stat(entry)
	check("from the cache")
	if now, _ := os.Stat(entry); !os.SameFile(stored, now) {
		t.Error("the entry was not used")
	}
	if folder, _ := os.Stat(filepath.Dir(entry)); stored.Mode().Perm() != 0o600 || folder.Mode().Perm() != 0o700 {
		t.Errorf("the modes are %v and %v", stored.Mode(), folder.Mode())
	}
}

func TestEveryDialectReadsTheSameFromTheCache(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	for _, separator := range []string{",", ";", "\t", " ", "   ", "|"} {
		pick := func(cells ...string) string { return cells[random.IntN(len(cells))] + separator }
		header := strings.Join(strings.Fields("a b c d e f g"), separator) + separator + "\n"
		rows := lines(6000, func(i int) string {
			return pick("1.25", `"2.5"`, "NA") + pick("red", `"a`+separator+`b"`, "\"c\r\nd\"", `"e""f"`, `5"`) + pick("12345678.125", "none", fmt.Sprint(i, ".5")) +
				pick("2024-01-02", "2024-03-04") + pick("True", "TRUE", "false") + pick(fmt.Sprint("w", i)) + pick("071", "é") + "\r"
		})
		path := write(t, "A title\n"+header+rows+"#end\n")
		for _, kept := range [][]string{{"a"}, {"e"}, {"b", "d"}, {"a", "c", "g"}} {
			src := data.File(path, data.Select(kept...))
			t.Setenv("QUERIST_CACHE", "off")
			want := summary(load(t, src))
			newCache(t)
			load(t, src)
			same(t, fmt.Sprintf("%q between %q", separator, kept), summary(load(t, src)) == want, true)
		}
	}
}

func TestDecimalMarksHoldForColumnsThatAreNotCached(t *testing.T) {
	newCache(t)
	path := write(t, "a;b\n"+lines(30_000, func(i int) string { return fmt.Sprint(i%977, ";1.234") })+"5;0,5\n")
	for range 2 {
		numbers, _ := load(t, data.File(path, data.Drop("b"))).Numbers("b")
		same(t, "the numbers", numbers[29_999:], []float64{1234, 0.5})
	}
}

func TestTheCacheIsNeverStaleAndATableOutlivesItsFiles(t *testing.T) {
	entries, text := newCache(t), mixed(8000)
	path := write(t, text)
	saved, _ := os.Stat(path)
	first, second := load(t, data.File(path)), load(t, data.File(path))
	want := summary(first)

	overwrite(t, path, strings.TrimSuffix(text, "1\n")+"9\n") // the same size, start and time
	if err := os.Chtimes(path, saved.ModTime(), saved.ModTime()); err != nil {
		t.Fatal(err)
	}
	same(t, "the changed cell", load(t, data.File(path)).Record(7999)[4], "9")

	if overwrite(t, path, ""); os.RemoveAll(filepath.Dir(entries()[0])) != nil {
		t.Fatal("the cache cannot be deleted")
	}
	runtime.GC()
	same(t, "tables read before", summary(first) == want && summary(second) == want, true)
}

func TestEachEncodingHasItsOwnEntry(t *testing.T) {
	newCache(t)
	path := write(t, mixed(8000)+"1,1,\xe8,,1\n")
	for want, encoding := range map[string]*charmap.Charmap{"è": charmap.Windows1252, "č": charmap.Windows1250} {
		same(t, "cell", load(t, data.File(path, data.Encoding(encoding))).Record(8000)[2], want)
	}
}

func TestTheNumberOfCoresChangesNothing(t *testing.T) {
	t.Setenv("QUERIST_CACHE", "off")
	text := mixed(60_000)
	good, bad := write(t, text), write(t, strings.NewReplacer("line 30000\n", "\xff\n", "line 55000\n", "\xff\n").Replace(text))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := summary(load(t, data.File(good)))
	runtime.GOMAXPROCS(5)
	same(t, "on five cores", summary(load(t, data.File(good))) == want, true)
	refused(t, data.File(bad), "line 60002 (row 30000)")
}

func TestTwoThousandColumns(t *testing.T) {
	table := read(t, lines(20, func(i int) string { return strings.Repeat(fmt.Sprint(i, ".5,"), 2000) + "a" }), data.Label("c2001"))
	same(t, "columns", len(table.Columns()), 2000)
	if n := len(table.String()); n > 5000 {
		t.Errorf("the report takes %d bytes", n)
	}
}

func BenchmarkFile(b *testing.B) {
	numbers := lines(200_000, func(int) string {
		cells := make([]string, 16)
		for j := range cells {
			cells[j] = fmt.Sprintf("%.6f", rand.NormFloat64())
		}
		return strings.Join(cells, ",")
	})
	for name, text := range map[string]string{"numbers": numbers, "mixed": mixed(200_000)} {
		src := data.File(write(b, text))
		for mode, cache := range map[string]string{"parsed": "off", "cached": b.TempDir()} {
			b.Run(name+"/"+mode, func(b *testing.B) {
				b.Setenv("QUERIST_CACHE", cache)
				b.SetBytes(int64(len(text)))
				load(b, src)
				for b.Loop() {
					load(b, src)
				}
			})
		}
	}
}
