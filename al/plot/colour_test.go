package plot

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/report"
)

func TestColoursFollowTheLegend(t *testing.T) {
	baseline := func(name, of string) report.Curve { return report.Curve{Name: name, Of: of} }
	d := draw(t, Row(
		lines(baseline("before", "b"), line("a"), report.Reference("bound", nil, nil), line("b"), baseline("second", "b")),
		lines(line("c"), line("b"), baseline("after", "a"), baseline("orphan", "absent"), baseline("itself", "itself")),
	))
	want := []key{
		{Name: "before", Glyph: "dash", Colour: vermilion}, {Name: "a", Glyph: "line", Colour: blue},
		{Name: "bound", Glyph: "dash", Colour: grey}, {Name: "b", Glyph: "line", Colour: vermilion},
		{Name: "second", Glyph: "dash", Colour: green}, {Name: "c", Glyph: "line", Colour: amber},
		{Name: "after", Glyph: "dash", Colour: blue}, {Name: "orphan", Glyph: "dash", Colour: sky},
		{Name: "itself", Glyph: "dash", Colour: crimson},
	}
	if !slices.Equal(d.Keys, want) {
		t.Errorf("legend = %v, want %v", d.Keys, want)
	}
}

func TestFourteenMethodsDoNotClash(t *testing.T) {
	var chart XY
	for i := range 14 {
		name := fmt.Sprint("method ", i)
		chart.Lines = append(chart.Lines, line(name), report.Curve{Name: name + " at random", Of: name})
	}
	seen := map[string]bool{}
	for _, k := range draw(t, chart).Keys {
		seen[k.Colour] = true
	}
	if len(seen) != 14 {
		t.Errorf("%d colours for 14 methods", len(seen))
	}
}

// cielab returns a colour's L*, a* and b* as seen through a matrix on linear RGB.
func cielab(t *testing.T, colour string, vision []float64) []float64 {
	var r, g, b int
	if _, err := fmt.Sscanf(colour, "#%02x%02x%02x", &r, &g, &b); err != nil {
		t.Fatal(err)
	}
	rgb := mat.NewDense(3, 1, []float64{float64(r), float64(g), float64(b)})
	rgb.Apply(func(_, _ int, v float64) float64 { return math.Pow((v/255+0.055)/1.055, 2.4) }, rgb)
	var seen, xyz mat.Dense
	seen.Mul(mat.NewDense(3, 3, vision), rgb)
	seen.Apply(func(_, _ int, v float64) float64 { return max(0, min(v, 1)) }, &seen)
	xyz.Mul(mat.NewDense(3, 3, []float64{0.4124, 0.3576, 0.1805, 0.2126, 0.7152, 0.0722, 0.0193, 0.1192, 0.9505}), &seen)
	x, y, z := math.Cbrt(xyz.At(0, 0)/0.9505), math.Cbrt(xyz.At(1, 0)), math.Cbrt(xyz.At(2, 0)/1.089)
	return []float64{116*y - 16, 500 * (x - y), 200 * (y - z)}
}

func TestColoursStayApartUnderColourBlindness(t *testing.T) {
	// The matrices are Machado, Oliveira and Fernandes's (2009), at full severity.
	for name, vision := range map[string][]float64{
		"full colour":  {1, 0, 0, 0, 1, 0, 0, 0, 1},
		"protanopia":   {0.152286, 1.052583, -0.204868, 0.114503, 0.786281, 0.099216, -0.003882, -0.048116, 1.051998},
		"deuteranopia": {0.367322, 0.860646, -0.227968, 0.280085, 0.672501, 0.047413, -0.011820, 0.042940, 0.968881},
	} {
		colours := slices.Concat(palette, []string{grey, "#ffffff", "#111111"})
		for i, a := range colours {
			for _, b := range colours[:i] {
				if d := floats.Distance(cielab(t, a, vision), cielab(t, b, vision), 2); d < 14 {
					t.Errorf("%s: %s and %s are only %.0f apart", name, a, b, d)
				}
			}
		}
	}
}
