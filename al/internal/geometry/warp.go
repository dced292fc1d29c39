package geometry

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/vec"
)

const (
	tolerableSkew = 1
	// farthest bounds a warped value, in typical distances between rows, so that
	// a slip of the keyboard cannot outweigh every other row in a linear term.
	farthest = 10
)

// warp maps a standardised column z to Scale·bend(z) + Shift, where bend is
// sign(u)·ln(1 + |u|) for u = (z − Origin)/Knee, or the identity if Knee is 0.
type warp struct {
	Origin, Knee float64
	Scale, Shift float64
}

// learnWarps returns the warps that turn standardised columns into the view Columns.
func learnWarps(columns vec.Mat) []warp {
	n := columns.Cols()
	warps, total := make([]warp, columns.Rows()), 0.0
	sorted, bent, scratch := make([]float64, n), make([]float64, n), make([]float64, n)
	for j := range warps {
		copy(sorted, columns.Row(j))
		slices.Sort(sorted)
		differ, distinct := diversity(sorted)
		copy(bent, sorted)
		w := &warps[j]
		if skew := skewness(sorted); distinct > 2 {
			// The logarithm starts at the short end, and bends until the skew is mild.
			side := math.Copysign(1, skew)
			if w.Origin = sorted[n/100]; skew < 0 {
				w.Origin = sorted[n-1-n/100]
			}
			_, spread := stat.PopMeanStdDev(sorted, nil)
			for knee := 4.0; knee > 0.1 && side*skew > tolerableSkew; knee /= 2 {
				w.Knee = knee * spread
				copy(bent, sorted)
				w.bend(bent, scratch)
				skew = skewness(bent)
			}
		}
		mean, sd := stat.PopMeanStdDev(bent, nil)
		if distinct == 1 || !(sd > 0) { // it may still vary in the rest of the pool
			mean, sd, differ = bent[0], 1, 1/float64(n)
		}
		w.Scale = math.Sqrt(differ) / sd
		w.Shift = -mean * w.Scale
		total += differ
	}
	for j := range warps {
		warps[j].Scale /= math.Sqrt(total)
		warps[j].Shift /= math.Sqrt(total)
	}
	return warps
}

// diversity returns the chance that two draws from the sorted values differ,
// and the number of distinct values.
func diversity(sorted []float64) (differ float64, distinct int) {
	differ = 1
	for lo, hi := 0, 0; lo < len(sorted); lo = hi {
		for hi < len(sorted) && sorted[hi] == sorted[lo] {
			hi++
		}
		share := float64(hi-lo) / float64(len(sorted))
		differ -= share * share
		distinct++
	}
	return differ, distinct
}

func skewness(x []float64) float64 {
	if len(x) < 3 {
		return 0
	}
	return stat.Skew(x, nil)
}

func (w warp) bend(z, scratch []float64) {
	for i, v := range z {
		scratch[i] = 1 + math.Abs(v-w.Origin)/w.Knee
	}
	vec.Log(scratch, scratch)
	for i, v := range z {
		z[i] = math.Copysign(scratch[i], v-w.Origin)
	}
}

func (w warp) apply(z, scratch []float64) {
	if w.Knee > 0 {
		w.bend(z, scratch)
	}
	vec.Affine(z, z, w.Scale, w.Shift)
	if vec.Dot(z, z) <= farthest*farthest { // as it mostly is, and quick to see
		return
	}
	for i, v := range z {
		if math.Abs(v) > farthest && !math.IsInf(v, 0) { // an infinity must show in the result
			z[i] = math.Copysign(farthest, v)
		}
	}
}
