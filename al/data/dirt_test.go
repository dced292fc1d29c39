package data_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
)

func encoded(t *testing.T, e *data.Encoder, columns []string, rows ...[]string) *data.Table {
	t.Helper()
	table, err := e.Encode(data.Records(columns, rows))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func says(t *testing.T, table *data.Table, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(table.String(), phrase) {
			t.Errorf("the report lacks %q:\n%v", phrase, table)
		}
	}
}

func TestWildValuesAndSentinelsAreEncodedAway(t *testing.T) {
	// Both columns run from 0.5 to 8.5 with a mean of 4.5, before the dirt.
	table := read(t, "a,b\n"+lines(45, func(i int) string { return fmt.Sprintf("%d.5,%[1]d.5", i%9) })+
		"1e9,-999\n"+strings.Repeat("4.5,-999\n", 5))
	same(t, "features", fmt.Sprint(table.Features(), table.Encoder().Widths()), "[a b b is missing] [1 2]")
	same(t, "rows", rowsOf(table)[44:46], [][]float64{{8.5, 8.5, 0}, {4.5, 4.5, 1}})
	same(t, "as read", table.Unencoded().RawRowView(45), []float64{1e9, -999})
	says(t, table, "0.5 to 8.5; 1 implausible value, such as 1e+09, read as missing", "6 implausible values, such as -999", "a second feature marks them")

	later := encoded(t, restored(t, table), []string{"a", "b"}, []string{"20", "-3"}, []string{"9999", "777"}, []string{"-500", "-999"})
	same(t, "later rows", rowsOf(later), [][]float64{{20, -3, 0}, {4.5, 8.5, 0}, {0.5, 4.5, 1}})
	says(t, later, "1 outlying value, such as 777, clipped to the range from 0.5 to 8.5")
}

func TestAColumnOfOneOrBlankIsNotConstant(t *testing.T) {
	table := read(t, "ticked,x\n1,5\n,6\n1,\n,8\n")
	same(t, "rows", rowsOf(table)[:2], [][]float64{{1, 0, 5}, {1, 1, 6}})
	says(t, table, "only 1; missing values take the mean, and a second feature marks them")
}

func TestLaterTimesTakeTheLastOne(t *testing.T) {
	table := read(t, "day,stamp\n"+lines(20, func(i int) string { return fmt.Sprintf("1970-01-%02d,%d", i+1, 1_700_000_000+1000*i) }))
	later := encoded(t, table.Encoder(), []string{"day", "stamp"}, []string{"1970-01-25", "1700020000"}, []string{"1970-01-03", "1700000500"})
	same(t, "rows", rowsOf(later), [][]float64{{19, 1_700_019_000}, {2, 1_700_000_500}})
}

func TestOnlyADirtyMatrixIsCopied(t *testing.T) {
	const rows = 5000
	for _, dirt := range []float64{0, -9999} {
		x := mat.NewDense(rows, 2, nil)
		x.Apply(func(i, j int, _ float64) float64 { return float64(i * (7 + j) % 101) }, x)
		x.Set(4321, 1, cmp.Or(dirt, 50))
		table, err := data.FromMatrix(x).Load()
		if err != nil {
			t.Fatal(err)
		}
		matched, err := table.Match(data.FromMatrix(x))
		if err != nil {
			t.Fatal(err)
		}
		for _, got := range []*mat.Dense{table.Matrix(), matched.Matrix()} {
			if shared := &got.RawRowView(0)[0] == &x.RawRowView(0)[0]; shared != (dirt == 0) || mat.Min(got) != 0 {
				t.Errorf("with %g, shared is %t and the least value %g", dirt, shared, mat.Min(got))
			}
		}
		same(t, "the user's cell", x.At(4321, 1), cmp.Or(dirt, 50))
	}
}
