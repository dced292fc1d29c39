package main

import (
	"bufio"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/name"
)

const subjects = 4

func subject(row int) string { return strconv.Itoa(row % subjects) }

// writeMessages writes n titles of 7 words and texts of 32, as news items have. The words are made
// up, and follow Zipf's law. Every other one is from the vocabulary of the row's subject, which can be the column "class".
func writeMessages(path string, n int, classes bool) {
	rng := rand.New(rand.NewPCG(1, 2))
	ranks, words := rand.NewZipf(rng, 1.15, 3, 100_000), make([]string, 200_000)
	for i := range words {
		for range 1 + min(2, i/100) + rng.IntN(2) {
			words[i] += string("bcdfghklmnprstvw"[rng.IntN(16)]) + string("aeiou"[rng.IntN(5)]) + []string{"", "", "", "n", "r", "s"}[rng.IntN(6)]
		}
	}
	f := must(os.Create(path))
	w := bufio.NewWriter(f)
	fmt.Fprintln(w, "title,text"+name.If(classes, ",class"))
	for row := range n {
		var line []string
		for k := range 39 {
			line = append(line, words[int(ranks.Uint64())+k%2*(50+row%subjects*150)])
		}
		fmt.Fprintf(w, "%s,%s.%s\n", strings.Join(line[:7], " "), strings.Join(line[7:], " "), name.If(classes, ",%s", subject(row)))
	}
	check(w.Flush())
	check(f.Close())
}

// text times campaigns on free text, each step in a process of its own.
func text() {
	printHeader("Task", "Documents", "Seconds", "Peak memory (MB)", "Times the file", "scikit-learn (s)", "Ratio")
	for _, n := range numbers(cmp.Or(*rows, "3000,100000,300000")) {
		emptyCache()
		table, journal := inScratch("text.csv"), inScratch(fmt.Sprint(n, ".labels"))
		writeMessages(table, n, false)
		measure := func(job string, peer time.Duration, step ...string) {
			took, peak := child(append([]string{table, journal}, step...)...)
			printRow(job, n, fmt.Sprintf("%.2f", took.Seconds()), peak>>20, fmt.Sprintf("%.1f", float64(peak)/float64(must(os.Stat(table)).Size())),
				fmt.Sprintf("%.1f", peer.Seconds()), fmt.Sprintf("%.1f", peer.Seconds()/took.Seconds()))
		}
		measure("From the file to the first suggestion", peerTime("al/bench/peers/text_speed.py", table), "suggest", "0")
		job := al.NewCampaign(journal, data.File(table))
		for row := range 200 {
			check(job.Label(row, subject(row)))
		}
		measure("Reopen with 200 labels, and suggest", 0, "suggest", "0")
		measure("Export", 0, "export")
	}
}
