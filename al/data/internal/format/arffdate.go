package format

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

// dateColumn reads dates by a pattern of Java's SimpleDateFormat, as Weka does.
// Without a zone they are in UTC, and names are English.
type dateColumn struct {
	pattern string
	shape   *regexp.Regexp // has a group for each field
	fields  []string       // their layouts for package time
	output  string         // a layout
	written []cell.Cell    // each row's text, read without the pattern
}

// dateFields gives the layout and the shape of each run of letters. A run that
// is not listed is read as its first letter is.
var dateFields = map[string][2]string{
	"y": {"2006", `\d{4}`}, "yy": {"06", `\d\d`},
	"M": {"1", ""}, "MMM": {"Jan", `[A-Za-z]{3,9}`}, "MMMM": {"Jan", `[A-Za-z]{3,9}`},
	"d": {"2", ""}, "D": {"__2", `\d{1,3}`}, "E": {"Mon", `[A-Za-z]{3,9}`},
	"H": {"15", ""}, "h": {"3", ""}, "m": {"4", ""}, "s": {"5", ""}, "S": {milliseconds, `\d{1,3}`}, "a": {"PM", `[AaPp][Mm]`},
	"z": {zone, zoneShape}, "Z": {zone, zoneShape}, "X": {zone, zoneShape},
}

const (
	milliseconds = "ms"
	zone         = "Z0700"
	zoneShape    = `(?:UTC|GMT)?[-+]\d\d(?::?\d\d)?|Z|UTC|GMT`
)

func newDateColumn(pattern string) (*dateColumn, error) {
	d := &dateColumn{pattern: pattern, output: "15:04:05.999"}
	shape, quoted := "", false
	for rest := pattern; rest != ""; {
		_, size := utf8.DecodeRuneInString(rest)
		letter := rest[:size]
		run := rest[:len(rest)-len(strings.TrimLeft(rest, letter))]
		field, known := dateFields[run]
		if !known {
			field, known = dateFields[letter]
		}
		switch {
		case letter == "'":
			shape, quoted = shape+strings.Repeat("'", len(run)/2), quoted != (len(run)%2 == 1)
		case quoted || letter[0]|0x20 < 'a' || letter[0]|0x20 > 'z':
			shape += regexp.QuoteMeta(strings.ToValidUTF8(run, "?"))
		case !known:
			return nil, fmt.Errorf("the date pattern %q has the letter %s, which Querist does not read; write the dates as yyyy-MM-dd HH:mm:ss", pattern, letter)
		default:
			if field[1] == "" {
				field[1] = `\d\d?`
			}
			if shape, d.fields = shape+"("+field[1]+")", append(d.fields, field[0]); strings.ContainsAny(letter, "yMdD") {
				d.output = "2006-01-02 15:04:05.999"
			}
		}
		rest = rest[len(run):]
	}
	var err error
	d.shape, err = regexp.Compile("^" + shape + "$")
	return d, err
}

// read returns a date in ISO form, or a time of day if the pattern has no date.
func (d *dateColumn) read(text string) (string, error) {
	d.written = append(d.written, cell.Read([]byte(text), '.'))
	t, fits := d.parse(strings.TrimSpace(text))
	if !fits {
		return "", fmt.Errorf("%.40q is not a date of the declared pattern %q; correct one of them, or write ? for a missing value", text, d.pattern)
	}
	return strings.TrimSuffix(t.UTC().Format(d.output), " 00:00:00"), nil
}

// parse hands the fields to package time one by one, so that nothing between them can pass for a layout.
func (d *dateColumn) parse(text string) (t time.Time, fits bool) {
	parts := d.shape.FindStringSubmatch(text)
	if parts == nil {
		return t, false
	}
	layout, value := "2006", "1970"
	var fraction time.Duration
	for k, field := range d.fields {
		part := parts[k+1]
		switch field {
		case milliseconds:
			fraction, _ = time.ParseDuration(part + milliseconds) // the shape allows only digits
			continue
		case "Jan", "Mon":
			part = part[:3]
		case "PM":
			part = strings.ToUpper(part)
		case zone:
			if part = strings.ReplaceAll(strings.TrimLeft(part, "ZUTCGM"), ":", ""); part == "" {
				continue
			}
			part = (part + "00")[:len("+0100")]
		}
		layout, value = layout+"|"+field, value+"|"+part
	}
	t, err := time.Parse(layout, value)
	return t.Add(fraction), err == nil
}

// keepKeys lets the keys of column j rest on the dates as they were written, if
// that is not how the pattern reads them.
func (d *dateColumn) keepKeys(s *sheet.Sheet, j int) {
	shows := func(order cell.Order) bool {
		return slices.ContainsFunc(d.written, func(c cell.Cell) bool { return c.Kind() == cell.Date && c.Order() == order })
	}
	dayFirst := shows(cell.DayFirst) || !shows(cell.MonthFirst) && strings.Index(d.pattern, "d") < strings.Index(d.pattern, "M")
	stored, differs := make([]float64, s.Rows), false
	for i := range stored {
		c := d.written[i].Canonical(dayFirst)
		stored[i], differs = c.Float(), differs || c != s.Cells(j).At(i).Canonical(false)
	}
	if differs {
		s.SetStored(j, stored)
	}
}
