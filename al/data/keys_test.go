package data_test

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
)

// Journals hold keys for ever. If this test fails, mend the code and not the test.
func TestKeysAreAsDocumented(t *testing.T) {
	table := read(t, ",Body Mass,note,day,none,y\n0,0.1,Café,1970-01-02,,a\n1,-0,TRUE,,,b\n2,123456789012.5,,,,\n", data.Label("y"))
	term := func(name string, value uint64) uint64 {
		salt := xxh3.HashString128(name)
		high, low := bits.Mul64(value^salt.Hi, salt.Lo|1)
		return high ^ low
	}
	word := func(text string) uint64 { return 0x7FF8<<48 | xxh3.HashString(text)>>13 | 2 }
	same(t, "by the definition", table.Keys(), []uint64{
		term("bodymass", math.Float64bits(0x1.99999999ap-4)) + term("note", word("Café")) + term("day", 0xFFF8<<48|719163*86400_000),
		term("bodymass", 0) + term("note", word("true")),
		term("bodymass", math.Float64bits(123456789012.5)),
	})
	same(t, "pinned", fmt.Sprintf("%x", table.Keys()), "[f3607048917d9852 848be1cf5c2912bf 406c5f1bd46121aa]")
}

func TestKeysSurviveSortingGrowthAndChangesOfType(t *testing.T) {
	row := func(i int) string {
		return fmt.Sprintf("%d,%d,%.17g,%02d/03/2024", i+1, i%2, math.Sqrt(float64(i%4)), 13-i%4)
	}
	before := read(t, "Id,code,x,day\n"+lines(12, row))
	same(t, "rows that differ only in their ID", len(slices.Compact(slices.Sorted(slices.Values(before.Keys())))), 12)

	// Now the IDs have holes, the codes are a category, and another program has written it all.
	after := read(t, "day;x;CODE;ID;empty\r\n"+lines(12, func(i int) string {
		i = 11 - i
		return fmt.Sprintf("2024-03-%02d;%s;\"%d.0\";%d;", 13-i%4, strings.Replace(fmt.Sprintf("%.15g", math.Sqrt(float64(i%4))), ".", ",", 1), i%2, i+1)
	})+lines(9, func(i int) string { return fmt.Sprintf(";;new;%d;", 500+9*i) }))
	keys := slices.Clone(after.Keys()[:12])
	slices.Reverse(keys)
	same(t, "keys", keys, before.Keys())
	same(t, "options do not matter", read(t, "Id,code,x,day\n"+lines(12, row), data.Drop("x"), data.Categorical("code"), data.Gaps("0")).Keys(), before.Keys())
}

func TestDifferentRowsHaveDifferentKeys(t *testing.T) {
	const width = 18 // all rows of zeros and ones: the hardest case for a sum of terms
	x := mat.NewDense(1<<width, width, nil)
	x.Apply(func(i, j int, _ float64) float64 { return float64(i >> j & 1) }, x)
	keys := slices.Sorted(slices.Values(load(t, data.FromMatrix(x)).Keys()))
	same(t, "distinct keys", len(slices.Compact(keys)), 1<<width)

	near := read(t, "a_b,ab,s\n1,2,x\n2,1,x\n1,2,X\n1.000000001,2,x\n1,2,\n1,2,x\n", data.ExactSpelling("s")).Keys()
	same(t, "equal rows", near[5], near[0])
	same(t, "nearly equal rows", len(slices.Compact(slices.Sorted(slices.Values(near)))), 5)
}

func BenchmarkKeys(b *testing.B) {
	x := mat.NewDense(1_000_000, 16, nil)
	x.Apply(func(_, _ int, _ float64) float64 { return rand.NormFloat64() }, x)
	for b.Loop() {
		load(b, data.FromMatrix(x)).Keys()
	}
}
