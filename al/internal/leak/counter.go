package leak

import (
	"math"
	"slices"
)

// Counts reports whether a column's numbers were handed out in turn, and not
// measured. Either they follow the order of the file, or they never repeat
// although they lie so close that measurements would. It overwrites the values.
func Counts(values []float64) bool {
	const fewestSteps, fewestRepeats = 20, 5
	values = slices.DeleteFunc(values, math.IsNaN)
	var up, down int
	for i, v := range values {
		if values[i] = math.Floor(v); i > 0 && values[i] > values[i-1] {
			up++
		} else if i > 0 && values[i] < values[i-1] {
			down++
		}
	}
	if max(up, down) >= fewestSteps*max(1, min(up, down)) {
		return true
	}
	slices.Sort(values)
	var steps []float64
	unit := 0.0 // the steps' greatest common divisor
	for i := 1; i < len(values); i++ {
		step := values[i] - values[i-1]
		for steps = append(steps, step); step > 0; {
			unit, step = step, math.Mod(unit, step)
		}
	}
	slices.Sort(steps)
	// Among random whole numbers a median of s apart, about one in 3s repeats.
	return len(steps) > 0 && steps[0] > 0 && float64(len(steps))*unit >= 3*fewestRepeats*steps[len(steps)/2]
}
