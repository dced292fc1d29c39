// Package leak finds the ways in which a table hands a model its labels: a column
// that gives them away, and rows that belong together.
package leak

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/index"
)

const (
	// copySlips is the share of rows in which a copy may differ from the label.
	// The strongest honest yes/no columns miss about 4%.
	copySlips = 0.035
	// lookupSlips is that share for a column with several values for a class.
	lookupSlips = 0.01
	// spelledSlips is that share for a column that holds the classes' own names,
	// and fewestSpelled the labels that show it.
	spelledSlips, fewestSpelled = 0.1, 5
	// slipsPerMinority bounds the slips by the rows outside the commonest class,
	// since a constant column agrees with a rare label almost everywhere.
	slipsPerMinority = 0.25
	// leastFilled is the share of rows that a copy must fill to matter.
	leastFilled = 0.1
	// blockChanges is how often the class may change along a counter, as a share
	// of the changes in a random order.
	blockChanges = 0.2
	// leastBits is the evidence that a finding needs, beyond that of choosing the
	// column: about two dozen labels of two even classes.
	leastBits = 18
	mostRows  = 5000
)

// Giveaway is a feature column from which the labels can be read, or several that do so together.
type Giveaway struct {
	Columns []string
	How     string // completes "it …", of the first
}

// Quoted returns the columns as the arguments of a call.
func (g *Giveaway) Quoted() string {
	quoted := make([]string, len(g.Columns))
	for i, column := range g.Columns {
		quoted[i] = strconv.Quote(column)
	}
	return strings.Join(quoted, ", ")
}

// Check returns an error for a [Labels.Giveaway], with the options that drop and keep the column.
func (l Labels) Check() error {
	g := l.Giveaway()
	if g == nil {
		return nil
	}
	return fmt.Errorf("column %q of %s gives the label away: it %s; leave it out with data.Drop(%s), or keep it with data.Trust(%[4]s) if new rows will have it before they are labelled",
		g.Columns[0], l.Table.Name(), g.How, g.Quoted())
}

// Giveaway returns the first feature column that gives the labels away, or nil.
// That is one whose values stand for the classes, even with a little noise or amid
// placeholders, one that is filled for one class alone, text that names its row's class, a date or counter along
// which the classes come in blocks, or a one-hot code of the label. A measurement that
// parts the classes at a threshold is honest, however well it does so.
//
// A pattern counts only if it shortens a description of the labels by more than
// chance could, so a handful of labels accuses no column.
func (l Labels) Giveaway() *Giveaway {
	if len(l.Rows) == 0 {
		return nil
	}
	if l = l.shuffled(mostRows); l.Values != nil {
		return l.copiedTarget()
	}
	part, features := l.Table.Subset(l.Rows), len(l.Table.Columns())
	all, independent := index.UpTo(len(l.Rows)), l.independent()
	needed := leastBits + math.Log2(float64(features))
	var indicators []indicator
	for _, c := range l.Table.Roles() {
		if c.Role == data.Ignored || c.Trusted {
			continue
		}
		values := part.Coded(c.Name)
		if c.Role == data.FreeText {
			values = l.namedClasses(part, c.Name)
		}
		own := l.tabulate(all, values)
		indicators = append(indicators, l.indicators(c.Name, values, own)...)
		apart := own
		if l.Groups != nil {
			apart = l.tabulate(independent, values)
		}
		// A lone column is the data, whatever it looks like.
		serial := func() bool {
			return features > 1 && (c.Role == data.Date || c.Role == data.Number && Counts(l.Table.Coded(c.Name)))
		}
		how := ""
		switch copied, lookup, amid := own.oneToOne(), apart.lookup(), l.copyAmidPlaceholders(c.Name, values, own, needed); {
		case l.filledForOneClass(values, needed):
			how = "is filled in for one class and blank for the rest"
		case float64(own.rows) < leastFilled*float64(len(l.Rows)):
		case c.Role == data.FreeText:
			if float64(copied.slips) <= copySlips*float64(copied.minority) && copied.bits >= needed {
				how = fmt.Sprintf("shows the class by naming it, or by naming no other, in %d of the %d rows checked", own.rows-copied.slips, own.rows)
			}
		case copied.isCopy(needed), l.spelled(c.Name, copied):
			how = fmt.Sprintf("is a copy of the label, perhaps recoded, in %d of the %d rows checked", own.rows-copied.slips, own.rows)
		case amid > 0:
			how = fmt.Sprintf("is a copy of the label in %d of the %d rows checked, and has a placeholder in most others", amid, own.rows)
		case c.Role == data.Number && features > 1 && l.noisyCopy(values, own, needed):
			how = "numbers the classes, with a little noise"
		case 2*own.rows < len(l.Rows): // it is too often blank for the weaker signs
		case c.Role != data.Category && apart.inBlocks(needed) && serial():
			how = "is a date or counter along which the classes come in blocks, as in a file sorted by class"
		case lookup.within(lookupSlips) && lookup.bits >= needed && (c.Role == data.Category || serial()):
			how = fmt.Sprintf("has one class for each of its values (if they name patients, customers or the like, compare with split.ByGroup{Column: %q})", c.Name)
		}
		if how != "" {
			return &Giveaway{[]string{c.Name}, how}
		}
	}
	return l.oneHot(indicators, features)
}

// independent returns one label for each class in each group, since the rest repeat its evidence.
func (l Labels) independent() (kept []int) {
	seen := map[[2]int]bool{}
	for i, group := range l.Groups {
		if key := [2]int{group, l.Classes[i]}; !seen[key] {
			seen[key], kept = true, append(kept, i)
		}
	}
	return kept
}

// filledForOneClass reports whether having a value at all is a copy of the label.
func (l Labels) filledForOneClass(values []float64, needed float64) bool {
	if !slices.ContainsFunc(values, math.IsNaN) {
		return false
	}
	filled := make([]float64, len(values))
	for i, v := range values {
		if !math.IsNaN(v) {
			filled[i] = 1
		}
	}
	return l.tabulate(index.UpTo(len(values)), filled).oneToOne().isCopy(needed)
}

// spelled reports whether a reading of a column is mostly right, and by the classes' own names.
func (l Labels) spelled(column string, r reading) bool {
	if !r.within(spelledSlips) || r.rows-r.slips < fewestSpelled {
		return false
	}
	j := slices.Index(l.Table.Header(), column)
	return !slices.ContainsFunc(r.examples, func(i int) bool {
		class := data.ClassKey(l.Names[l.Classes[i]])
		return isCommonName(class) || data.ClassKey(l.Table.Record(l.Rows[i])[j]) != class
	})
}

// isCommonName reports whether many an honest column shares a class's key, as with yes or 1.
func isCommonName(key string) bool {
	return len(key) < 2 || !strings.ContainsFunc(key, unicode.IsLetter) || slices.Contains([]string{"yes", "no", "true", "false"}, key)
}
