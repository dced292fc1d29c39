package cell

import (
	"bytes"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func randomField(rng *rand.Rand) string {
	digits := func(most int) string {
		text := make([]byte, rng.IntN(most+1))
		for i := range text {
			text[i] = "00001234567899"[rng.IntN(14)]
		}
		return string(text)
	}
	sign := []string{"", "-"}[rng.IntN(2)]
	switch rng.IntN(12) {
	case 0:
		return sign + digits(18)
	case 1:
		return sign + digits(17) + "." + digits(24)
	case 2:
		return digits(3) + string(rune(rng.IntN(200)+14)) + digits(2) + "." + digits(2)
	case 3: // halfway between two float64s, or next to it
		return strconv.Itoa(1<<49+rng.IntN(1<<40)) + []string{".0625", ".1875", ".0624", ".0626"}[rng.IntN(4)]
	case 4:
		return sign + "0." + strings.Repeat("0", rng.IntN(22)) + digits(6)
	}
	return strconv.FormatFloat(rng.NormFloat64()*math.Pow10(rng.IntN(9)-3), 'f', rng.IntN(12)-3, 64)
}

func TestARunHasTheValuesOfScanAndOfStrconv(t *testing.T) {
	if !hasVectors {
		t.Skip("this processor has no vector code")
	}
	rng, plain := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`^-?\d{1,9}(\.\d{1,10})?$`)
	for range 40_000 {
		var line string
		for range 1 + rng.IntN(20) {
			line += randomField(rng) + ";"
		}
		line, mark := line[:len(line)-1], ".,"[rng.IntN(2)]
		fields, p := strings.Split(line, ";"), 32+rng.IntN(9)
		text := []byte(strings.Repeat("7", p) + strings.ReplaceAll(line, ".", string(mark)) + []string{"\n", "\r\n"}[rng.IntN(2)] + strings.Repeat("1;", 40))
		dst := make([]float64, 1+rng.IntN(24))
		count, end := ScanRun(dst, text, p, ';', mark)
		if count > len(fields) || count < min(len(dst), len(fields)) && plain.MatchString(fields[count]) {
			t.Fatalf("read %d fields of %q", count, line)
		}
		for k, got := range dst[:count] {
			want, n := Scan(text[p:], mark)
			exact, _ := strconv.ParseFloat(strings.ReplaceAll(fields[k], ",", "."), 64)
			if n != len(fields[k]) || Of(got) != Of(want) || Of(got) != Of(exact) {
				t.Fatalf("%q is %v, and to Scan %v of length %d", fields[k], got, want, n)
			}
			p += n + 1
		}
		if count > 0 && end != p-1 {
			t.Fatalf("%d fields of %q end at %d, want %d", count, line, end, p-1)
		}
	}
}

func TestARunStaysInsideItsText(t *testing.T) {
	text := bytes.Repeat([]byte("12,"), 100)
	for size := range text {
		for p := 0; p < size; p += 3 {
			if count, end := ScanRun(make([]float64, 100), text[:size], p, ',', '.'); count > 0 && end >= size {
				t.Fatalf("a run ends at %d of %d bytes", end, size)
			}
		}
	}
}
