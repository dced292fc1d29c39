// Command speed times Querist through its public API. Run it from the root of
// the repository, on a quiet machine.
//
//	go run ./al/bench/speed fastest [-python PATH] [-rows 700001] [-only TEXT]
//	go run ./al/bench/speed peers [-python PATH] [-rows 1000,100000,1000000] [-cores 1,2] [-only TEXT]
//	go run ./al/bench/speed shapes [-only TEXT]
//	go run ./al/bench/speed scale [-rows 1000000,10000000] [-columns 32]
//	go run ./al/bench/speed reopen [-rows 1000000] [-only TEXT]
//	go run ./al/bench/speed text [-python PATH] [-rows 3000,100000,300000]
//	go run ./al/bench/speed numbers [-python PATH] [-rows 2000,100000] [-cores 1,2]
//	go run ./al/bench/speed cells
//	go run ./al/bench/speed features [-rows 2000,200000] [-only TEXT]
//
// fastest sets each task beside the quickest Python tool for it, and peers sets rounds
// beside modAL's, on the same numbers and as many cores. shapes times every method on
// unusual tables. scale gives time and peak memory on large files, and text does so for
// free text. numbers times rounds on a numeric target, and cells the wait for a notebook
// cell. features times each job both as its calls and as a whole cell, on small and large tables.
// reopen gives the processor time to reopen a campaign on a file of each format.
// GODEBUG set to cpu.avx512f=off or cpu.avx2=off selects the slower vector paths.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/querist-al/querist/al/internal/vec"
)

var (
	flags   = flag.NewFlagSet("speed", flag.ExitOnError)
	python  = flags.String("python", "python3", "a Python that has the packages that peers_speed.py names; empty for no peers")
	rows    = flags.String("rows", "", "the table sizes, with commas between")
	cores   = flags.String("cores", "1,2", "the numbers of cores, with commas between")
	columns = flags.Int("columns", 32, "the table's width, for scale")
	only    = flags.String("only", "", "run only the tasks whose name holds this text")

	scratch string // a folder for this run's files
)

func main() {
	log.SetFlags(0)
	commands := map[string]func(){"fastest": fastest, "peers": peers, "shapes": shapes, "scale": scale, "text": text, "numbers": regression, "reopen": reopen, "cells": cells, "features": features, "cold": cold}
	if len(os.Args) < 2 || commands[os.Args[1]] == nil {
		log.Fatal("usage: speed fastest|peers|shapes|scale|reopen|text|numbers|cells|features [flags]")
	}
	check(flags.Parse(os.Args[2:]))
	scratch = must(os.MkdirTemp("", "querist-speed"))
	defer os.RemoveAll(scratch)
	if os.Args[1] != "cold" {
		fmt.Printf("Vector path: %s\n\n", vec.Path())
	}
	commands[os.Args[1]]()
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

func inScratch(name string) string { return filepath.Join(scratch, name) }

func numbers(list string) (values []int) {
	for text := range strings.SplitSeq(list, ",") {
		values = append(values, int(must(strconv.ParseFloat(text, 64))))
	}
	return values
}

// typical returns the median wall time of up to 21 runs, which stop once they
// have used the budget. The least time would flatter a method whose rounds
// differ. prepare returns what to time, and is not timed itself.
func typical(budget time.Duration, prepare func() (task func())) time.Duration {
	var times []time.Duration
	for len(times) < 21 && budget > 0 {
		task := prepare()
		start := time.Now()
		task()
		took := time.Since(start)
		times, budget = append(times, took), budget-took
	}
	return median(times)
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[(len(times)-1)/2]
}

// each is the preparation of a task that needs none.
func each(task func()) func() func() { return func() func() { return task } }

// ms returns a time in milliseconds, to three digits.
func ms(d time.Duration) string {
	rounded := must(strconv.ParseFloat(fmt.Sprintf("%.3g", 1000*d.Seconds()), 64))
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// printRow prints a line of a Markdown table.
func printRow(cells ...any) {
	for _, cell := range cells {
		fmt.Print("| ", cell, " ")
	}
	fmt.Println("|")
}

func printHeader(names ...any) {
	printRow(names...)
	fmt.Println(strings.Repeat("|---", len(names)) + "|")
}
