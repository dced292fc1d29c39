package leak

import (
	"fmt"
	"slices"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/index"
)

const (
	fewestGroups = 5    // for an ID to name individuals, and not a few kinds
	stockShare   = 0.05 // of the rows; a value in more is a stock answer, which shows free text
	copiedShare  = 0.05 // of the rows; fewer copies hardly flatter a model
	mostGrouped  = 50_000
)

// GroupedBy returns the labels with their groups in a column.
func (l Labels) GroupedBy(column string) (_ Labels, err error) {
	l.Groups, err = l.Table.Subset(l.Rows).Groups(column)
	return l, err
}

// GroupColumn returns the ID column whose repeats a split must keep together, or
// "". Of several, it is the coarsest of those whose rows share their labels at
// least half as far beyond chance as those of any other. Without an ID, it is
// a feature column that shows many rows to be copies.
func (l Labels) GroupColumn() string {
	type candidate struct {
		column string
		groups int
		excess float64
	}
	if len(l.Rows) == 0 {
		return ""
	}
	l = l.shuffled(mostGrouped)
	var candidates []candidate
	most := 0.0
	for _, c := range l.Table.Roles() {
		if !c.ID && !c.Varied {
			continue
		}
		grouped, groups, largest := l.sizedGroups(c.Name)
		if groups < fewestGroups || largest == 1 || !c.ID && float64(largest) > stockShare*float64(len(l.Rows)) {
			continue
		}
		agreement := l.agreement(grouped.Groups)
		if agreement > 1-2*copySlips && groups <= len(l.Names) && l.Values == nil {
			continue // it is the ID of the class
		}
		excess := max(0, agreement-l.agreement(make([]int, len(l.Rows))))
		// A few stray repeats must not outvote a column that groups every row.
		excess *= min(1, 2*float64(len(l.Rows)-groups)/float64(len(l.Rows)))
		candidates, most = append(candidates, candidate{c.Name, groups, excess}), max(most, excess)
	}
	if candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.excess < most/2 }); len(candidates) == 0 {
		return l.copiesColumn()
	}
	return slices.MinFunc(candidates, func(a, b candidate) int { return a.groups - b.groups }).column
}

// sizedGroups is like [Labels.GroupedBy] for a column that the table has, and also
// returns the number of groups and the size of the largest.
func (l Labels) sizedGroups(column string) (grouped Labels, groups, largest int) {
	grouped, _ = l.GroupedBy(column)
	members := index.Strata(l.Rows, grouped.Groups)
	return grouped, len(members), len(slices.MaxFunc(members, func(a, b []int) int { return len(a) - len(b) }))
}

// copiesColumn returns a feature column whose many repeats are copies, or "". Those of
// free text are, and so are those of numbers that tell nearly all different rows apart.
// Rows of a few coarse columns are equal by chance, as new rows will be.
func (l Labels) copiesColumn() string {
	const fewestColumns, nearlyAll = 3, 0.9
	rows := float64(len(l.Rows))
	manyCopies := func(distinct int) bool { return rows-float64(distinct) >= copiedShare*rows }
	distinct := len(slices.Compact(slices.Sorted(slices.Values(l.Table.Subset(l.Rows).Keys()))))
	whole := manyCopies(distinct) && len(l.Table.Columns()) >= fewestColumns
	for _, c := range l.Table.Roles() {
		text := c.Role == data.FreeText
		if text || whole && c.Role == data.Number {
			_, groups, largest := l.sizedGroups(c.Name)
			if manyCopies(groups) && float64(largest) <= stockShare*rows && (text || float64(groups) >= nearlyAll*float64(distinct)) {
				return c.Name
			}
		}
	}
	return ""
}

// Repeats starts a sentence on why a column is the [Labels.GroupColumn].
func (l Labels) Repeats(column string) string {
	if slices.Contains(l.Table.Columns(), column) {
		return fmt.Sprintf("Column %q shows that many rows are copies", column)
	}
	return fmt.Sprintf("Column %q is an ID that repeats", column)
}

// agreement returns the share of the pairs of rows within a group that have one class.
func (l Labels) agreement(groups []int) float64 {
	var pairs, agreeing int
	sizes, alike := make([]int, len(groups)), map[[2]int]int{}
	for i, group := range groups {
		key := [2]int{group, l.Classes[i]}
		pairs, agreeing = pairs+sizes[group], agreeing+alike[key]
		sizes[group]++
		alike[key]++
	}
	return float64(agreeing) / float64(pairs)
}
