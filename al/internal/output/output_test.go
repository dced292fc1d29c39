package output

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestOnlySignedNumbersEscapeTheApostrophe(t *testing.T) {
	for _, cell := range []string{"", "plain", "-1.5", "+1", "-1e-3", "-1.234,5", "-$12", "-7%", "-,5", "a=b"} {
		if got := Text(cell); got != cell {
			t.Errorf("%q became %q", cell, got)
		}
	}
	for _, cell := range []string{"=1", " =A1", "@home", "-", "-1+2", "-inf", "+SUM(A1)", "-1 A1", "-1\n=2"} {
		if got := Text(cell); got != "'"+cell || Untext(got) != cell {
			t.Errorf("%q became %q and then %q", cell, got, Untext(got))
		}
	}
}

func TestCSVKeepsLinesInOrderAcrossChunks(t *testing.T) {
	const n = 3000
	path, header := t.TempDir()+"/wide.csv", slices.Repeat([]string{"x"}, 1000)
	content, _ := CSV(path, header, n, func(lo, hi int, write func([]string)) error {
		for line := lo; line < hi; line++ {
			write([]string{strconv.Itoa(line)})
		}
		return nil
	})
	err := Replace(path, content, nil)
	text, _ := os.ReadFile(path)
	lines := strings.Fields(string(text))
	if err != nil || len(lines) != n+1 {
		t.Fatalf("got %d lines and %v", len(lines), err)
	}
	for i, line := range lines[1:] {
		if line != strconv.Itoa(i) {
			t.Fatalf("line %d is %q", i, line)
		}
	}
}

func TestLinesAreThoseOfEncodingCSV(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	parts := strings.Split("1|1|1|25|.|.|-|-|+|e|x|é|,|\"|'|=|@| |\t|\n|\r|\\|\u00a0|\u0085|\u1680|\u2003|\u3000|€", "|")
	for range 50_000 {
		var cells, safe []string
		for k := range 1 + rng.IntN(5) {
			cells = append(cells, "")
			for range rng.IntN(4) {
				cells[k] += parts[rng.IntN(len(parts))]
			}
			safe = append(safe, Text(cells[k]))
		}
		var want strings.Builder
		_ = csv.NewWriter(&want).WriteAll([][]string{safe})
		if got := string(appendCells(nil, cells)) + "\n"; got != want.String() {
			t.Fatalf("%q became %q, want %q", cells, got, want.String())
		}
	}
}

func TestNumbersAreRoundedAsStrconvDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	values := []float64{0, 1, 0.1, 0.01, 1e-3, 1e-4, 0.9999995, 0.09999995, 0.0078125, 0.00390625}
	for range 30_000 {
		values = append(values, math.Pow(10, -5*rng.Float64()), (float64(rng.IntN(1e6))+0.5)/math.Pow10(6+rng.IntN(4)))
	}
	for _, near := range values {
		for _, v := range []float64{near, math.Nextafter(near, 0), math.Nextafter(near, 2)} {
			if got, want := Number(v), strconv.FormatFloat(v, 'g', 6, 64); got != want {
				t.Fatalf("%v became %s, want %s", v, got, want)
			}
		}
	}
}

func TestNoTwoCellsAreWrittenAlike(t *testing.T) {
	cells := []string{""}
	for _, cell := range []string{"", "'", "''", " ", "' ", " '"} {
		for _, rest := range []string{"=x", "+", "-1", "@ann", "quoted", ""} {
			cells = append(cells, cell+rest)
		}
	}
	for _, cell := range cells {
		if written := Text(cell); Untext(written) != cell || isFormula(written) {
			t.Errorf("%q became %q and then %q", cell, written, Untext(written))
		}
	}
}
