// Stream measures package stream beside Vowpal Wabbit on five streams: the labels
// that each needs, and the points that each takes in a second.
//
//	go run ./al/bench/stream -data DIR -python PYTHON [-only labels|speed]
//
// DIR holds banknote.csv, phoneme.csv and mammography.csv, each with a header and
// the class in "label". PYTHON has the package vowpalwabbit. The command always
// gives it --simulation, without which --active listens on a port.
//
// Each table is shuffled 30 times into a stream of 70% and a test set, and standardised on the
// stream. Digits is odd against even. Synthetic is six draws of a halfspace in 20 Gaussian columns
// with 5% flips, with 100,000 points and 20,000 to test on. The target is the test error of batch
// logistic regression on all labels plus 1 point, or 0.3 for mammography, where a constant guess
// is within 1. A learner needs the mean labels that it has used when its mean error reaches
// the target and stays there, interpolated between prefixes that double.
//
// For speed, Newton reads from memory on one thread and starts afresh for each pass. Vowpal
// Wabbit's Python package reads its binary cache on two, at its quickest setting.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/querist-al/querist/al/report"
)

func main() {
	log.SetFlags(0)
	dir := flag.String("data", "", "the `folder` with banknote.csv, phoneme.csv and mammography.csv")
	python := flag.String("python", "python3", "a Python `interpreter` that has vowpalwabbit")
	only := flag.String("only", "", "measure only `labels or speed`")
	seed := flag.Uint64("seed", 1, "the seed of the splits")
	flag.Parse()
	if *dir == "" || flag.NArg() > 0 || *only != "" && *only != "labels" && *only != "speed" {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*dir, *python, *only, *seed); err != nil {
		log.Fatal(err)
	}
}

func run(dir, python, only string, seed uint64) error {
	sets, err := loadSets(dir)
	if err != nil {
		return err
	}
	peer, err := newVW(python)
	if err != nil {
		return err
	}
	defer peer.close()
	for _, part := range []struct {
		name    string
		measure func([]set, *vw, uint64) (report.Report, error)
	}{{"labels", labels}, {"speed", speed}} {
		if only == "" || only == part.name {
			r, err := part.measure(sets, peer, seed)
			if err != nil {
				return err
			}
			fmt.Printf("%v\n\n", r)
		}
	}
	return nil
}
