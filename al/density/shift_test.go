package density_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/density"
)

func shift(source, target *mat.Dense) *density.ShiftReport {
	return must(density.Shift(data.FromMatrix(source), data.FromMatrix(target)))
}

func says(t *testing.T, r *density.ShiftReport, words string) {
	t.Helper()
	if !strings.Contains(r.String(), words) {
		t.Errorf("the report does not say %q:\n%v", words, r)
	}
}

func TestNoShiftIsSaid(t *testing.T) {
	x := normal(1, 300, 4, 0, 1)
	for _, r := range []*density.ShiftReport{shift(x, x), shift(x, normal(2, 500, 4, 0, 1))} {
		says(t, r, "no shift that")
		if r.Shifted || r.EffectiveSize != 300 || r.SecondMoment != 1 || !slices.Equal(r.Weights, ones(300)) {
			t.Errorf("got\n%v", r)
		}
	}
	says(t, shift(normal(1, 1, 4, 0, 1), x), "could be missed")
}

func TestFalseAlarmsAreRare(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	// Rare categories and unequal sizes are where the usual approximations fail.
	mixed := func(rows int) *mat.Dense {
		x := normal(rng.Uint64(), rows, 8, 0, 1)
		x.Apply(func(_, j int, v float64) float64 {
			if j < 2 {
				return math.Exp(v)
			}
			return math.Floor(min(1, max(0, v/2.5)))
		}, x)
		return x
	}
	alarms := 0
	for range 100 {
		if shift(mixed(10+rng.IntN(60)), mixed(200)).Shifted {
			alarms++
		}
	}
	if alarms > 2 {
		t.Errorf("%d false alarms in 100", alarms)
	}
}

func TestGaussianShiftHasItsKnownSecondMoment(t *testing.T) {
	for _, by := range []float64{0.3, 1} {
		source := normal(1, 4000, 3, by, 1)
		r := shift(source, normal(2, 4000, 3, 0, 1))
		near(t, "E[w²]", []float64{r.SecondMoment, r.EffectiveSize}, []float64{math.Exp(by * by), 4000 / math.Exp(by*by)}, 0.12)
		near(t, "AUC", []float64{r.AUC}, []float64{(1 + math.Erf(by/2)) / 2}, 0.02)
		near(t, "weighted mean", []float64{floats.Dot(r.Weights, mat.Col(nil, 0, source)) / 4000}, []float64{0}, 0.08)
		says(t, r, "1 of 3 columns moved: c1.")
	}
}

func TestOneColumnAmongMany(t *testing.T) {
	r := shift(normal(1, 400, 300, 1, 1), normal(2, 400, 300, 0, 1))
	says(t, r, "1 of 300 columns moved: c1.")
	near(t, "E[w²]", []float64{r.SecondMoment}, []float64{math.E}, 0.3)
}

func TestShiftInSpreadOrCorrelationAlone(t *testing.T) {
	says(t, shift(normal(1, 600, 1, 0, 1), normal(2, 600, 1, 0, 2)), "moved: c1")
	tied := normal(2, 400, 3, 0, 1)
	for i := range 400 {
		tied.Set(i, 1, 0.8*tied.At(i, 0)+0.6*tied.At(i, 1))
	}
	says(t, shift(normal(1, 400, 3, 0, 1), tied), "by their combinations")
}

// Kish's formula on the source's weights alone would call these samples nearly whole.
func TestTargetBeyondTheSource(t *testing.T) {
	var half mat.Dense
	half.Stack(normal(2, 200, 2, 0, 1), normal(3, 200, 2, 15, 1))
	for uncovered, target := range map[float64]*mat.Dense{0.5: &half, 1: normal(2, 400, 2, 15, 1)} {
		r := shift(normal(1, 400, 2, 0, 1), target)
		near(t, "uncovered share", []float64{r.Uncovered}, []float64{uncovered}, 0.05)
		says(t, r, "no weight can help")
		if r.EffectiveSize > 20 {
			t.Errorf("effective size %g", r.EffectiveSize)
		}
	}
}

func TestShiftSeesWhatEncodingHides(t *testing.T) {
	t.Setenv("QUERIST_CACHE", "off")
	rng := rand.New(rand.NewPCG(2, 2))
	table := func(rows int, size func(i int) string, colour func(i int) string) data.Source {
		lines := []string{"size,colour"}
		for i := range rows {
			lines = append(lines, size(i)+","+colour(i))
		}
		path := filepath.Join(t.TempDir(), "table.csv")
		if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		return data.File(path)
	}
	number := func(int) string { return fmt.Sprintf("%.3f", rng.NormFloat64()) }
	among := func(names ...string) func(int) string {
		return func(int) string { return names[rng.IntN(len(names))] }
	}
	sometimes := func(cell string, usual func(int) string) func(int) string {
		return func(i int) string {
			if i%10 == 0 {
				return cell
			}
			return usual(i)
		}
	}
	colour := among("red", "green", "blue")
	source := table(400, number, colour)
	for want, target := range map[string]data.Source{
		"moved: colour=pink.":       table(400, number, sometimes("pink", colour)),
		"moved: size is missing.":   table(400, sometimes("NA", number), colour),
		"moved: colour is missing.": table(400, number, sometimes("", colour)),
		"no shift that":             table(400, number, among("Red", "GREEN", "blue ")),
	} {
		says(t, must(density.Shift(source, target)), want)
	}
	// The source's commonest categories are commoner there by luck alone.
	many := func(int) string { return fmt.Sprint("shade", rng.IntN(500)) }
	says(t, must(density.Shift(table(3000, number, many), table(3000, number, many))), "no shift that")
}

func TestShiftExplainsBadTables(t *testing.T) {
	_, err := density.Shift(data.Iris(), nil)
	failsWith(t, err, "two tables")
	_, err = density.Shift(data.Iris(), data.Wine())
	failsWith(t, err, "target: ")
	_, err = density.Shift(data.File("absent.csv"), data.Wine())
	failsWith(t, err, "source: ")
}

func TestShiftFiguresAgree(t *testing.T) {
	for _, by := range []float64{0, 0.5, 2, 15} {
		r := shift(normal(1, 300, 2, 0, 1), normal(2, 300, 2, by, 1))
		if r.SecondMoment > r.LargestWeight || slices.Max(r.Weights) > r.LargestWeight || r.EffectiveSize != 300/r.SecondMoment {
			t.Errorf("a shift by %g gives\n%v", by, r)
		}
		says(t, r, fmt.Sprintf("%.2f", r.LargestWeight))
	}
}

func TestShiftAdviceFitsTheCause(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	day := func(month int) string { return fmt.Sprintf("2024-%02d-%02d", month, 1+rng.IntN(28)) }
	for _, c := range []struct {
		name string
		cell func(side, row int) string
		want density.Cause
	}{
		{"later dates", func(side, _ int) string { return day(1 + 6*side) }, density.Stamp},
		{"overlapping dates", func(side, _ int) string { return day(1 + 3*side + rng.IntN(6)) }, density.Stamp},
		{"Unix times", func(side, _ int) string { return fmt.Sprintf("%.2f", 1.7e9+1e7*(float64(side)+rng.Float64())) }, density.Stamp},
		{"a rising counter", func(side, row int) string { return fmt.Sprint(7 * (300*side + row/2)) }, density.Stamp},
		{"a shuffled counter", func(side, row int) string { return fmt.Sprint(5 * (300*side + row*77%300)) }, density.Stamp},
		{"other units", func(side, _ int) string { return fmt.Sprint((1 + rng.Float64()) * float64(1+99*side)) }, density.OutOfRange},
		{"lost values", func(side, row int) string { return []string{fmt.Sprint(rng.Float64()), ""}[side*(row%2)] }, density.Missing},
		{"higher prices", func(side, _ int) string { return fmt.Sprint(int(1e4 * (9 + float64(side) + rng.NormFloat64()))) }, 0},
	} {
		var tables [2]data.Source
		for side := range tables {
			var rows [][]string
			for row := range 300 {
				rows = append(rows, []string{fmt.Sprint(rng.NormFloat64()), c.cell(side, row)})
			}
			tables[side] = data.Records([]string{"size", "made"}, rows)
		}
		r := must(density.Shift(tables[0], tables[1]))
		drops, weighs := strings.Contains(r.String(), `both tables with data.Drop("made")`), strings.Contains(r.String(), "Weighted to resemble")
		if !r.Columns[0].Moved || r.Columns[0].Cause != c.want || drops != (c.want == density.Stamp) || drops == weighs {
			t.Errorf("%s: want cause %d, got %d in\n%v", c.name, c.want, r.Columns[0].Cause, r)
		}
	}
}
