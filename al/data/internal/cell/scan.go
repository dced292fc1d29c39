package cell

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// lookahead is the most bytes that Scan examines.
const lookahead = 64

var (
	tens      [9]uint64
	fives     [28]uint64  // as far as fits 64 bits
	floatTens [23]float64 // as far as is exact
)

func init() {
	fives[0] = 1
	for i := 1; i < len(fives); i++ {
		fives[i] = 5 * fives[i-1]
	}
	for i := range tens {
		tens[i] = fives[i] << i
	}
	for i := range floatTens {
		floatTens[i] = math.Pow10(i)
	}
}

// Scan reads the plain number that text starts with, and returns its length,
// which leaves at least two bytes of text. It is the quick path of [Read] and gives the same
// correctly rounded value. A length of 0 leaves the decision to Read.
func Scan(text []byte, mark byte) (v float64, length int) {
	if len(text) < lookahead {
		return 0, 0
	}
	b := (*[lookahead]byte)(text)
	var negative uint
	if b[0] == '-' {
		negative = 1
	}
	p, exponent := negative, 0
	var mantissa uint64
	var n uint // of the digits that were read last; after a mark, 8 says that more may follow
	head := binary.LittleEndian.Uint64(b[p:])
	switch whole := countDigits(head); {
	case whole == 0:
		return 0, 0
	case whole < 8 && b[p+whole] == mark: // the digits on both sides of the mark are read as one
		before := uint64(1)<<(8*whole&63) - 1
		mantissa, n = digits(head&before | binary.LittleEndian.Uint64(b[p+1:])&^before)
		if p, exponent = p+n+1, int(whole-n); n < 8 && b[p&31]|0x20 != 'e' {
			v = float64(int64(mantissa)) / floatTens[(n-whole)&7]
			return math.Float64frombits(math.Float64bits(v) | uint64(negative)<<63), int(p)
		}
	default:
		mantissa, n = digits(head)
		if p += n; n == 8 {
			var more uint64
			if more, n = digits(binary.LittleEndian.Uint64(b[p&31:])); n == 8 {
				return 0, 0
			}
			mantissa, p = mantissa*tens[n]+more, p+n
		}
		if b[p&31] == mark {
			p, n = p+1, 8
		}
	}
	for ; n == 8; p += n {
		var more uint64
		more, n = digits(binary.LittleEndian.Uint64(b[p&31:]))
		high, low := bits.Mul64(mantissa, tens[n])
		if high != 0 || low > math.MaxUint64-1e8 || p > 31 {
			return 0, 0
		}
		mantissa, exponent = low+more, exponent-int(n)
	}
	if b[p]|0x20 == 'e' {
		direction := 1
		if p++; b[p] == '-' || b[p] == '+' {
			direction, p = int(',')-int(b[p]), p+1 // ',' lies between the two signs
		}
		power, n := digits(binary.LittleEndian.Uint64(b[p:]))
		if n == 0 || n > 3 {
			return 0, 0
		}
		exponent, p = exponent+direction*int(power), p+n
	}
	switch exact := mantissa < 1<<53; {
	case exact && uint(-exponent) < uint(len(floatTens)):
		v = float64(int64(mantissa)) / floatTens[-exponent]
	case exact && uint(exponent) < uint(len(floatTens)):
		v = float64(int64(mantissa)) * floatTens[exponent]
	case !exact && uint(-exponent) < uint(len(fives)):
		v = divide(mantissa, -exponent)
	default:
		return 0, 0
	}
	return math.Float64frombits(math.Float64bits(v) | uint64(negative)<<63), int(p)
}

const zeros = 0x3030303030303030

// countDigits returns the number of digits that lead eight bytes.
func countDigits(w uint64) uint {
	w ^= zeros
	return uint(bits.TrailingZeros64((w+0x7676767676767676|w)&0x8080808080808080)) / 8
}

// digits returns the value and the number of the digits that lead eight bytes.
func digits(w uint64) (value uint64, n uint) {
	n = countDigits(w)
	w = ((w ^ zeros) << (64 - 8*n)) * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
	w = w * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
	return w * (10000<<32 + 1) >> 32, n
}

// divide returns m/10ᵏ, correctly rounded: the quotient by 5ᵏ keeps at least 62
// bits, and its last bit records whether anything remained.
func divide(m uint64, k int) float64 {
	up, down := bits.LeadingZeros64(m), bits.LeadingZeros64(fives[k])
	m <<= up
	quotient, remainder := bits.Div64(m>>2, m<<62, fives[k]<<down)
	quotient |= min(remainder, 1)
	return float64(int64(quotient)) * math.Float64frombits(uint64(1023-62+down-up-k)<<52)
}
