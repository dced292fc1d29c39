// Command numbers measures what docs/benchmarks.md reports on numeric targets beside the learning curves, on
// every CSV file of a folder. A file has a header row, and a number in its column "label".
//
//	go run ./al/bench/numbers stop|search|shift FOLDER
//
// stop gives the labels at which a campaign advises stopping, and the error then. search
// gives the labels that it takes to find the extreme rows, and where that advice comes.
// shift gives the coverage of intervals where the labels and the target differ.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/querist-al/querist/al/bench/internal/suite"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/report"
)

var (
	repeats = flag.Int("repeats", 3, "the splits of each table")
	scratch string // a folder for the journals
)

// An experiment measures one table, with its rows in the order of a repeat.
type experiment struct {
	header  []string
	measure func(t *data.Table, seed uint64) []float64
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	e, known := map[string]experiment{"stop": stopping, "search": searching, "shift": shifting}[flag.Arg(0)]
	if !known || flag.NArg() != 2 || *repeats < 1 {
		log.Fatal("usage: numbers [-repeats N] stop|search|shift FOLDER")
	}
	scratch = must(os.MkdirTemp("", "querist-numbers"))
	defer os.RemoveAll(scratch)
	paths := must(filepath.Glob(filepath.Join(flag.Arg(1), "*.csv")))
	results, overall := report.Table{Header: append([]string{"table"}, e.header...)}, make([]float64, len(e.header))
	for _, path := range paths {
		table, means := must(data.File(path, data.Target("label")).Load()), make([]float64, len(e.header))
		for repeat := range *repeats {
			for j, v := range e.measure(table.Subset(suite.Order(table.Len(), repeat)), uint64(repeat)) {
				means[j] += v / float64(*repeats)
				overall[j] += v / float64(*repeats*len(paths))
			}
		}
		results.Rows = append(results.Rows, line(strings.TrimSuffix(filepath.Base(path), ".csv"), means))
	}
	results.Rows = append(results.Rows, line("mean", overall))
	fmt.Println(results)
}

func line(name string, values []float64) []string {
	cells := []string{name}
	for _, v := range values {
		cells = append(cells, report.Figure(v, max(v, 0.1)))
	}
	return cells
}

// check panics rather than exits, so that the scratch folder is removed.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
