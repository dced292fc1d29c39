package theory

import (
	"cmp"
	"math"
)

// Bounds gives the shapes of the guarantees after t points. The theorems leave
// their constants open and these functions set them to 1, so they show how a
// quantity grows, not how large it is.
type Bounds struct {
	Size      int     // |H|
	Delta     float64 // 0 means 0.05
	BestError float64 // err(h*)
	Theta     float64 // see [Theta]
	Kappa     float64 // see [Kappa]
}

func (b Bounds) log() float64 { return math.Log(float64(b.Size) / cmp.Or(b.Delta, 0.05)) }

// Excess is Theorem 1's bound on err(h) − err(h*): a + √(err(h*)·a), where
// a = ln(t·|H|/δ)/t.
func (b Bounds) Excess(t float64) float64 {
	a := (math.Log(t) + b.log()) / t
	return a + math.Sqrt(b.BestError*a)
}

// Labels is Theorem 2's bound on the queries: θ·err(h*)·t + θ²·ln(|H|/δ)·ln³t.
func (b Bounds) Labels(t float64) float64 { return b.Theta*b.BestError*t + b.polylog(t, 3) }

// LabelsWithKappa is Theorem 2's bound where κ is finite: κ·θ²·ln(|H|/δ)·ln³t.
func (b Bounds) LabelsWithKappa(t float64) float64 { return b.Kappa * b.polylog(t, 3) }

// VersionSpaceLabels is the earlier bound for A² and DHM, which keep a version
// space: θ·err(h*)·t + θ·ln(|H|/δ)·ln²t.
func (b Bounds) VersionSpaceLabels(t float64) float64 { return b.Theta*b.BestError*t + b.polylog(t, 2) }

// polylog returns θ^(k−1)·ln(|H|/δ)·ln^k t.
func (b Bounds) polylog(t, k float64) float64 {
	return math.Pow(b.Theta, k-1) * b.log() * math.Pow(math.Log(t), k)
}
