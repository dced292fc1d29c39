// Command labels measures how many labels a method needs, through the public
// Campaign API, on every CSV file of a folder. A file has a header row, and the
// class or the number in its last column.
//
//	go run ./al/bench/labels [flags] FOLDER
//
// It prints the test error, log loss and rank, or the RMSE, on each table, and the ratio of the
// labels that each peer needs to those that the method needs. -help lists the flags.
//
// For each split, the rows are ordered by the SHA-256 of "split:row". The first 30% are the
// test set, and the pool follows. A method starts with the class names and no labels. The
// variable protocols gives the rounds, the checkpoints over which scores are averaged, and the
// budgets at which ratios are taken. A ratio compares running-best curves, is clipped to [¼, 4],
// and is averaged geometrically over the budgets and tables.
//
// The peers are not tuned. Their curves, for -peers, and their scripts are in al/bench/peers:
//
//	suite_curves.csv       everyday   suite.py
//	text_curves.csv        everyday   suite.py, on the text tables
//	abstract_curves.csv    everyday   suite.py, on the three search tables of abstracts, in a folder named text
//	threshold_curves.csv   everyday   suite.py, on the tables that threshold.py makes
//	peer_curves.csv        clean      peers.py, for the set-ups that need only modAL
//	task_curves.csv        clean      quick_peers.py, on the tables of "tasks.py tasks 1"
//	number_curves.csv      numbers    suite.py
//	retarget_curves.csv    numbers    suite.py with 3 repeats, on the tables that retarget.py makes
//	large_curves.csv       large      large.py
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/internal/parallel"
)

func main() {
	log.SetFlags(0)
	name := flag.String("protocol", "clean", "clean, everyday, large or numbers")
	batch := flag.Int("batch", 0, "the rows asked about in a round, if not the protocol's")
	pool := flag.Int("pool", -1, "the most rows in the pool, if not the protocol's; 0 is no limit")
	repeats := flag.Int("repeats", 5, "the splits of each table")
	seed := flag.Uint64("seed", 0, "the campaigns' seed, which shows how much of a figure is chance")
	first := flag.Int("first", 0, "the number of the first split")
	names := flag.String("method", "default", "the methods, with commas between: "+strings.Join(slices.Sorted(maps.Keys(methods)), ", "))
	only := flag.String("only", "", "a regular expression that a table's name must match")
	peers := flag.String("peers", "", "the curves to compare with, if not the protocol's")
	out := flag.String("out", "", "a CSV file for the curves, as -peers reads them")
	flag.Parse()
	p, known := protocols[*name]
	if flag.NArg() != 1 || !known || *batch < 0 || *repeats < 1 {
		flag.Usage()
		log.Fatal("give one folder after the flags, a known protocol and at least one repeat")
	}
	p.seed = *seed
	if p.batch, p.peers, p.repeats, p.first = cmp.Or(*batch, p.batch), cmp.Or(*peers, p.peers), *repeats, *first; *pool >= 0 {
		p.pool = *pool
	}
	if err := run(p, flag.Arg(0), *only, strings.Split(*names, ","), *out); err != nil {
		log.Fatal(err)
	}
}

func run(p protocol, folder, only string, names []string, outPath string) error {
	tables, err := readTables(folder, only)
	if err != nil {
		return err
	}
	tables = slices.DeleteFunc(tables, func(t table) bool {
		_, pool := p.split(len(t.rows), 0)
		return !p.affords(p.checkpoints[0], len(pool))
	})
	if len(tables) == 0 {
		return fmt.Errorf("%s has no CSV file that is large enough to measure", folder)
	}
	peers, err := readResults(p.peers)
	if err != nil {
		return fmt.Errorf("%w (run from the repository's root, or name the peers' curves with -peers)", err)
	}
	ours := results{}
	for _, name := range names {
		method, ok := methods[name]
		if !ok {
			return fmt.Errorf("there is no method %q: -help lists them", name)
		}
		if ours[name], err = p.measure(tables, method); err != nil {
			return err
		}
		fmt.Println(p.compare(name, ours[name], peers))
	}
	if outPath == "" {
		return nil
	}
	return ours.write(outPath)
}

// measure returns the method's curves on each table, averaged over the repeats.
func (p protocol) measure(tables []table, method al.Method) (map[string]curves, error) {
	found, failures := make([]curves, len(tables)*p.repeats), make([]error, len(tables)*p.repeats)
	parallel.Chunks(len(found), 1, func(i, _ int) {
		t, repeat := tables[i/p.repeats], p.first+i%p.repeats
		if found[i], failures[i] = p.campaign(t, method, repeat); failures[i] != nil {
			failures[i] = fmt.Errorf("%s, repeat %d: %w", t.name, repeat, failures[i])
		}
	})
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	byTable := map[string]curves{}
	for i, t := range tables {
		byTable[t.name] = mean(found[i*p.repeats:][:p.repeats])
	}
	return byTable, nil
}

func readTables(folder, only string) ([]table, error) {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var tables []table
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".csv"); ok && wanted.MatchString(name) {
			t, err := readTable(name, filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			tables = append(tables, t)
		}
	}
	return tables, nil
}
