package cell

import (
	"bytes"
	"strconv"
)

// Clock is a time of day or a duration. As a [Cell] it is a word, since row keys rest on that.
type Clock struct {
	Value float64 // in the unit of its first part
	Short bool    // it has two parts, and so may be hours and minutes or minutes and seconds
}

// ParseClock reads 6:15, 19:30:05.25, -1:02:03, 102:30, 7:40 pm, 08:00:00Z, and
// 2 days 01:30:00 as pandas writes a duration.
func ParseClock(text []byte) (c Clock, ok bool) {
	if count, rest, found := bytes.Cut(text, []byte(" days ")); found {
		days, err := strconv.Atoi(string(count))
		c, ok = parseTime(bytes.TrimPrefix(rest, []byte("+")))
		return Clock{Value: 24*float64(days) + c.Value}, ok && err == nil
	}
	return parseTime(text)
}

func parseTime(text []byte) (c Clock, ok bool) {
	text, negative := bytes.CutPrefix(bytes.TrimSuffix(text, []byte("Z")), []byte("-"))
	end := bytes.LastIndexFunc(text, func(r rune) bool { return '0' <= r && r <= '9' }) + 1
	first, rest, found := bytes.Cut(text[:end], []byte(":"))
	lead, err := strconv.ParseUint(string(first), 10, 16)
	if !found || err != nil {
		return c, false
	}
	second, third, long := bytes.Cut(rest, []byte(":"))
	c = Clock{float64(lead) + sixtieths(second), !long}
	if long {
		c.Value += sixtieths(third) / 60
	}
	if half := string(bytes.ToLower(bytes.ReplaceAll(Trim(text[end:]), []byte("."), nil))); end < len(text) {
		if half != "am" && half != "pm" || lead > 12 {
			return c, false
		}
		if c.Short = false; lead == 12 {
			c.Value -= 12
		}
		if half == "pm" {
			c.Value += 12
		}
	}
	if negative {
		c.Value = -c.Value
	}
	return c, Of(c.Value).Kind() == Number
}

// sixtieths returns two digits below 60, with any fraction, over 60; or else NaN.
func sixtieths(part []byte) float64 {
	v, err := strconv.ParseFloat(string(bytes.Replace(part, []byte(","), []byte("."), 1)), 64)
	if err != nil || v >= 60 || len(part) < 2 || !isDigit(part[0]) || !isDigit(part[1]) || len(part) > 2 && part[2] != '.' && part[2] != ',' {
		return Blank.Float()
	}
	return v / 60
}
