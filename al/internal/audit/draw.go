// Package audit draws a stratified sample of a model's predictions, with known
// inclusion chances, and estimates from its labels how good the rest are.
package audit

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/index"
)

const (
	// A row's priority is a blend of three ways to spread the draws.
	uniformPart = 0.25 // evenly over the rows
	classPart   = 0.5  // evenly over the predicted classes, for precision
	riskPart    = 0.25 // where the model expects to miss each class, for recall

	drawsPerStratum = 8
)

// Draw returns n of the given rows in random order, for n from 1 to len(rows).
// Row r has its probabilities of the classes in row r of proba.
//
// The strata are the predicted classes, each cut into bands by how likely its rows
// are to be of another class. A poor model makes the estimates noisier, not biased.
func Draw(rng *rand.Rand, rows []int, n int, classes []string, proba *mat.Dense) Sample {
	groups, mass := make([][]int, len(classes)), make([]float64, len(classes))
	for _, row := range rows {
		p := proba.RawRowView(row)
		k := floats.MaxIdx(p)
		groups[k] = append(groups[k], row)
		floats.Add(mass, p)
	}
	risk := make([]float64, proba.RawMatrix().Rows)
	for predicted, group := range groups {
		for _, row := range group {
			for k, p := range proba.RawRowView(row) {
				if k != predicted {
					risk[row] += p / max(1, mass[k])
				}
			}
		}
	}
	groups = slices.DeleteFunc(groups, func(group []int) bool { return len(group) == 0 })
	priority, allRisk := make([]float64, len(risk)), floats.Sum(risk)
	for _, group := range groups {
		for _, row := range group {
			priority[row] = uniformPart/float64(len(rows)) + classPart/float64(len(groups)*len(group)) + riskPart*risk[row]/cmp.Or(allRisk, 1)
		}
	}
	var sample Sample
	for _, s := range stratify(groups, expectedDraws(priority, n)) {
		for _, row := range index.Draw(rng, s.rows, s.draws) {
			sample = append(sample, Row{Row: row, Predicted: classes[floats.MaxIdx(proba.RawRowView(row))], Chance: float64(s.draws) / float64(len(s.rows))})
		}
	}
	// The order must tell the labeller nothing, and favour no stratum.
	rng.Shuffle(len(sample), func(i, j int) { sample[i], sample[j] = sample[j], sample[i] })
	return sample
}

// expectedDraws returns min(1, c·priority) for the c at which they add up to n.
func expectedDraws(priority []float64, n int) []float64 {
	draws, left, rest := slices.Clone(priority), float64(n), floats.Sum(priority)
	for _, p := range slices.Backward(slices.Sorted(slices.Values(priority))) {
		if left <= 1 || p*left <= rest {
			break
		}
		left, rest = left-1, rest-p
	}
	for i, p := range draws {
		draws[i] = min(1, p*left/rest)
	}
	return draws
}

type stratum struct {
	rows  []int
	draws int // at least 1, so that every row has a chance
}

// stratify cuts each group into bands with about equal expected draws, and rounds
// those to whole numbers. A band that is left without a draw joins its neighbour.
func stratify(groups [][]int, expected []float64) (strata []stratum) {
	var open []int
	total, dealt := 0.0, 0
	for _, group := range groups {
		slices.SortFunc(group, func(a, b int) int { return cmp.Or(cmp.Compare(expected[b], expected[a]), a-b) })
		start, width := total, 0.0
		for _, row := range group {
			width += expected[row]
		}
		bands := max(1, math.Floor(width/drawsPerStratum))
		band := 1.0
		for i, row := range group {
			open, total = append(open, row), total+expected[row]
			ends := i == len(group)-1 || band < bands && total-start >= band*width/bands
			if draws := min(len(open), int(math.Round(total))-dealt); ends && draws > 0 {
				strata = append(strata, stratum{open, draws})
				open, dealt, band = nil, dealt+draws, band+1
			}
		}
	}
	last := &strata[len(strata)-1]
	last.rows = append(last.rows, open...)
	return strata
}
