// Command search measures how many labels a search needs, through the public Campaign
// API, on every CSV file of a folder. A file has a header row, and "yes" in the last
// column for the rows that are sought.
//
//	go run ./al/bench/search [flags] FOLDER
//
// It prints the labels spent to find 50%, 80% and 90% of those rows, and the ratio of each
// peer's to them. -help lists the flags.
//
// For each repeat, the rows are ordered by the SHA-256 of "repeat:row", and a search starts from
// the first hit and the first miss. Rounds have 5 labels, and 20 from 100 on. The peers, in
// al/bench/peers/suite.py, are not tuned and always take their likeliest rows.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/report"
)

var methods = map[string]al.Method{"default": {}, "gp": {Learner: learner.GP{}}, "logistic": {Learner: learner.Logistic{}}}

func main() {
	log.SetFlags(0)
	var p protocol
	flag.IntVar(&p.repeats, "repeats", 5, "the searches of each table")
	flag.BoolVar(&p.cold, "cold", false, "start from no label, and not from one of each kind")
	flag.Float64Var(&p.recall, "stop", 0, "go on until Status advises stopping at this recall, and report on the advice")
	method := flag.String("method", "default", "default, gp or logistic")
	only := flag.String("only", "", "a regular expression that a table's name must match")
	peers := flag.String("peers", "al/bench/peers/search_curves.csv", "the peers' results, as suite.py prints them")
	flag.Parse()
	var known bool
	if p.method, known = methods[*method]; flag.NArg() != 1 || !known || p.repeats < 1 {
		flag.Usage()
		log.Fatal("give one folder after the flags, a known method and at least one repeat")
	}
	if err := run(p, flag.Arg(0), *only, *peers); err != nil {
		log.Fatal(err)
	}
}

func run(p protocol, folder, only, peersPath string) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	peers, err := readPeers(peersPath)
	if err != nil {
		return fmt.Errorf("%w (run from the repository's root, or name the peers' results with -peers)", err)
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	ours := map[string][]outcome{}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".csv"); ok && wanted.MatchString(name) {
			outcomes, failures := make([]outcome, p.repeats), make([]error, p.repeats)
			parallel.Chunks(p.repeats, 1, func(i, _ int) { outcomes[i], failures[i] = p.search(filepath.Join(folder, entry.Name()), i) })
			if err := errors.Join(failures...); err != nil {
				return err
			}
			ours[name] = outcomes
		}
	}
	if len(ours) == 0 {
		return fmt.Errorf("%s has no CSV file to measure", folder)
	}
	if p.recall > 0 {
		fmt.Println(stopping(ours, p.recall))
	} else {
		fmt.Println(spending(ours, peers))
	}
	return nil
}

// readPeers returns the labels spent for each of the shares, by peer and table.
func readPeers(path string) (map[string]map[string][]float64, error) {
	header, rows, err := data.Cells(path)
	if err != nil {
		return nil, err
	}
	if want := []string{"dataset", "method", "labels", "metric", "value"}; !slices.Equal(header, want) {
		return nil, fmt.Errorf("%s has the columns %v, and results have %v", path, header, want)
	}
	peers := map[string]map[string][]float64{}
	for n, row := range rows {
		spent, err := strconv.ParseFloat(row[4], 64)
		if err != nil {
			return nil, fmt.Errorf("%s, row %d: %w", path, n, err)
		}
		if peers[row[1]] == nil {
			peers[row[1]] = map[string][]float64{}
		}
		peers[row[1]][row[0]] = append(peers[row[1]][row[0]], spent)
	}
	return peers, nil
}

func mean(outcomes []outcome, of func(outcome) float64) (sum float64) {
	for _, o := range outcomes {
		sum += of(o)
	}
	return sum / float64(len(outcomes))
}

// spending tabulates the labels spent, and the geometric means of each peer's over them.
func spending(ours map[string][]outcome, peers map[string]map[string][]float64) report.Table {
	names, overall := slices.Sorted(maps.Keys(peers)), map[string][]float64{}
	t := report.Table{Header: append([]string{"table", "first", "50%", "80%", "90%"}, names...)}
	for _, table := range slices.Sorted(maps.Keys(ours)) {
		cells, spent := []any{table, fmt.Sprintf("%.0f", mean(ours[table], func(o outcome) float64 { return float64(o.foundAt[0]) }))}, []float64(nil)
		for _, percent := range percents {
			spent = append(spent, mean(ours[table], func(o outcome) float64 { return float64(o.spent(percent)) }))
			cells = append(cells, fmt.Sprintf("%.1f", spent[len(spent)-1]))
		}
		for _, peer := range names {
			if theirs := peers[peer][table]; theirs != nil {
				ratio := stat.GeometricMean(theirs, nil) / stat.GeometricMean(spent, nil)
				cells, overall[peer] = append(cells, fmt.Sprintf("%.2f", ratio)), append(overall[peer], ratio)
			}
		}
		t.AddRow(cells...)
	}
	cells := []any{"all", "", "", "", ""}
	for _, peer := range names {
		if overall[peer] != nil {
			cells = append(cells, fmt.Sprintf("%.2f", stat.GeometricMean(overall[peer], nil)))
		}
	}
	t.AddRow(cells...)
	return t
}

// stopping tabulates when the advice came, and how near the estimates of the rows left were.
func stopping(ours map[string][]outcome, recall float64) report.Report {
	t := report.Table{Header: []string{"table", "share read", "recall", "searches short of it"}}
	var factors []float64
	for _, table := range slices.Sorted(maps.Keys(ours)) {
		short := 0
		for _, o := range ours[table] {
			if factors = append(factors, o.factors...); o.recall() < recall {
				short++
			}
		}
		t.AddRow(table, fmt.Sprintf("%.2f", mean(ours[table], func(o outcome) float64 { return o.read })), fmt.Sprintf("%.3f", mean(ours[table], outcome.recall)), short)
	}
	r := t.Report()
	if slices.Sort(factors); factors != nil {
		at := func(share float64) float64 { return stat.Quantile(share, stat.Empirical, factors, nil) }
		r.Say("(1 + estimated)/(1 + true) rows left: median %.2f, from %.2f to %.2f in 80%% of %d looks.", at(0.5), at(0.1), at(0.9), len(factors))
	}
	return r
}
