package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
)

// table is a labelled table, which may be drawn afresh for each run.
type table struct {
	name      string
	testShare float64
	source    func(rng *rand.Rand) data.Source
}

func fixed(name string, src data.Source) table {
	return table{name, 0.3, func(*rand.Rand) data.Source { return src }}
}

func readTables(folders []string) (tables []table, err error) {
	for _, folder := range folders {
		paths, err := filepath.Glob(filepath.Join(folder, "*.csv"))
		if err != nil || len(paths) == 0 {
			return nil, fmt.Errorf("%s has no CSV file to measure", folder)
		}
		for _, path := range paths {
			header, _, err := data.Cells(path)
			if err != nil {
				return nil, err
			}
			tables = append(tables, fixed(strings.TrimSuffix(filepath.Base(path), ".csv"), data.File(path, data.Label(header[len(header)-1]))))
		}
	}
	return tables, nil
}

var generated = []table{
	rare("1% apart", 5, 1), rare("1% overlapping", 3, 1), rare("1% in three clusters", 4.5, 3),
	coin("coin", 2), coin("three-sided coin", 3),
}

// rare has a class of 1% of the rows, in clusters at some distance from the rest.
func rare(name string, distance float64, clusters int) table {
	return normal(name, 15000, func(rng *rand.Rand, row []float64) int {
		if rng.IntN(100) > 0 {
			return 0
		}
		row[rng.IntN(clusters)] += distance
		return 1
	})
}

// coin has classes that owe nothing to the columns.
func coin(name string, sides int) table {
	return normal(name, 4000, func(rng *rand.Rand, _ []float64) int { return rng.IntN(sides) })
}

// normal has eight standard normal columns, and the classes that classify gives.
// It may move the row. Most rows are for testing, so that a rare class has enough.
func normal(name string, rows int, classify func(rng *rand.Rand, row []float64) int) table {
	return table{name, 0.6, func(rng *rand.Rand) data.Source {
		x, labels := mat.NewDense(rows, 8, nil), make([]string, rows)
		for i := range labels {
			row := x.RawRowView(i)
			for j := range row {
				row[j] = rng.NormFloat64()
			}
			labels[i] = strconv.Itoa(classify(rng, row))
		}
		return data.FromLabelled(x, labels)
	}}
}
