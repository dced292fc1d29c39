package data

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// Reactions is a [Source] of made-up experiments, with the numeric target "yield" in
// grams. It depends on the temperature, the hours, the catalyst and the solvent, each of
// which has its own best temperature. The pH matters a little, and the stirring not at all.
// Each measurement has 5% of noise and half a gram more.
type Reactions struct {
	Rows int // 0 means 1,000
	Seed uint64
}

// Load draws the table.
func (r Reactions) Load() (*Table, error) {
	header, rows := []string{"temperature", "hours", "catalyst", "solvent", "pH", "stirring", "yield"}, cmp.Or(r.Rows, 1000)
	if rows < 0 {
		return nil, fmt.Errorf("reactions: the number of rows is %d; give a positive one, or 0 for the default", rows)
	}
	if err := sheet.CheckSize(rows, len(header)); err != nil {
		return nil, fmt.Errorf("reactions: %w", err)
	}
	solvents := []struct {
		name       string
		best, most float64
	}{{"ethanol", 70, 70}, {"toluene", 95, 100}, {"water", 80, 55}}
	random, records := rand.New(rand.NewPCG(r.Seed, 0x71e1d)), make([][]string, rows)
	for i := range records {
		between := func(low, high, step float64) float64 {
			return step * math.Round((low+(high-low)*random.Float64())/step)
		}
		temperature, hours, catalyst := between(40, 120, 1), between(0.5, 12, 0.5), between(0.1, 5, 0.1)
		solvent, pH, stirring := solvents[random.IntN(len(solvents))], between(4, 10, 0.1), between(100, 900, 50)
		off := (temperature - solvent.best) / 28
		yield := solvent.most * math.Exp(-off*off/2) * -math.Expm1(-hours*math.Sqrt(catalyst)/5) * (1 - (pH-7)*(pH-7)/60)
		yield += (0.5 + 0.05*yield) * random.NormFloat64()
		records[i] = []string{
			fmt.Sprint(temperature), fmt.Sprint(hours), fmt.Sprintf("%.1f", catalyst), solvent.name, fmt.Sprintf("%.1f", pH), fmt.Sprint(stirring), fmt.Sprintf("%.1f", max(0, yield)),
		}
	}
	return With(Records(header, records), Target("yield"), Name("reactions")).Load()
}
