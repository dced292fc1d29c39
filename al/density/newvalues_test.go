package density_test

import (
	"fmt"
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
