package density

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/outlier"
	"github.com/querist-al/querist/al/internal/vec"
)

// feature is one column on which two tables are compared.
type feature struct {
	name  string
	value func(table, row int) float64 // table 0 is the source
}

// encode returns matrices on which to compare two matched tables, and the names of
// their columns. A table's own matrix will not always do: it clips a column that has
// moved far, it hides the categories that the source lacks, and its choice of
// categories favours the source.
func encode(tables [2]*data.Table) (names []string, x [2]vec.Mat) {
	var read [2]vec.Mat
	var suspect [2][]bool
	for side, table := range tables {
		read[side] = view(table.Unencoded())
		low, high := outlier.Extremes(read[side])
		suspect[side] = outlier.Suspects(read[side], low, high)
	}
	var features []feature
	plain := true
	for j, column := range tables[0].Columns() {
		if !suspect[0][j] && !suspect[1][j] {
			features = append(features, feature{column, func(side, row int) float64 { return read[side].At(row, j) }})
			continue
		}
		var levels [2][]string
		var index [2][]int32
		for side, table := range tables {
			levels[side], index[side] = table.Categories(column)
		}
		switch plain = false; {
		case slices.Contains(tables[0].TextColumns(), column):
			features = append(features, topics(tables, j)...)
		case levels[0] == nil:
			features = append(features, numbers(column, read, j, index))
		default:
			features = append(features, categories(column, levels, index)...)
		}
		if slices.Contains(index[0], -1) || slices.Contains(index[1], -1) {
			features = append(features, indicator(missingIn(column), index, [2]int32{-1, -1}))
		}
	}
	if plain {
		return tables[0].Columns(), read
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

// topics returns the leading features of column j, which is free text.
func topics(tables [2]*data.Table, j int) (features []feature) {
	const most = 16
	widths, first := tables[0].Encoder().Widths(), 0
	for _, width := range widths[:j] {
		first += width
	}
	for k, name := range tables[0].Features()[first:][:min(most, widths[j])] {
		features = append(features, feature{name, func(side, row int) float64 { return tables[side].Matrix().At(row, first+k) }})
	}
	return features
}

// missingIn names the indicator of a column's missing values.
func missingIn(column string) string { return column + " is missing" }

// numbers returns column j without the values that are outliers in both tables, and sets
// the index to −1 for those that count as missing. They take the source's mean.
func numbers(column string, read [2]vec.Mat, j int, index [2][]int32) feature {
	var values [2][]float64
	var fences [2]outlier.Fence
	present := func(side int) []float64 { return slices.DeleteFunc(slices.Clone(values[side]), math.IsNaN) }
	for side, x := range read {
		values[side] = mat.Col(nil, j, x.Dense())
		fences[side] = outlier.Learn(present(side))
	}
	fence := fences[0].Join(fences[1])
	for side := range values {
		for row, v := range values[side] {
			if values[side][row] = fence.Apply(v); math.IsNaN(values[side][row]) {
				index[side][row] = -1
			}
		}
	}
	var fill float64
	if known := present(0); len(known) > 0 {
		fill = stat.Mean(known, nil)
	}
	return feature{column, func(side, row int) float64 {
		if index[side][row] < 0 {
			return fill
		}
		return values[side][row]
	}}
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
