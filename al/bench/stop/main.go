// Command stop measures the advice of Campaign.Status, on generated tables and on
// every CSV file of some folders. A file has a header row, and the class in its last column.
//
//	go run ./al/bench/stop [flags] [FOLDER...]
//
// Each run labels a pool until Status says to stop, goes on to twice and three times
// as many labels, and notes how much balanced error that still gained on test rows.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/report"
	"github.com/querist-al/querist/al/strategy"
)

// earlyGain is the gain in balanced error at which advice to stop counts as early.
const earlyGain = 0.03

var methods = map[string]al.Method{
	"default":  {},
	"random":   {Strategy: strategy.Random{}},
	"logistic": {Learner: learner.Logistic{}},
	"rba":      {Learner: learner.RBA{}},
	"forest":   {Learner: learner.Forest{}},
}

func main() {
	log.SetFlags(0)
	name := flag.String("method", "default", "one of "+strings.Join(slices.Sorted(maps.Keys(methods)), ", "))
	var p protocol
	flag.IntVar(&p.repeats, "repeats", 8, "the runs on each table")
	flag.Uint64Var(&p.first, "first", 100, "the seed of the first run")
	flag.IntVar(&p.most, "most", 300, "the most labels at which to ask for advice, up to 1000")
	flag.Parse()
	var known bool
	if p.method, known = methods[*name]; !known || p.repeats < 1 {
		flag.Usage()
		log.Fatal("give a known method and at least one repeat")
	}
	tables, err := readTables(flag.Args())
	if err != nil {
		log.Fatal(err)
	}
	tables = append(tables, generated...)
	runs, err := p.measure(tables)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.summarise(tables, runs))
}

// measure returns the runs on each table.
func (p protocol) measure(tables []table) ([][]run, error) {
	runs, failures := make([]run, len(tables)*p.repeats), make([]error, len(tables)*p.repeats)
	parallel.Chunks(len(runs), 1, func(i, _ int) {
		t, seed := tables[i/p.repeats], p.first+uint64(i%p.repeats)
		if runs[i], failures[i] = p.simulate(t, seed); failures[i] != nil {
			failures[i] = fmt.Errorf("%s, seed %d: %w", t.name, seed, failures[i])
		}
	})
	return slices.Collect(slices.Chunk(runs, p.repeats)), errors.Join(failures...)
}

func (p protocol) summarise(tables []table, runs [][]run) (r report.Report) {
	grid := report.Table{Header: []string{"Table", "Labels at the advice to stop", "Points gained after it", "Checks with no signal"}}
	var total, stopped, early int
	for i, t := range tables {
		var labels, gains []string
		var checks, noSignal int
		for _, one := range runs[i] {
			total, checks, noSignal = total+1, checks+one.checks, noSignal+one.noSignal
			if one.stop == 0 {
				labels = append(labels, "-")
				continue
			}
			labels, gains = append(labels, fmt.Sprint(one.stop)), append(gains, fmt.Sprintf("%.1f", 100*one.gain))
			if stopped++; one.gain >= earlyGain {
				early++
			}
		}
		grid.AddRow(t.name, strings.Join(labels, " "), strings.Join(gains, " "), fmt.Sprintf("%d of %d", noSignal, checks))
	}
	r.Add(grid)
	r.Say("Status said to stop by %d labels in %d of %d runs. In %d of those, doubling and tripling the labels both gained under %g points of balanced error.",
		p.most, stopped, total, stopped-early, 100*earlyGain)
	return r
}
