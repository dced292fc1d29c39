package cell

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
)

// checkScan holds the quick path and the general one to the standard library's values, bit for bit.
func checkScan(t *testing.T, text string) (length int) {
	v, n := Scan([]byte(text+strings.Repeat("\n", lookahead)), '.')
	if n == 0 {
		return 0
	}
	want, err := strconv.ParseFloat(text[:n], 64)
	if slow := Read([]byte(text[:n]), '.'); err != nil || Of(v) != Of(want) || slow != Of(want) {
		t.Fatalf("%q scans as %g and reads as %g, want %g", text[:n], v, slow.Float(), want)
	}
	return n
}

func TestScanRoundsCorrectly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		v := (1 + random.Float64()) * math.Pow10(random.IntN(10)-5) * float64(1-2*random.IntN(2))
		for _, layout := range []string{"%.6f", "%v", "%.18e", "%.0f"} {
			if text := fmt.Sprintf(layout, v); checkScan(t, text) != len(text) {
				t.Fatalf("%s misses the quick path", text)
			}
		}
		checkScan(t, fmt.Sprintf("%d.%de-%d", random.IntN(1e9), random.Uint64()>>random.IntN(64), random.IntN(25)))
	}
}

func FuzzCell(f *testing.F) {
	for _, text := range []string{"-0", "1.", "1e", "1e+400", "9007199254740993", "900719925474099.3e1", "4503599627370497.5e0", "0.00000000000000000000000000000000000001",
		"18446744073.709551615", "(1,234.50 €)", "1 234,5", "31/12/99 1:02 PM", "0000-01-01", "Jan 2, 2006", "\xff"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkScan(t, text)
		switch c := Read([]byte(text), ','); c.Kind() {
		case Number:
			if v := c.Float(); math.IsInf(v, 0) || Read([]byte(Format(v)), '.').Float() != v {
				t.Errorf("%q reads as %g, which does not read back", text, v)
			}
		case Date:
			if days := c.Days(true); days < -719162 || days > 2932898 {
				t.Errorf("%q is day %g", text, days)
			}
		}
	})
}

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]struct {
		v        float64
		evidence Evidence
	}{
		"12": {12, NoMark}, ".5": {0.5, Point}, "0,125": {0.125, Comma}, "1234,567": {1234.567, Comma}, "1,5E3": {1500, Comma},
		"1,234": {1234, EitherComma}, "1.234": {1.234, EitherPoint}, "1,234,567": {1234567, Point}, "1.234,5": {1234.5, Comma},
		"1'234.5": {1234.5, Point}, "1 234": {1234, NoMark}, "-$5": {-5, NoMark}, "£-5": {-5, NoMark}, "2.50-": {-2.5, Point}, "(7.25)": {-7.25, Point}, "7,1 %": {0.071, Comma},
	} {
		if v, evidence, ok := ParseNumber([]byte(text), '.'); !ok || v != want.v || evidence != want.evidence {
			t.Errorf("%q is %g with evidence %d (%t), want %v", text, v, evidence, ok, want)
		}
	}
	for _, text := range []string{"-", "--1", "1-2", "5+", "1,2,3", "1.2.3", "12 34", "1,234.567.8", "e5", "1e", "0x10", "1_000", "inf", "1e999", "$", "12345678901234567890", "30/02/2024", "Mayday 12"} {
		if c := Read([]byte(text), '.'); c.Kind() != Word {
			t.Errorf("%q is of kind %d, want a word", text, c.Kind())
		}
	}
}

func TestDates(t *testing.T) {
	want := float64(time.Date(2024, 3, 5, 0, 0, 0, 0, time.UTC).Unix()) / 86400
	for text, hours := range map[string]float64{
		"2024-03-05": 0, "2024/3/5": 0, "5.3.2024": 0, "05/03/24": 0, "5 March 2024": 0, "Mar 5, 2024": 0, "05-Mar-24": 0,
		"2024-03-05 06:00": 6, "5 Mar 2024 06:00:00": 6, "2024-03-05T14:00:00.000+02:00": 12, "5/3/2024 6:00:00 PM": 18,
	} {
		if c := Read([]byte(text), '.'); c.Kind() != Date || c.Days(true) != want+hours/24 {
			t.Errorf("%q is day %g, want %g", text, c.Days(true), want+hours/24)
		}
	}
}

func TestATokenIsWhatReadGives(t *testing.T) {
	parts := []string{"2", "02", "2024", "-", "-", "/", ".", "e", "Jan", "January", "T", ":", "10:30", "Z", " ", "$", "%", "x", "é", "e\u0301", "NULL", "False", "'", "\r\n"}
	random, tokens := rand.New(rand.NewPCG(1, 2)), 0
	for range 200_000 {
		text := []byte([]string{"", "", "2024-01-02", "02-Jan-"}[random.IntN(4)])
		for range 1 + random.IntN(4) {
			text = append(text, parts[random.IntN(len(parts))]...)
		}
		if c, ok := ReadToken(text); ok {
			if tokens++; c != Read(text, '.') || c.Kind() != Word {
				t.Fatalf("%q is taken for a token", text)
			}
		}
	}
	if tokens < 10_000 {
		t.Errorf("only %d texts were tokens", tokens)
	}
}
