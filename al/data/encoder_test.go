package data_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/querist-al/querist/al/data"
)

func TestASubsetLearnsItsEncodingFromItsOwnRows(t *testing.T) {
	table := read(t, "x,pet,y\n1,cat,a\n,dog,b\n5,dog,a\n900,yak,b\n,,c\n7,cat,a\n", data.Label("y"))
	pool := table.Subset([]int{2, 0, 1})
	same(t, "features", pool.Features(), []string{"x", "pet=dog"})
	same(t, "the pool", rowsOf(pool), [][]float64{{5, 1}, {1, 0}, {3, 1}})
	same(t, "keys", pool.Keys(), []uint64{table.Keys()[2], table.Keys()[0], table.Keys()[1]})
	same(t, "classes", pool.Classes(), table.Classes())

	want := [][]float64{{3, 2.0 / 3}, {900, 2.0 / 3}}
	for way, src := range map[string]data.Source{
		"a subset":          table.Subset([]int{4, 3}),
		"with more options": data.With(table.Subset([]int{4, 3}), data.Name("test")),
		"records":           data.Records([]string{"PET", "x"}, [][]string{{"", ""}, {"yak", "900"}}),
	} {
		test, err := pool.Match(src)
		if err != nil {
			t.Fatal(err)
		}
		same(t, way, rowsOf(test), want)
	}
	same(t, "a subset of a subset", rowsOf(pool.Subset([]int{2, 1})), [][]float64{{1, 1}, {1, 0}})
	same(t, "a column with no value there", rowsOf(table.Subset([]int{4})), [][]float64{{0, 0}})
}

// restored returns a table's encoder as a model file would bring it back.
func restored(t *testing.T, table *data.Table) *data.Encoder {
	t.Helper()
	saved, err := table.Encoder().MarshalBinary()
	e := new(data.Encoder)
	if err != nil || e.UnmarshalBinary(saved) != nil {
		t.Fatal("the encoder does not read back", err)
	}
	return e
}

func TestARestoredEncoderReadsOneRecordAsItsTableWasRead(t *testing.T) {
	text := "price;day;a;b;note;kind\n1,5;13/01/2024;n;e;-999;x\n2,250;01/02/2024;s;w;4;y\n4,75;03/02/2024;n;e;6;z\n"
	table := read(t, text, data.Label("kind"), data.OneVsRest("x"), data.Gaps("-999"), data.MergeColumns("ab", "a", "b"))
	e := restored(t, table)
	same(t, "names", fmt.Sprint(e.Columns(), e.Features(), e.Widths()), fmt.Sprint(table.Columns(), table.Features(), []int{1, 1, 1, 1}))
	for row := range table.Len() {
		one, err := e.Encode(data.Records(table.Header()[:6], [][]string{table.Record(row)[:6]}))
		if err != nil {
			t.Fatal(err)
		}
		same(t, "features", rowsOf(one)[0], rowsOf(table)[row])
		same(t, "class", fmt.Sprint(one.Class(0)), fmt.Sprint(table.Class(row)))
	}
	own, err := e.Encode(data.Records([]string{"price", "day", "ab", "note"}, [][]string{{"1", "01/02/2024", "", ""}, {"1", "01/13/2024", "", ""}}))
	if err != nil || own.Matrix().At(1, 1)-own.Matrix().At(0, 1) != 11 {
		t.Errorf("a table's own order of day and month does not hold: %v", err)
	}
	if new(data.Encoder).UnmarshalBinary([]byte("junk")) == nil {
		t.Error("junk made an encoder")
	}
}

func TestKnownCategoriesAreFoundAmongThousandsOfOthers(t *testing.T) {
	first := read(t, "pet,x\ncat,1\ndog,2\nyak,3\ncat,4\n")
	second, err := first.Match(data.File(write(t, "pet,x\n"+lines(3000, func(i int) string { return fmt.Sprintf("pet%d,1", i) })+"Dog,1\n"), data.Drop("pet")))
	if err != nil {
		t.Fatal(err)
	}
	same(t, "rows", rowsOf(second)[2999:], [][]float64{{0, 0, 0, 1}, {0, 1, 0, 1}})
}

func TestAStreamIsEncodedAsItsFileIs(t *testing.T) {
	line := func(i int) string {
		return fmt.Sprintf("%d.5,%s,%02d/03/2024", i%97, []string{"red", "", "blue"}[i%3], 1+i%12)
	}
	e := read(t, "x,colour,day\n"+lines(20, line)+"1,red,25/03/2024\n").Encoder()
	text := "x,colour,day\n" + lines(400_000, line)
	whole, err := e.Encode(data.File(write(t, text)))
	if err != nil {
		t.Fatal(err)
	}
	at, pieces := 0, 0
	for piece, err := range e.EncodeStream(strings.NewReader(text)) {
		if err != nil {
			t.Fatal(err)
		}
		same(t, "a piece's last row", piece.Matrix().RawRowView(piece.Len()-1), whole.Matrix().RawRowView(at+piece.Len()-1))
		at, pieces = at+piece.Len(), pieces+1
	}
	if at != whole.Len() || pieces < 2 {
		t.Errorf("%d rows in %d pieces", at, pieces)
	}
	for last, want := range map[string]string{"oops,red,01/03/2024": `line 400002 (row 400000), column "x"`, "1,red,03/25/2024": "data.DayFirst(false)"} {
		for _, failure := range e.EncodeStream(strings.NewReader(text + last + "\n")) {
			err = failure
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestGroupsNumbersAndLabels(t *testing.T) {
	table := read(t, "user_id,when,x,y\nAnn,2024-01-03,1,a\n7,2024-01-01,2,\nann ,2024-01-02,,b\n,2024-01-02,4,a\n7.0,2024-01-05,5,b\n,2024-01-04,6,b\n", data.Label("y"))
	groups, _ := table.Groups("User ID")
	same(t, "groups", groups, []int{0, 1, 0, 2, 1, 3})
	days, _ := table.Subset([]int{1, 0}).Numbers("when")
	same(t, "days", days, []float64{19723, 19725})
	if _, err := table.Numbers("x"); err == nil || !strings.Contains(err.Error(), `line 4 (row 2), column "x"`) {
		t.Errorf("a missing number gave %v", err)
	}
	if _, err := table.Groups("user"); err == nil {
		t.Error("an unknown column has groups")
	}
	labels, _ := data.Labels(data.Records([]string{"y"}, [][]string{{"b "}, {""}, {"c"}}), table.Encoder())
	same(t, "labels", labels, []string{"b", "", "c"})
}
