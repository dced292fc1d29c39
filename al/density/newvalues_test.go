package density_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/density"
)

func TestShiftReportsAColumnOfNewOrMissingValues(t *testing.T) {
	shops := func(names ...string) data.Source {
		var rows [][]string
		for i := range 200 {
			rows = append(rows, []string{fmt.Sprint(float64(i*37%101) / 7), names[i%len(names)]})
		}
		return data.Records([]string{"x", "shop"}, rows)
	}
	for want, target := range map[string]data.Source{"shop=east": shops("east", "west"), "shop is missing": shops("")} {
		if report, err := density.Shift(shops("north", "south"), target); err != nil || !strings.Contains(report.String(), want) {
			t.Errorf("got %v, %v; want %q in it", report, err, want)
		}
	}
}

func TestShiftSeesAFarColumnAndLooksPastWildValues(t *testing.T) {
	source, far := normal(1, 300, 2, 0, 1), normal(2, 12, 2, 1000, 1)
	moved := must(density.Shift(data.FromMatrix(source), data.FromMatrix(far))).Columns[0]
	if !moved.Moved || math.Abs(moved.TargetMean-1000) > 1 || moved.TargetSD < 0.5 {
		t.Errorf("a far column is reported as %+v", moved)
	}
	near := normal(3, 300, 2, 1, 1)
	want := must(density.Shift(data.FromMatrix(source), data.FromMatrix(near)))
	source.Set(7, 0, 1e9)
	near.Set(9, 0, 9999)
	if got := must(density.Shift(data.FromMatrix(source), data.FromMatrix(near))); math.Abs(got.EffectiveSize/want.EffectiveSize-1) > 0.1 {
		t.Errorf("two outliers took the effective size from %.0f to %.0f", want.EffectiveSize, got.EffectiveSize)
	}
}
