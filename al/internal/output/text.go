package output

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// signedNumber matches -1.5e-3, -1.234,5, -$12 and -7%, none of which can call a function.
var signedNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[+-]\p{Sc}?[.,]?\d[\d.,\p{Zs}]*([eE][+-]?\d+)?[%\p{Sc}]?\s*$`)
})

// Text returns the cell with an apostrophe in front if a spreadsheet would run
// it as a formula. Signed numbers stay as they are. A formula after apostrophes
// gets one more, so that no two cells are written alike.
func Text(cell string) string {
	if isFormula(strings.TrimLeft(cell, "'")) {
		return "'" + cell
	}
	return cell
}

// Untext is the inverse of [Text], for cells that come back.
func Untext(cell string) string {
	if strings.HasPrefix(cell, "'") && isFormula(strings.TrimLeft(cell, "'")) {
		return cell[1:]
	}
	return cell
}

func isFormula(cell string) bool {
	rest := strings.TrimLeft(cell, " \t\r\n")
	if rest == "" || rest[0] != '+' && rest[0] != '-' {
		return rest != "" && (rest[0] == '=' || rest[0] == '@')
	}
	// The first test spares most numbers the pattern.
	digits := len(rest) > 1 && !strings.ContainsFunc(rest[1:], func(r rune) bool { return r != '.' && (r < '0' || r > '9') })
	return !digits && !signedNumber().MatchString(rest)
}

// Number returns v to six digits, or nothing for NaN.
func Number(v float64) string { return string(appendNumber(nil, v)) }

func appendNumber(dst []byte, v float64) []byte {
	if math.IsNaN(v) {
		return dst
	}
	if 1e-4 <= v && v < 1 { // as most probabilities are, for which this is four times as quick
		zeros, scale := 0, 1e6
		for ; v*scale < 1e5; zeros++ {
			scale *= 10
		}
		// The product's error cannot change its rounding unless that is nearly a tie.
		if rounded := math.RoundToEven(v * scale); rounded < 1e6 && math.Abs(v*scale-rounded) < 0.499 {
			dst = strconv.AppendUint(append(dst, "0.0000"[:2+zeros]...), uint64(rounded), 10)
			return bytes.TrimRight(dst, "0")
		}
	}
	return strconv.AppendFloat(dst, v, 'g', 6, 64)
}
