package output

import (
	"encoding/binary"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/querist-al/querist/al/internal/vec"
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
	if 1e-4 <= v && v < 1 { // as most probabilities are, for which this is many times as quick
		zeros := vec.OneIf(v < 0.1) + vec.OneIf(v < 0.01) + vec.OneIf(v < 0.001)
		// With ten more bits, the product's error cannot change its rounding unless that is nearly a tie.
		fine := uint64(int64(v*[...]float64{1e6 * 1024, 1e7 * 1024, 1e8 * 1024, 1e9 * 1024}[zeros])) + 512
		if rounded := fine / 1024; rounded < 1e6 && (fine+1)%1024 > 1 {
			digits := sixDigits(rounded)
			dst = append(dst, "0.000000"...)
			dst = binary.LittleEndian.AppendUint64(dst[:len(dst)-6+zeros], digits|0x3030_3030_3030)
			return dst[:len(dst)-bits.LeadingZeros64(digits)/8]
		}
	}
	return strconv.AppendFloat(dst, v, 'g', 6, 64)
}

// sixDigits returns the digits of n in a byte each, with the first in the lowest.
func sixDigits(n uint64) uint64 {
	pairs := n/10_000 | n/100%100<<16 | n%100<<32
	tens := pairs * 103 >> 10 & 0xf_000f_000f // x·103/1024 is x/10 below 100
	return tens | (pairs-10*tens)<<8
}
