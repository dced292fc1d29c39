package density

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/vec"
)

// feature is one column on which two tables are compared.
type feature struct {
	name  string
	value func(table, row int) float64 // table 0 is the source
}

// encode returns matrices on which to compare two matched tables, and the names of
// their columns. A table's own matrix will not always do: it hides missing values and
// the categories that the source lacks, and its choice of categories favours the source.
func encode(tables [2]*data.Table) (names []string, x [2]vec.Mat) {
	own := [2]vec.Mat{view(tables[0].Matrix()), view(tables[1].Matrix())}
	place := map[string]int{}
	for j, name := range tables[0].Features() {
		place[name] = j
	}
	var features []feature
	plain := true
	for _, column := range tables[0].Columns() {
		var levels [2][]string
		var index [2][]int32
		for side, table := range tables {
			levels[side], index[side] = table.Categories(column)
		}
		if levels[0] == nil {
			j := place[column]
			features = append(features, feature{column, func(side, row int) float64 { return own[side].At(row, j) }})
		} else {
			features, plain = append(features, categories(column, levels, index)...), false
		}
		if slices.Contains(index[0], -1) || slices.Contains(index[1], -1) {
			features, plain = append(features, indicator(column+" is missing", index, [2]int32{-1, -1})), false
		}
	}
	if plain {
		return tables[0].Features(), own
	}
	for _, f := range features {
		names = append(names, f.name)
	}
	for side, table := range tables {
		x[side] = vec.New(table.Len(), len(features))
		for i := range table.Len() {
			row := x[side].Row(i)
			for j, f := range features {
				row[j] = f.value(side, i)
			}
		}
	}
	return names, x
}

// categories returns an indicator for each of the 64 categories that are commonest
// in both tables together.
func categories(column string, levels [2][]string, index [2][]int32) []feature {
	const most, lacking = 64, -2
	type category struct {
		name  string
		rows  int
		index [2]int32
	}
	byName := map[string]*category{}
	for side, names := range levels {
		found := make([]*category, len(names))
		for k, name := range names {
			found[k] = cmp.Or(byName[name], &category{name: name, index: [2]int32{lacking, lacking}})
			found[k].index[side], byName[name] = int32(k), found[k]
		}
		for _, k := range index[side] {
			if k >= 0 {
				found[k].rows++
			}
		}
	}
	common := slices.SortedFunc(maps.Values(byName), func(a, b *category) int {
		return cmp.Or(b.rows-a.rows, strings.Compare(a.name, b.name))
	})
	var features []feature
	for _, c := range common[:min(most, len(common))] {
		features = append(features, indicator(column+"="+c.name, index, c.index))
	}
	return features
}

// indicator returns the feature that is 1 where a table's index has the wanted value.
func indicator(name string, index [2][]int32, wanted [2]int32) feature {
	return feature{name, func(side, row int) float64 {
		if index[side][row] == wanted[side] {
			return 1
		}
		return 0
	}}
}
