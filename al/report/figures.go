package report

import (
	"math"
	"strconv"
)

// Figure writes a value of any size, with the decimals that give three digits to one
// of the size of scale. Only a very large or a very small one gets an exponent.
func Figure(v, scale float64) string {
	size := math.Abs(scale)
	if !(size > 0) {
		size = math.Abs(v)
	}
	size = max(size, 1e-9*math.Abs(v)) // more digits are rounding error
	if size == 0 || math.IsNaN(size) || math.IsInf(size, 0) {
		return strconv.FormatFloat(v, 'g', 3, 64)
	}
	last := int(math.Floor(math.Log10(size))) - 2 // the power of ten of the last digit
	if last < -9 || last > 9 {
		return strconv.FormatFloat(v, 'e', max(2, int(math.Floor(math.Log10(math.Abs(v)+size)))-last), 64)
	}
	if math.Abs(v) < math.Pow10(min(0, last))/2 {
		v = 0 // which has no sign
	}
	return strconv.FormatFloat(v, 'f', max(0, -last), 64)
}

// Figures is like [Interval.String] for a value in any unit. It gives three digits,
// or as many more as show two of the interval's width.
func (i Interval) Figures() string {
	if !(i.Low < i.High) {
		return Figure(i.Mean, i.Mean)
	}
	scale := min(max(math.Abs(i.Low), math.Abs(i.High)), 10*(i.High-i.Low))
	return Figure(i.Mean, scale) + " (" + Figure(i.Low, scale) + " to " + Figure(i.High, scale) + ")"
}
