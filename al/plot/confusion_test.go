package plot

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/querist-al/querist/al/report"
)

func TestAConfusionMatrixIsShadedByShareAndByName(t *testing.T) {
	cell := func(count, share float64) report.Cell { return report.Cell{Count: count, Share: report.Exact(share)} }
	matrix := report.Confusion{
		Truth: []string{"b", "a"}, Predicted: []string{"a", "b"},
		Cells: [][]report.Cell{{cell(0, 0), cell(23456, 1)}, {cell(7.5, 0.75), cell(2.5, 0.25)}},
	}
	var fills []string
	for _, tile := range (confusion{matrix}).tiles() {
		fills = append(fills, tile.Fill)
	}
	if fills[0][:7] != grey || fills[1][:7] != blue || fills[2][:7] != blue || fills[3][:7] != vermilion || fills[1] <= fills[2] {
		t.Errorf("fills = %q; want grey, blue, a fainter blue and vermilion", fills)
	}
	d := draw(t, matrix)
	for _, text := range []string{"23k", "7.5", "2.5", "True class", "Predicted class"} {
		if !slices.Contains(d.texts, text) {
			t.Errorf("the still picture has %q, and not %q", d.texts, text)
		}
	}
	if cells := d.series("cells")[0]; !strings.Contains(cells, `"count":"23456"`) || !strings.Contains(d.html, `"data":["a","b"]`) {
		t.Errorf("the live chart lacks the whole count or the columns' names: %s", cells)
	}
}

func TestLongNamesStayApartAndWithinTheirWidth(t *testing.T) {
	for _, format := range []string{"%d is where this long name differs", "this long name differs at its end, in %d", "this name differs by %d in the very middle of it", "%d"} {
		names := []string{fmt.Sprintf(format, 1), fmt.Sprintf(format, 2), fmt.Sprintf(format, 3)}
		labels := abridge(names, 120)
		for i, label := range labels {
			if !strings.Contains(label, fmt.Sprint(i+1)) || widest(labels) > 120 {
				t.Errorf("%q became %q", names, labels)
			}
		}
	}
}

func TestALonePointHasABand(t *testing.T) {
	d := draw(t, XY{XRange: unit, Lines: []report.Curve{{X: []float64{0.5}, Y: []report.Interval{{Mean: 2, Low: 1, High: 3}}}}})
	if got, want := d.series("band")[0], "[[0.49,3],[0.5,3],[0.51,3],[0.51,1],[0.5,1],[0.49,1]]"; got != want {
		t.Errorf("band = %s, want %s", got, want)
	}
}
