package response

import (
	"math"
	"slices"
)

// Warp takes a skewed target to a standardised scale. With u = (y − Origin)/Unit, which
// runs from 0 at the short end of the labels, it is
//
//	z = (ln(1 + Bend·u)/Bend − Mean)/SD,
//
// or linear where Bend is 0 or u is negative. Its fields are part of the model file's format.
type Warp struct {
	Origin, Unit float64 // the unit is negative if the long tail is the lower one
	Bend         float64
	Mean, SD     float64
	// Top is the largest label before standardising. The inverse goes on in a straight
	// line from there, since an exponential would turn a small error into an absurd number.
	Top float64
}

// NewWarp returns the warp that standardises the values after a bend, which is
// positive for a long upper tail and negative for a long lower one.
func NewWarp(values []float64, bend float64) Warp {
	mean, sd := Moments(values)
	w := Warp{Origin: mean, Unit: sd, SD: 1}
	if bend == 0 || len(values) == 0 || slices.Min(values) == slices.Max(values) {
		return w
	}
	if w.Origin, w.Bend = slices.Min(values), math.Abs(bend); bend < 0 {
		w.Origin, w.Unit = slices.Max(values), -sd
	}
	bent := w.All(values)
	for i := range bent {
		bent[i] *= math.Copysign(1, w.Unit)
	}
	w.Mean, w.SD = Moments(bent)
	w.Top = slices.Max(bent)
	return w
}

// Of returns z, which rises with y.
func (w Warp) Of(y float64) float64 {
	u := (y - w.Origin) / w.Unit
	if w.Bend > 0 && u > 0 {
		u = math.Log1p(w.Bend*u) / w.Bend
	}
	return (u - w.Mean) / math.Copysign(w.SD, w.Unit)
}

// All returns the z of each value.
func (w Warp) All(values []float64) []float64 {
	z := make([]float64, len(values))
	for i, y := range values {
		z[i] = w.Of(y)
	}
	return z
}

// Inverse returns the y for a z, and the slope of y there. Past the short end, y
// levels off as an exponential does.
func (w Warp) Inverse(z float64) (y, slope float64) {
	u, slope := w.Mean+z*math.Copysign(w.SD, w.Unit), 1.0
	if w.Bend > 0 {
		slope = math.Exp(w.Bend * min(u, w.Top))
		u = (slope-1)/w.Bend + slope*max(0, u-w.Top)
	}
	return w.Origin + w.Unit*u, slope * w.SD * math.Abs(w.Unit)
}

// Expected returns the mean of y for a normal z, by three-point Gauss–Hermite quadrature.
func (w Warp) Expected(mean, sd float64) float64 {
	centre, _ := w.Inverse(mean)
	if w.Bend == 0 {
		return centre
	}
	below, _ := w.Inverse(mean - math.Sqrt(3)*sd)
	above, _ := w.Inverse(mean + math.Sqrt(3)*sd)
	return centre + (below-centre+above-centre)/6
}

// Covering returns the warp with its Top raised to the largest of more labels.
func (w Warp) Covering(values []float64) Warp {
	for _, y := range values {
		w.Top = max(w.Top, w.Mean+w.Of(y)*math.Copysign(w.SD, w.Unit))
	}
	return w
}
