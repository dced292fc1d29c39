package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
)

var coldMethods = []al.Method{{}, logistic, {Learner: learner.RBA{}}}

// scale runs each step in a process of its own, as a cell would, so that its
// peak memory can be read.
func scale() {
	printHeader("Task", "Rows", "Seconds", "Peak memory (MB)", "Times the encoded table")
	for _, n := range numbers(cmp.Or(*rows, "1000000,10000000")) {
		emptyCache()
		table, journal := inScratch("pool.csv"), inScratch(fmt.Sprint(n, ".labels"))
		child(table, journal, "write", strconv.Itoa(n), strconv.Itoa(*columns))
		measure := func(name string, step ...string) {
			took, peak := child(append([]string{table, journal}, step...)...)
			printRow(name, n, fmt.Sprintf("%.2f", took.Seconds()), peak>>20, fmt.Sprintf("%.2f", float64(peak)/float64(8*n**columns)))
		}
		emptyCache()
		measure("First read", "read")
		for i, m := range coldMethods {
			measure("Reopen and suggest 10, "+m.String(), "suggest", strconv.Itoa(i))
		}
		measure("Export with the default", "export")
		emptyCache()
		measure("First read, suggest and export in one process", "all")
	}
}

// child runs the command cold, and returns its wall time and peak resident bytes.
func child(args ...string) (time.Duration, int64) {
	cmd := exec.Command(must(os.Executable()), append([]string{"cold"}, args...)...)
	cmd.Stderr = os.Stderr
	start := time.Now()
	check(cmd.Run())
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	return time.Since(start), peak
}

// cold does one step of scale. Its arguments are a table, a journal, the step
// and the step's numbers.
func cold() {
	table, journal := data.File(flags.Arg(0)), flags.Arg(1)
	switch flags.Arg(2) {
	case "write":
		size := numbers(strings.Join(flags.Args()[3:], ","))
		t := gaussianTask(size[0], size[1], 3, 200)
		t.writeCSV(flags.Arg(0))
		t.x = nil
		debug.FreeOSMemory()
		check(os.Rename(t.journal(table), journal))
	case "read":
		must(table.Load()).Matrix()
	case "suggest":
		must(al.NewCampaign(journal, table, al.Using(coldMethods[numbers(flags.Arg(3))[0]])).Suggest(10))
	case "all":
		job := al.NewCampaign(journal, table)
		must(job.Suggest(10))
		must(job.Export(inScratch("export.csv")))
	case "export":
		must(al.NewCampaign(journal, table).Export(inScratch("export.csv")))
	}
}
