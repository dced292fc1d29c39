package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/strategy"
)

// A race is a task of ours and the peer's task that it is set against.
type race struct {
	name, peer string
	setUp      func(t task) (prepare func() func())
}

var logistic = al.Method{Learner: learner.Logistic{}, Strategy: strategy.Margin{}}

func comparisonPlan(rows int) al.Plan {
	return al.Plan{Methods: []al.Method{logistic}, Repeats: 30, Labels: 50, Rows: rows}
}

var races = []race{
	{"Label and suggest, logistic with margin", "modAL round", round(logistic)},
	{"Label and suggest, the default", "modAL round", round(al.Method{})},
	{"Label and suggest, RBA", "modAL round", round(al.Method{Learner: learner.RBA{}})},
	{"Comparison, 30 splits of 50 labels", "modAL loop", func(t task) func() func() {
		return each(func() { must(al.Compare(t.source(len(t.classes)), comparisonPlan(len(t.classes)))) })
	}},
}

func round(m al.Method) func(task) func() func() {
	return func(t task) func() func() {
		pool := must(data.FromMatrix(t.x).Load())
		return each(must(t.rounds(al.NewCampaign(t.journal(pool), pool, al.Using(m)))))
	}
}

// peers sets rounds and comparisons beside modAL's.
func peers() {
	printHeader("Task", "Rows", "Cores", "Querist (ms)", "Peer", "Peer (ms)", "Ratio")
	for _, n := range numbers(cmp.Or(*rows, "1000,100000,1000000")) {
		t := gaussianTask(n, 16, 3, 200)
		t.writeForPeer()
		for _, c := range numbers(*cores) {
			runtime.GOMAXPROCS(c)
			timePeer, stop := startPeer()
			for _, r := range races {
				// At a million rows the peer's loop takes many minutes, so it must be asked for.
				if strings.Contains(r.name, *only) && (r.peer != "modAL loop" || n < 1_000_000 || *only != "") {
					ours, theirs := typical(2*time.Second, r.setUp(t)), timePeer(r.peer).took
					printRow(r.name, n, c, ms(ours), r.peer, ms(theirs), fmt.Sprintf("%.1f", theirs.Seconds()/ours.Seconds()))
				}
			}
			stop()
		}
	}
}

// peerTime returns the seconds that a Python script prints, or 0 if no Python was named.
func peerTime(args ...string) time.Duration {
	if *python == "" {
		return 0
	}
	seconds := strings.TrimSpace(string(must(peerCommand(args...).Output())))
	return time.Duration(must(strconv.ParseFloat(seconds, 64)) * float64(time.Second))
}

// peerCommand returns the command for a Python script, on as many cores as we use.
func peerCommand(args ...string) *exec.Cmd {
	cmd, cores := exec.Command(*python, args...), runtime.GOMAXPROCS(0)
	// A forced OpenBLAS core type would hold numpy back.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	cmd.Env = append(cmd.Env, fmt.Sprint("OMP_NUM_THREADS=", cores), fmt.Sprint("OPENBLAS_NUM_THREADS=", cores), fmt.Sprint("POLARS_MAX_THREADS=", cores))
	cmd.Stderr = os.Stderr
	return cmd
}

// timing is what a task took, and with which tool.
type timing struct {
	took time.Duration
	tool string
}

// startPeer starts the Python side on the files in the scratch folder.
func startPeer() (timePeer func(task string) timing, stop func()) {
	if *python == "" {
		return func(string) timing { return timing{} }, func() {}
	}
	cmd := peerCommand("al/bench/peers/peers_speed.py", scratch)
	for _, labels := range must(al.Compare(data.Iris(), comparisonPlan(0))).Labels {
		cmd.Args = append(cmd.Args, strconv.Itoa(labels))
	}
	requests, replies := must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))
	check(cmd.Start())
	timePeer = func(task string) timing {
		must(fmt.Fprintln(requests, task))
		seconds, tool, _ := strings.Cut(strings.TrimSpace(must(replies.ReadString('\n'))), " ")
		return timing{time.Duration(must(strconv.ParseFloat(seconds, 64)) * float64(time.Second)), tool}
	}
	timePeer("modAL round") // waits for its imports, which would disturb our first task
	return timePeer, func() {
		check(requests.Close())
		check(cmd.Wait())
	}
}
