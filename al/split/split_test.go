package split_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/split"
)

// numbered returns a table of each row's number and its key.
func numbered(keys []int) *data.Table {
	rows := make([][]string, len(keys))
	for i, key := range keys {
		rows[i] = []string{fmt.Sprint(i, ".5"), strconv.Itoa(key)}
	}
	t, err := data.Records([]string{"x", "key"}, rows).Load()
	if err != nil {
		panic(err)
	}
	return t
}

func TestSplitsPartTheRowsAndKeepKeysTogether(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := append(rapid.SliceOfN(rapid.IntRange(0, 12), 8, 60).Draw(t, "keys"), 0, 1)
		share, table := rapid.Float64Range(0.1, 0.9).Draw(t, "share"), numbered(keys)
		for _, s := range []split.Splitter{split.Random{}, split.Stratified{}, split.ByGroup{Column: "key"}, split.ByTime{Column: "key"}} {
			pool, held, err := s.Split(table, share, rand.New(rand.NewPCG(1, 2)))
			if err != nil {
				t.Fatal(err)
			}
			test, _ := pool.Match(held)
			if all := slices.Sorted(slices.Values(slices.Concat(pool.Keys(), test.Keys()))); !slices.Equal(all, slices.Sorted(slices.Values(table.Keys()))) {
				t.Errorf("%v loses or repeats rows", s)
			}
			learnt, _ := pool.Numbers("key")
			tested, _ := test.Numbers("key")
			largest := 1 // of the sets of rows that stay together
			if s != (split.Random{}) && s != (split.Stratified{}) {
				for _, key := range keys {
					largest = max(largest, len(keys)-len(slices.DeleteFunc(slices.Clone(keys), func(k int) bool { return k == key })))
				}
				if slices.ContainsFunc(learnt, func(key float64) bool { return slices.Contains(tested, key) }) {
					t.Errorf("%v parts a key", s)
				}
			}
			if miss := float64(test.Len()) - share*float64(len(keys)); max(miss, -miss) > float64(largest) {
				t.Errorf("%v tests on %d of %d rows", s, test.Len(), len(keys))
			}
			if s == (split.ByTime{Column: "key"}) && slices.Max(learnt) > slices.Min(tested) {
				t.Error("it learns from the future")
			}
		}
	})
}

func TestLargeGroupsAreTestedAsOftenAsSmallOnes(t *testing.T) {
	keys, tested := slices.Repeat([]int{0}, 8), 0
	for key := range 100 {
		keys = append(keys, key+1)
	}
	table, rng := numbered(keys), rand.New(rand.NewPCG(1, 2))
	for range 400 {
		pool, _, _ := split.ByGroup{Column: "key"}.Split(table, 0.3, rng)
		if learnt, _ := pool.Numbers("key"); !slices.Contains(learnt, 0) {
			tested++
		}
	}
	if tested < 90 || tested > 150 {
		t.Errorf("the large group was tested in %d of 400 splits, want about 120", tested)
	}
}

func TestSplittersExplainMistakes(t *testing.T) {
	for want, s := range map[string]split.Splitter{
		`did you mean "key"`: split.ByGroup{Column: "keys"}, "one value throughout": split.ByTime{Column: "key"}, "no table": split.Given{},
	} {
		if _, _, err := s.Split(numbered([]int{3, 3, 3}), 0.3, rand.New(rand.NewPCG(1, 2))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func ExampleByTime() {
	sales, _ := data.Records([]string{"day", "amount"}, [][]string{
		{"2024-03-01", "12"}, {"2024-01-05", "7"}, {"2024-02-11", "9"}, {"2024-01-20", "30"},
	}).Load()
	pool, held, _ := split.ByTime{Column: "day"}.Split(sales, 0.25, nil)
	test, _ := pool.Match(held)
	fmt.Println(pool.Len(), "rows to learn from, and then", test.Record(0))
	// Output: 3 rows to learn from, and then [2024-03-01 12]
}

func TestSmallClassesAreInBothParts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sizes := append(rapid.SliceOfN(rapid.IntRange(4, 12), 1, 2).Draw(t, "sizes"), 100)
		var rows [][]string
		for class, size := range sizes {
			for i := range size {
				rows = append(rows, []string{fmt.Sprint(len(rows), ".5"), fmt.Sprint(1000*class + i/2), fmt.Sprint("c", class)})
			}
		}
		table, _ := data.With(data.Records([]string{"x", "pair", "y"}, rows), data.Label("y")).Load()
		for _, s := range []split.Splitter{split.Stratified{}, split.ByGroup{Column: "pair"}} {
			pool, _, _ := s.Split(table, 0.3, rand.New(rand.NewPCG(uint64(sizes[0]), 2)))
			learnt := make([]int, len(sizes))
			for row := range pool.Len() {
				class, _ := pool.Class(row)
				learnt[class]++
			}
			for class, size := range sizes {
				if miss := float64(learnt[class]) - 0.7*float64(size); learnt[class] == 0 || learnt[class] == size || s == (split.Stratified{}) && max(miss, -miss) > 1 {
					t.Errorf("%v puts %v of %v rows in the pool", s, learnt, sizes)
				}
			}
		}
	})
}
