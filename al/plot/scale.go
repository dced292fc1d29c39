package plot

import (
	"math"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al/report"
)

// extent is the span of the values seen so far.
type extent struct {
	min, max  float64
	seen      bool
	fractions bool // some value is not a whole number
}

func (e *extent) add(v float64) {
	if !e.seen {
		*e = extent{min: v, max: v, seen: true}
	}
	e.min, e.max = min(e.min, v), max(e.max, v)
	e.fractions = e.fractions || v != math.Trunc(v)
}

func (e *extent) join(other extent) {
	if other.seen {
		e.add(other.min)
		e.add(other.max)
		e.fractions = e.fractions || other.fractions
	}
}

// scale is one axis: it gathers the values on it, then chooses ends and ticks.
type scale struct {
	report.Axis
	data  extent
	fixed Range

	Range
	step  float64 // between ticks on a linear axis
	ticks []float64
}

// drawable reports whether v has a place on a linear or log axis. The bound
// keeps differences finite.
func drawable(v float64, log bool) bool {
	return math.Abs(v) < 1e300 && (!log || v > 1e-300)
}

func (s *scale) holds(v float64) bool { return drawable(v, s.Log) }

func (s *scale) add(values ...float64) {
	for _, v := range values {
		if s.holds(v) {
			s.data.add(v)
		}
	}
}

// fit chooses the ends and about n ticks. The ends lie a share pad of the span
// beyond the data, and on a linear axis they go out to a near tick if round is set.
func (s *scale) fit(n, pad float64, round bool) {
	if s.ticks != nil {
		return // it is shared with an earlier frame
	}
	if s.Share {
		s.add(0, 1)
	}
	s.Range = Range{s.data.min, s.data.max}
	free := !(s.fixed.Min < s.fixed.Max && s.holds(s.fixed.Min) && s.holds(s.fixed.Max))
	switch {
	case !free:
		s.Range = s.fixed
	case !s.data.seen && s.Log:
		s.Range = Range{1, 10}
	case !s.data.seen || !s.Log && max(-s.Min, s.Max) < 1e-290:
		s.Range = Range{0, 1}
	case s.Max-s.Min <= 1e-9*math.Abs(s.Max):
		s.Range = Range{s.Min - math.Abs(s.Min)/2, s.Max + math.Abs(s.Max)/2}
	}
	if free {
		s.widen(n, pad, round)
	}
	if decades := math.Log10(s.Max) - math.Log10(s.Min); s.Log && decades > 0.8 {
		s.ticks = logTicks(s.Range, decades/n)
		return
	}
	if s.step == 0 {
		s.step = s.stride(n)
	}
	first := math.Ceil(s.Min/s.step - 1e-9)
	for i := 0.0; i <= n+2 && first+i <= s.Max/s.step+1e-9; i++ {
		s.ticks = append(s.ticks, tidy((first+i)*s.step))
	}
}

// stride returns the round step that cuts the axis into at most n parts.
func (s *scale) stride(n float64) float64 {
	step := roundUp((s.Max - s.Min) / n)
	if s.data.seen && !s.data.fractions && s.Max-s.Min >= 2 {
		return max(step, 1) // the values are counts
	}
	return step
}

func (s *scale) widen(n, pad float64, round bool) {
	if s.Log {
		if round {
			pad = 0.03
		}
		factor := math.Exp(pad * (math.Log(s.Max) - math.Log(s.Min)))
		s.Range = Range{tidy(max(s.Min/factor, 1e-305)), tidy(min(s.Max*factor, 1e305))}
		return
	}
	margin := pad * (s.Max - s.Min)
	s.Range = Range{tidy(s.Min - margin), tidy(s.Max + margin)}
	if !round {
		return
	}
	if 0 < s.Min && s.Min < s.Max/4 {
		s.Min = 0
	}
	s.step = s.stride(n)
	// An end that is only just past a tick stays there, or most of a step would be empty.
	outward := func(end float64) float64 {
		if tick := math.Ceil(end/s.step-1e-9) * s.step; tick == 0 || tick-end < 0.7*s.step {
			return tidy(tick)
		}
		return tidy(end + 0.05*s.step)
	}
	s.Range = Range{0 - outward(-s.Min), outward(s.Max)}
}

// logTicks returns round values in r that are about so many decades apart.
func logTicks(r Range, decades float64) (ticks []float64) {
	multiples, stride := []float64{1}, max(1, roundUp(0.8*decades))
	if decades < 0.4 {
		multiples = []float64{1, 2, 5}
	} else if decades < 0.6 {
		multiples = []float64{1, 3}
	}
	for e := math.Floor(math.Log10(r.Min)/stride) * stride; e <= math.Log10(r.Max)+1e-9; e += stride {
		for _, m := range multiples {
			if t := tidy(m * math.Pow10(int(e))); r.Min <= t && t <= r.Max {
				ticks = append(ticks, t)
			}
		}
	}
	return ticks
}

// at returns where v lies on the axis, from 0 to 1 between its ends.
func (s *scale) at(v float64) float64 {
	if s.Log {
		return (math.Log(v) - math.Log(s.Min)) / (math.Log(s.Max) - math.Log(s.Min))
	}
	return (v - s.Min) / (s.Max - s.Min)
}

// round drops the digits of v that neither the chart nor a tooltip can show.
func (s *scale) round(v float64) float64 {
	size := s.Max - s.Min
	if s.Log {
		size = v
	}
	decimals := max(0, 3-int(math.Floor(math.Log10(size))))
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'f', decimals, 64), 64) // a formatted float parses
	return v
}

// roundUp returns the least of 1, 2 and 5 times a power of ten that is at least v.
func roundUp(v float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(v))))
	for _, m := range []float64{1, 2, 5} {
		if v <= m*unit*(1+1e-9) {
			return tidy(m * unit)
		}
	}
	return tidy(10 * unit)
}

// tidy removes rounding noise, so that 3 × 0.1 is 0.3 and −0 is 0.
func tidy(v float64) float64 { return significant(v, 12) + 0 }

func significant(v float64, digits int) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64) // a formatted float parses
	return v
}

// tickLabel writes v briefly: 0.25, 5000, 20k, 1.5M, 1e-6.
func tickLabel(v float64) string {
	plain := func(v float64) string { return strconv.FormatFloat(tidy(v), 'f', -1, 64) }
	switch size := math.Abs(v); {
	case size >= 1e9 || size > 0 && size < 1e-4:
		return strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(v, 'e', -1, 64))
	case size >= 1e6:
		return plain(v/1e6) + "M"
	case size >= 1e4:
		return plain(v/1e3) + "k"
	}
	return plain(v)
}
