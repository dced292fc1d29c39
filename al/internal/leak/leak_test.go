package leak

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/testenv"
)

type cellFunc func(rng *rand.Rand, row, class int) string

// sorted returns 600 rows in order of class, with a column of noise and one called suspect.
func sorted(t *testing.T, classOf func(row int) int, suspect cellFunc, opts ...data.Option) Labels {
	t.Helper()
	rng, rows := rand.New(rand.NewPCG(1, 1)), make([][]string, 600)
	for row := range rows {
		rows[row] = []string{fmt.Sprint(rng.Float64()), suspect(rng, row, classOf(row)), fmt.Sprint("c", classOf(row))}
	}
	table, err := data.With(data.Records([]string{"x", "suspect", "y"}, rows), append(opts, data.Label("y"))...).Load()
	if err != nil {
		t.Fatal(err)
	}
	return Of(table)
}

func even(classes int) func(int) int { return func(row int) int { return row * classes / 600 } }
func rare(row int) int               { return row / 576 }

// sometimes replaces a share of a column's cells.
func sometimes(share float64, other, usual cellFunc) cellFunc {
	return func(rng *rand.Rand, row, class int) string {
		if rng.Float64() < share {
			return other(rng, row, class)
		}
		return usual(rng, row, class)
	}
}

func blank(*rand.Rand, int, int) string         { return "" }
func word(_ *rand.Rand, _, class int) string    { return fmt.Sprint("kind ", class) }
func number(_ *rand.Rand, _, class int) string  { return fmt.Sprint(float64(class*7%31) - 2.5) }
func flipped(_ *rand.Rand, _, class int) string { return word(nil, 0, class^1) }
func constant(cell string) cellFunc             { return func(*rand.Rand, int, int) string { return cell } }
func prose(rng *rand.Rand, _, _ int) (text string) {
	for range 9 {
		text += " " + strings.Fields("the parcel came late but it was fine and cheap")[rng.IntN(10)]
	}
	return text
}
func day(_ *rand.Rand, row, _ int) string {
	return time.Date(2024, 1, 1+row/4, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func TestANoisyCopyMayHaveOneCodeThatIsNotWhole(t *testing.T) {
	suspect := func(rng *rand.Rand, _, class int) string {
		return fmt.Sprint([]float64{0.5, 0.9 + rng.Float64()/5}[class])
	}
	if found := sorted(t, even(2), suspect).Giveaway(); found == nil || !strings.Contains(fmt.Sprint(found), "a little noise") {
		t.Errorf("got %v", found)
	}
}

func TestGiveawaysAreFound(t *testing.T) {
	for kind, suspect := range map[string]cellFunc{
		"words": word, "numbers": number, "blanks": sometimes(0.1, blank, number), "slips": sometimes(0.008, flipped, word), "dates": day,
		"counter": func(rng *rand.Rand, row, _ int) string { return strconv.Itoa(70_000 + 900*row + rng.IntN(900)) },
		"falling": func(_ *rand.Rand, row, _ int) string { return fmt.Sprint(1.7e9 - 61.5*float64(row)) },
		"shuffled counter": func(_ *rand.Rand, row, class int) string {
			return strconv.Itoa(10_000*class + 7*(row^1))
		},
		"mostly blank":       sometimes(0.6, blank, word),
		"pending":            sometimes(0.3, constant("pending"), word),
		"a code for unknown": sometimes(0.3, constant("0"), number),
		"two placeholders":   sometimes(0.2, constant("tbd"), sometimes(0.2, constant("open"), word)),
		"noisy":              func(rng *rand.Rand, _, class int) string { return fmt.Sprint(float64(class) + 0.05*rng.NormFloat64()) },
		"tagged text":        func(rng *rand.Rand, _, class int) string { return fmt.Sprint(prose(rng, 0, 0), " [C", class, "]") },
		"finer classes":      func(rng *rand.Rand, _, class int) string { return fmt.Sprint("kind ", class, rng.IntN(2)) },
	} {
		for _, classOf := range []func(int) int{even(2), even(3), even(26), rare} {
			if found := sorted(t, classOf, suspect).Giveaway(); found == nil || found.Quoted() != `"suspect"` {
				t.Errorf("%s with %d classes: got %v", kind, classOf(599)+1, found)
			}
		}
		if found := sorted(t, even(2), suspect, data.Trust("Suspect")).Giveaway(); found != nil {
			t.Errorf("%s, trusted: %v", kind, found)
		}
	}
	cancelled := func(_ *rand.Rand, row, class int) string { return strings.Repeat(day(nil, row*263%600, 0), class) }
	resolution := func(rng *rand.Rand, _, class int) string { return strings.Repeat(prose(rng, 0, 0), class) }
	for _, suspect := range []cellFunc{cancelled, resolution, sometimes(0.025, flipped, word)} {
		if sorted(t, even(2), suspect).Giveaway() == nil {
			t.Errorf("missed a column that starts with %q", suspect(rand.New(rand.NewPCG(1, 1)), 0, 1))
		}
	}
}

// some returns n of the labels.
func (l Labels) some(rng *rand.Rand, n int) Labels {
	part := Labels{Table: l.Table, Names: l.Names}
	for _, i := range index.Draw(rng, index.UpTo(len(l.Rows)), min(n, len(l.Rows))) {
		part.Rows, part.Classes = append(part.Rows, l.Rows[i]), append(part.Classes, l.Classes[i])
	}
	return part
}

func TestEvidenceGrowsWithTheLabels(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, suspect := range []cellFunc{number, day} {
		l := sorted(t, even(2), suspect)
		if few, many := l.some(rng, 12).Giveaway(), l.some(rng, 35).Giveaway(); few != nil || many == nil {
			t.Errorf("12 labels gave %v, and 35 gave %v", few, many)
		}
	}
	if sorted(t, even(2), func(_ *rand.Rand, _, class int) string { return fmt.Sprint("C", class) }).some(rng, 8).Giveaway() == nil {
		t.Error("missed the classes' own names")
	}
}

func TestStrongColumnsAreHonest(t *testing.T) {
	for kind, suspect := range map[string]cellFunc{
		"often wrong":                     sometimes(0.07, flipped, word),
		"a scale with a middle":           sometimes(0.3, constant("between"), sometimes(0.03, flipped, word)),
		"sorted measure":                  func(_ *rand.Rand, row, _ int) string { return fmt.Sprint(float64(row) / 100) },
		"whole measure":                   func(rng *rand.Rand, _, class int) string { return strconv.Itoa(500*class + rng.IntN(500)) },
		"unrelated dates":                 func(rng *rand.Rand, _, _ int) string { return day(nil, rng.IntN(600), 0) },
		"far apart":                       func(rng *rand.Rand, _, class int) string { return fmt.Sprint(float64(4*class) + 0.1*rng.NormFloat64()) },
		"text that often names its class": sometimes(0.2, prose, func(rng *rand.Rand, _, class int) string { return fmt.Sprint("c", class, prose(rng, 0, 0)) }),
		"one date":                        constant("2024-05-01"),
	} {
		for _, classOf := range []func(int) int{even(2), rare} {
			if found := sorted(t, classOf, suspect).Giveaway(); found != nil {
				t.Errorf("%s: %v", kind, found)
			}
		}
	}
}

func TestPublicTablesAreHonest(t *testing.T) {
	paths, _ := filepath.Glob(testenv.Shared(t, "data") + "/*.csv")
	suite, _ := filepath.Glob(testenv.Shared(t, "suite") + "/*/*.csv")
	rng, read := rand.New(rand.NewPCG(1, 1)), 0
	for _, path := range append(paths, suite...) {
		if table, err := data.File(path, data.Target("label")).Load(); err == nil && Of(table).Giveaway() != nil {
			t.Errorf("%s as numbers: %v", table.Name(), Of(table).Giveaway())
		}
		table, err := data.File(path, data.Label("label"), data.Categorical("label")).Load()
		if err != nil {
			continue // it has only text, or a target that makes no classes
		}
		read++
		all := []Labels{Of(table)}
		for _, n := range slices.Repeat([]int{5, 10, 20, 30, 50, 100}, 10) {
			all = append(all, all[0].some(rng, n))
		}
		if classes := table.Classes(); len(classes) < 11 && len(classes) > 2 {
			for _, class := range classes {
				one, _ := data.With(table, data.OneVsRest(class)).Load()
				all = append(all, Of(one))
			}
		}
		for _, l := range all {
			if found := l.Giveaway(); found != nil {
				t.Errorf("%s, %d labels of %q: %v", table.Name(), len(l.Rows), l.Names, found)
			}
		}
	}
	if read < 31 {
		t.Errorf("read only %d tables", read)
	}
}

func TestTheGroupColumnIsTheOneThatSharesLabels(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var rows [][]string
	for patient := range 60 {
		class := strconv.Itoa(rng.IntN(6))
		for range 8 {
			n := len(rows)
			rows = append(rows, []string{strconv.Itoa(n), strconv.Itoa(n / 2), fmt.Sprint("P", patient), strconv.Itoa(rng.IntN(9)), class, fmt.Sprint("n", patient), fmt.Sprint(rng.Float64()), class})
		}
	}
	src := data.Records([]string{"id", "visit_id", "patient_id", "nurse_id", "class_id", "name", "x", "y"}, rows)
	for _, opts := range [][]data.Option{nil, {data.Drop("patient_id")}, {data.Select("x", "name")}, {data.ID("id")}} {
		table, _ := data.With(src, append(opts, data.Label("y"))...).Load()
		l := Of(table)
		grouped, _ := l.GroupedBy("patient_id")
		if got := l.GroupColumn(); got != "patient_id" || l.Giveaway() == nil || grouped.Giveaway() != nil {
			t.Errorf("grouped by %q; the giveaway is %v, and within groups %v", got, l.Giveaway(), grouped.Giveaway())
		}
	}
}

func ExampleLeftOut() {
	table, _ := data.Records([]string{"order_id", "price"}, [][]string{{"7", "1.5"}, {"9", "2.5"}}).Load()
	fmt.Println(LeftOut(table))
	// Output: These columns were left out, so no model saw them: "order_id" (its name says that it is an ID).
}

func TestAddressesGroupRowsAndStockRemarksDoNot(t *testing.T) {
	address := func(_ *rand.Rand, row, _ int) string { return fmt.Sprint(row*2/3, "@example.org") }
	remark := sometimes(0.3, constant("all fine"), address)
	if byAddress, byRemark := sorted(t, even(2), address).GroupColumn(), sorted(t, even(2), remark).GroupColumn(); byAddress != "suspect" || byRemark != "" {
		t.Errorf("addresses group by %q, and remarks by %q", byAddress, byRemark)
	}
}

func TestOneHotCopiesAreNamedTogether(t *testing.T) {
	for _, c := range []struct{ classes, columns, want int }{{3, 2, 2}, {3, 3, 3}, {20, 19, 19}, {3, 1, 0}, {20, 4, 0}} {
		header, rows := []string{"y", "x"}, make([][]string, 400)
		for k := range c.columns {
			header = append(header, fmt.Sprint("is_", k))
		}
		for row := range rows {
			rows[row] = []string{fmt.Sprint("c", row%c.classes), fmt.Sprint(row % 7)}
			for k := range c.columns {
				rows[row] = append(rows[row], fmt.Sprint(row%c.classes == k))
			}
		}
		table, _ := data.With(data.Records(header, rows), data.Label("y")).Load()
		var got []string
		if found := Of(table).Giveaway(); found != nil {
			got = found.Columns
		}
		if !slices.Equal(got, header[2:2+c.want]) {
			t.Errorf("%d columns for %d classes: got %q", c.columns, c.classes, got)
		}
	}
}

func TestCopiesOfADocumentStayTogether(t *testing.T) {
	copies := func(_ *rand.Rand, row, _ int) string { return prose(rand.New(rand.NewPCG(uint64(row/3), 0)), 0, 0) }
	if many, few := sorted(t, even(2), copies).GroupColumn(), sorted(t, even(2), sometimes(0.1, copies, prose)).GroupColumn(); many != "suspect" || few != "" {
		t.Errorf("many copies group by %q, and a few by %q", many, few)
	}
}

func TestCopiesOfARowStayTogetherAndCoarseRowsDoNot(t *testing.T) {
	for values, want := range map[int]string{1e6: "a", 5: ""} {
		rows := make([][]string, 400)
		for row := range rows {
			rng := rand.New(rand.NewPCG(uint64(row/2), 0))
			for _, n := range []int{values, values, values, 2} {
				rows[row] = append(rows[row], fmt.Sprint(float64(rng.IntN(n))/4))
			}
		}
		table, _ := data.With(data.Records([]string{"a", "b", "c", "y"}, rows), data.Label("y")).Load()
		if got := Of(table).GroupColumn(); got != want {
			t.Errorf("columns of %d values group by %q, want %q", values, got, want)
		}
	}
}

func TestATargetsCopyIsFoundAmidPlaceholders(t *testing.T) {
	for noise, want := range map[float64]bool{0: true, 1: false} {
		rng, rows := rand.New(rand.NewPCG(1, 1)), make([][]string, 300)
		for row := range rows {
			y := 50 + 10*rng.NormFloat64()
			if rows[row] = []string{fmt.Sprint(rng.Float64()), fmt.Sprint(2*y + noise*rng.NormFloat64()), fmt.Sprint(y)}; rng.Float64() < 0.3 {
				rows[row][1] = "0"
			}
		}
		table, _ := data.With(data.Records([]string{"x", "suspect", "y"}, rows), data.Target("y")).Load()
		if found := Of(table).Giveaway(); found != nil != want {
			t.Errorf("with noise of %g: got %v", noise, found)
		}
	}
}
