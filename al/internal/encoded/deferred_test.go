package encoded_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/encoded"
)

// A large table's topics wait until their rows are asked for, which must not show in any value.
func TestDeferredInputsEqualTheMatrix(t *testing.T) {
	rng, words := rand.New(rand.NewPCG(1, 2)), []string{"late", "parcel", "refund", "broken", "thanks", "quick", "wrong", "size", "never", "came", "good", "again"}
	sentence := func() (s string) {
		for range 7 {
			s += words[rng.IntN(len(words))] + " "
		}
		return s
	}
	header, records := []string{"price", "subject", "region", "body", "age"}, make([][]string, 9000)
	for i := range records {
		records[i] = []string{fmt.Sprint(rng.IntN(500)), sentence(), []string{"north", "south", "east"}[i%3], sentence(), []string{"", "30", "41", "52.5"}[i%4]}
	}
	for name, dropped := range map[string][]string{"text among other columns": nil, "text alone": {"price", "region", "age"}} {
		table, err := data.With(data.Records(header, records), data.Drop(dropped...)).Load()
		if err != nil {
			t.Fatal(err)
		}
		x, ok := table.Inputs().(*encoded.Deferred)
		if !ok {
			t.Fatalf("%s: the inputs are not deferred", name)
		}
		rows := []int{8999, 3, 3, 4000}
		taken, part, one := x.Take(rows), x.Range(250, 600), slices.Clone(x.RawRowView(77))
		mean, sd := x.Moments()
		all := encoded.Of(x)
		if !mat.Equal(taken, all.Take(rows)) || !mat.Equal(part, all.Range(250, 600)) || !slices.Equal(one, all.RawRowView(77)) || !mat.Equal(x, table.Matrix()) {
			t.Errorf("%s: rows that were asked for alone differ from the matrix", name)
		}
		if got := taken.Texts[1].Documents[0]; got != all.Texts[1].Documents[8999] {
			t.Errorf("%s: the last row has the text %q", name, got)
		}
		if wantMean, wantSD := all.Moments(); !floats.EqualApprox(mean, wantMean, 0.04) || !floats.EqualApprox(sd, wantSD, 0.04) {
			t.Errorf("%s: the moments are %.2f and %.2f, want about %.2f and %.2f", name, mean, sd, wantMean, wantSD)
		}
	}
}
