package learner

import "slices"

// Base is the distribution π over the classes that a linear learner predicts when
// its scores are 0, and so the one to which [RBA] fades. Zero leaves it to the [Preset].
type Base int

const (
	// Shares is πₖ = (nₖ + 10)/(n + 10·K), where nₖ of the n labels have class k of K.
	Shares Base = iota + 1
	// Uniform is πₖ = 1/K.
	Uniform
)

// priorLabels is large because the first few labels say little of the shares, and a
// class that they make unlikely is no longer asked about.
const priorLabels = 10

// String returns the name in lower case.
func (b Base) String() string { return choiceName(b, "preset", "shares", "uniform") }

// of returns π for a sample, or nil if it is uniform.
func (b Base) of(s Sample) []float64 {
	if b == Uniform || len(s.Labels) == 0 {
		return nil
	}
	shares := slices.Repeat([]float64{priorLabels}, s.Classes)
	for _, class := range s.Labels {
		shares[class]++
	}
	for k := range shares {
		shares[k] /= float64(len(s.Labels) + priorLabels*s.Classes)
	}
	return shares
}
