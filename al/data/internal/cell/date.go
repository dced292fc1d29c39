package cell

import (
	"bytes"
	"strings"
	"time"
)

// Order is what a date reveals about the order of day and month in its column.
type Order int

// The orders, each with an example.
const (
	NoOrder     Order = iota // 2024-03-01
	DayFirst                 // 13/01/2024
	MonthFirst               // 01/13/2024
	EitherOrder              // 01/02/2024, stored as if the month came first
)

// A date's payload is its Order above the milliseconds since the year 1.
const (
	orderShift = 49
	yearOne    = -62135596800_000 // in milliseconds since 1970
)

// OfMicros returns the cell of an ISO date in the years 1 to 9999, which is given in
// microseconds since 1970 began, and the microseconds that the cell lacks.
func OfMicros(micros int64) (c Cell, rest int32) {
	since := Cell(micros - 1000*yearOne)
	return dateTag | since/1000, int32(since % 1000)
}

// Micros is the inverse of [OfMicros].
func (c Cell) Micros() int64 { return 1000 * (c.millis(false) + yearOne) }

// Order returns how the date c was written.
func (c Cell) Order() Order { return Order(c >> orderShift & 3) }

// Days returns the date c in days since 1970 began, in UTC.
func (c Cell) Days(dayFirst bool) float64 { return float64(c.millis(dayFirst)+yearOne) / 86400e3 }

func (c Cell) millis(dayFirst bool) int64 {
	ms := int64(c & (1<<orderShift - 1))
	if dayFirst && c.Order() == EitherOrder {
		t := time.UnixMilli(ms + yearOne).UTC()
		swap := t.Day() - int(t.Month())
		return t.AddDate(0, swap, -swap).UnixMilli() - yearOne
	}
	return ms
}

const months = "jan feb mar apr may jun jul aug sep oct nov dec"

var (
	clocks      = []string{"15:04:05", "15:04:05Z07:00", "15:04", "15:04Z07:00", "3:04:05 PM", "3:04 PM", "15:04:05Z0700", "15:04:05Z07", "15:04:05 Z0700", "15:04:05 UTC"}
	namedMonths = []string{"2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "2-Jan-2006", "2-Jan-06"}
)

func parseDate(text []byte) (Cell, bool) {
	const shortest, longest = len("1/2/24"), 40
	if len(text) < shortest || len(text) > longest {
		return 0, false
	}
	day, order, rest, ok := numericDate(text)
	if !ok {
		order = NoOrder
		day, rest, ok = namedDate(text)
	}
	if ok && len(rest) > 0 {
		var clock time.Time
		clock, ok = parseAny(clocks, string(rest[1:]))
		ok = ok && (rest[0] == ' ' || rest[0] == 'T')
		day = day.Add(clock.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)))
		if _, offset := clock.Zone(); order == EitherOrder && offset != 0 {
			return 0, false // the shift to UTC could change the day before the order is known
		}
	}
	ms := day.UnixMilli() - yearOne
	return dateTag | Cell(order)<<orderShift | Cell(ms), ok && ms >= 0
}

// startsLikeISODate reports whether text has the two dashes of 2024-03-01, which no number has.
func startsLikeISODate(text []byte) bool {
	return len(text) >= len(time.DateOnly) && text[4] == '-' && text[7] == '-'
}

func parseAny(layouts []string, text string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// namedDate reads a date that names its month in English.
func namedDate(text []byte) (t time.Time, rest []byte, ok bool) {
	name := text[:min(len(text), 6)]
	for len(name) > 3 && name[0] <= '9' {
		name = name[1:]
	}
	// The test spares most words the cost of trying each layout.
	if !isLetter(name[2]) || !strings.Contains(months, string([]byte{name[0] | 0x20, name[1] | 0x20, name[2] | 0x20})) {
		return t, nil, false
	}
	if colon := bytes.IndexByte(text, ':'); colon >= 0 {
		clock := max(0, bytes.LastIndexByte(text[:colon], ' '))
		text, rest = text[:clock], text[clock:]
	}
	t, ok = parseAny(namedMonths, string(text))
	return t, rest, ok
}

// numericDate reads three numbers joined by '-', '/' or '.', with the year first or last.
func numericDate(text []byte) (t time.Time, order Order, rest []byte, ok bool) {
	var part, width [3]int
	var joint byte
	for k := range part {
		for ; len(text) > 0 && isDigit(text[0]) && width[k] < 4; text = text[1:] {
			part[k], width[k] = 10*part[k]+int(text[0]-'0'), width[k]+1
		}
		if k < 2 {
			if len(text) == 0 || text[0]-'-' > '/'-'-' || k == 1 && text[0] != joint {
				return t, order, nil, false
			}
			joint, text = text[0], text[1:]
		}
	}
	year, month, day := part[0], part[1], part[2]
	if width[0] != 4 {
		month, day, year = part[0], part[1], part[2]
		if width[2] == 2 && (joint == '/' || width[0]+width[1] == 4) {
			year += 2000 - year/69*100 // as package time does: 69 is 1969
		} else if width[2] != 4 {
			return t, order, nil, false
		}
		switch {
		case month > 12 || joint == '.':
			month, day, order = day, month, DayFirst
		case day > 12:
			order = MonthFirst
		case day != month:
			order = EitherOrder
		}
	}
	t = time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return t, order, text, month >= 1 && month <= 12 && t.Day() == day
}
