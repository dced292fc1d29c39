package al_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
)

// ledger is a table that knows which record each of its rows is.
type ledger struct {
	header  []string
	draw    []func(rng *rand.Rand, record int) string
	rows    [][]string
	records []int
	next    int
}

func measurement(rng *rand.Rand, _ int) string { return fmt.Sprint(10 * rng.NormFloat64()) }
func length(rng *rand.Rand, _ int) string      { return fmt.Sprint(math.Round(50+5*rng.NormFloat64()) / 10) }
func serial(_ *rand.Rand, record int) string   { return strconv.Itoa(1000 + record) }

func oneOf(values ...string) func(*rand.Rand, int) string {
	return func(rng *rand.Rand, _ int) string { return values[rng.IntN(len(values))] }
}

var (
	colour = oneOf("red", "blue", "None", "")
	grade  = oneOf("1", "2", "3")
	shapes = map[string]ledger{
		"measurements": {header: []string{"a", "b", "c", "d", "e", "colour"}, draw: []func(*rand.Rand, int) string{measurement, measurement, measurement, measurement, measurement, colour}},
		"an ID":        {header: []string{"customer_id", "colour", "grade"}, draw: []func(*rand.Rand, int) string{serial, colour, grade}},
		"an index":     {header: []string{"index", "colour", "grade"}, draw: []func(*rand.Rand, int) string{serial, colour, grade}},
		"a survey":     {header: strings.Fields("p q r s t u v w"), draw: slices.Repeat([]func(*rand.Rand, int) string{grade}, 8)},
		"few answers":  {header: strings.Fields("p q r s"), draw: []func(*rand.Rand, int) string{grade, colour, grade, length}},
		"lengths":      {header: strings.Fields("a b c d"), draw: slices.Repeat([]func(*rand.Rand, int) string{length}, 4)},
		"one number":   {header: []string{"x", "grade"}, draw: []func(*rand.Rand, int) string{measurement, grade}},
	}
)

func (l *ledger) add(rng *rand.Rand) {
	var row []string
	for _, draw := range l.draw {
		row = append(row, draw(rng, l.next))
	}
	l.rows, l.records, l.next = append(l.rows, row), append(l.records, l.next), l.next+1
}

func (l *ledger) shuffle(rng *rand.Rand) {
	rng.Shuffle(len(l.rows), func(i, j int) {
		l.rows[i], l.rows[j], l.records[i], l.records[j] = l.rows[j], l.rows[i], l.records[j], l.records[i]
	})
}

func (l *ledger) remove(row int) {
	l.rows, l.records = slices.Delete(l.rows, row, row+1), slices.Delete(l.records, row, row+1)
}

// correct changes one cell, but never the first, which may name the record.
func (l *ledger) correct(rng *rand.Rand, row int) {
	j := 1 + rng.IntN(len(l.header)-1)
	l.rows[row][j] = l.draw[j](rng, 0)
}

func (l *ledger) round(format string) {
	for _, row := range l.rows {
		for j, text := range row {
			if v, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") {
				row[j] = fmt.Sprint(must(strconv.ParseFloat(fmt.Sprintf(format, v), 64)))
			}
		}
	}
}

func (l *ledger) open(journal string, opts ...data.Option) *al.Campaign {
	return al.NewCampaign(journal, data.With(data.Records(l.header, l.rows), opts...), al.Using(logistic))
}

// labelledLedger returns 200 records, of which the first 30 are labelled with their own number.
func labelledLedger(t *testing.T, rng *rand.Rand, shape string) (l *ledger, journal string) {
	l, journal = new(shapes[shape]), filepath.Join(t.TempDir(), "job.labels")
	for range 200 {
		l.add(rng)
	}
	l.shuffle(rng)
	job := l.open(journal)
	for record := range 30 {
		check(t, job.Label(slices.Index(l.records, record), fmt.Sprint("record ", record)))
	}
	return l, journal
}

// cells returns what tells a row from others, which None and a blank do not.
func (l *ledger) cells(row int) string {
	return strings.ReplaceAll(strings.Join(l.rows[row], ","), "None", "")
}

// wrong returns the labels that are on another record, unless its cells are just those that theirs has or had.
func (l *ledger) wrong(labels map[int]string, had map[int][]string) (wrong []string) {
	for row, class := range labels {
		record := must(strconv.Atoi(strings.TrimPrefix(class, "record ")))
		own := slices.Index(l.records, record)
		if own != row && !slices.Contains(had[record], l.cells(row)) && (own < 0 || l.cells(row) != l.cells(own)) {
			wrong = append(wrong, fmt.Sprintf("%s (%q) is on record %d (%q)", class, had[record], l.records[row], l.rows[row]))
		}
	}
	return wrong
}
