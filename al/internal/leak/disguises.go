package leak

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/index"
)

// copyNoise is how far a noisy copy may lie from the number of its class.
const copyNoise = 0.25

// noisyCopy reports whether a column clings to consecutive whole numbers, one for each
// class. Tight clusters anywhere else may be honest measurements.
func (l Labels) noisyCopy(values []float64, t crosstab, needed float64) bool {
	rounded, strays := slices.Clone(values), 0
	for i, v := range values {
		if math.Abs(v-math.Round(v)) > copyNoise {
			strays++
		} else {
			rounded[i] = math.Round(v)
		}
	}
	// A stray is a slip unless its very value is the code of a class. This spares most columns a sort.
	commonest := slices.MaxFunc(t.levels, func(a, b level) int { return a.rows - b.rows })
	if float64(strays-len(l.Names)*commonest.rows) > copySlips*float64(t.rows) {
		return false
	}
	copied := l.tabulate(index.UpTo(len(values)), rounded).oneToOne()
	codes := index.Take(rounded, copied.examples)
	return copied.isCopy(needed) && slices.Max(codes)-slices.Min(codes) < float64(len(l.Names))
}

// withoutPlaceholders returns a column with NaN for values such as "pending" or −1, which
// are common and have rows of several classes. It returns nil if there is no such
// value, or if they fill most of the rows, as those of an honest column do.
func (l Labels) withoutPlaceholders(values []float64, t crosstab) []float64 {
	placeholders, left := map[float64]bool{}, t.rows
	mixed := slipsPerMinority * float64(t.rows-slices.Max(t.counts)) / float64(t.rows)
	for _, v := range t.levels {
		if rows := float64(v.rows); rows > lookupSlips*float64(t.rows) && float64(v.rows-v.count) > mixed*rows {
			placeholders[values[v.example]], left = true, left-v.rows
		}
	}
	if len(placeholders) == 0 || 2*left < len(l.Rows) {
		return nil
	}
	values = slices.Clone(values)
	for i, v := range values {
		if placeholders[v] {
			values[i] = math.NaN()
		}
	}
	return values
}

// copyAmidPlaceholders returns the number of rows in which a column is a copy of the
// label once its placeholders are left out, or 0. That must hold for more than half of the
// classes, and with fewer slips than otherwise, since the ends of an honest scale are surer than its middle.
func (l Labels) copyAmidPlaceholders(column string, values []float64, t crosstab, needed float64) int {
	if values = l.withoutPlaceholders(values, t); values == nil {
		return 0
	}
	copied := l.tabulate(index.UpTo(len(values)), values).oneToOne()
	if copied.bits < needed || !l.mostClasses(len(copied.examples)) || !copied.within(lookupSlips) && !l.spelled(column, copied) {
		return 0
	}
	return copied.rows - copied.slips
}

// mostClasses reports whether n is more than half of the classes that have labels. An
// honest table may well have a sure sign of a few.
func (l Labels) mostClasses(n int) bool { return 2*n > len(index.Strata(l.Rows, l.Classes)) }

// namedClasses returns for each row of part the class that a text column names
// first, or −1 if it names none. A blank is NaN.
func (l Labels) namedClasses(part *data.Table, column string) []float64 {
	const ends = 200 // bytes at each end of a document, where a tag would be
	words := func(text string) string {
		isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), isBreak), " ") + " "
	}
	names := make([]string, len(l.Names))
	for k, name := range l.Names {
		if !isCommonName(data.ClassKey(name)) {
			names[k] = words(name)
		}
	}
	_, filled := part.Categories(column)
	j, named := slices.Index(part.Header(), column), slices.Repeat([]float64{math.NaN()}, part.Len())
	for row := range named {
		if filled[row] < 0 {
			continue
		}
		document := part.Record(row)[j]
		if len(document) > 2*ends {
			document = document[:ends] + " " + document[len(document)-ends:]
		}
		document, named[row] = words(document), -1
		first, longest := len(document), 0
		for k, name := range names {
			if at := strings.Index(document, name); name != "" && at >= 0 && cmp.Or(at-first, longest-len(name)) < 0 {
				first, longest, named[row] = at, len(name), float64(k)
			}
		}
	}
	return named
}

// indicator is a column of two values, one of which marks just the rows of a class.
type indicator struct {
	column string
	class  int
	marked []int // labels
}

// indicators returns the ways in which a column is one.
func (l Labels) indicators(column string, values []float64, t crosstab) (found []indicator) {
	if len(t.levels) > 2 {
		return nil
	}
	for _, v := range t.levels {
		in, slips := indicator{column: column, class: v.class}, 0
		for i, value := range values {
			marked := value == values[v.example]
			if marked {
				in.marked = append(in.marked, i)
			}
			if marked != (l.Classes[i] == v.class) {
				slips++
			}
		}
		if float64(slips) <= copySlips*float64(v.count) {
			found = append(found, in)
		}
	}
	return found
}

// oneHot returns the indicators' columns, if they mark most of the classes.
func (l Labels) oneHot(indicators []indicator, features int) *Giveaway {
	var columns []string
	code, marked := make([]float64, len(l.Rows)), map[int]bool{}
	for _, in := range indicators {
		columns, marked[in.class] = append(columns, in.column), true
		for _, i := range in.marked {
			code[i] = float64(1 + in.class)
		}
	}
	columns = slices.Compact(columns)
	if len(columns) < 2 || !l.mostClasses(len(marked)) ||
		l.tabulate(index.UpTo(len(code)), code).lookup().bits < leastBits+float64(len(marked))*math.Log2(float64(features)) {
		return nil
	}
	return &Giveaway{columns, fmt.Sprintf("is one of %d columns that each mark one class, as a one-hot copy of the label does", len(columns))}
}
