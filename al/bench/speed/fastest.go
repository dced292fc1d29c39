package main

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/strategy"

	_ "github.com/querist-al/querist/al/data/parquet"
)

// A sprint is a task of ours and the name that peers_speed.py has for it.
type sprint struct {
	name, peer string
	time       func(t task) time.Duration
}

var sprints = []sprint{
	{"First read of a CSV, cache entry included", "csv", func(task) time.Duration { return least(emptyCache, read("pool.csv")) }},
	{"The same file in the next cell", "csv", func(task) time.Duration { return least(read("pool.csv"), read("pool.csv")) }},
	{"Read Parquet", "parquet", func(task) time.Duration { return least(nil, read("pool.parquet")) }},
	{"Read Parquet as pandas writes it", "parquet of pandas", func(task) time.Duration { return least(nil, read("pool.parquet")) }},
	{"Read Parquet with mixed columns", "parquet of mixed", func(task) time.Duration {
		return least(nil, func() { must(data.File(inScratch("pool.parquet")).Load()) }) // neither side encodes them
	}},
	{"Export with the default", "export", func(t task) time.Duration {
		pool := must(data.File(inScratch("pool.csv")).Load())
		job := al.NewCampaign(t.journal(pool), pool)
		must(job.Suggest(1)) // the peer's model is fitted too
		return least(nil, func() { must(job.Export(inScratch("export.csv"))) })
	}},
	{"A round at 2,000 labels, 20,000 rows", "many labels", defaultRound(20_000, 2000)},
	{"A round at 200 labels, 2,000 rows", "few labels", defaultRound(2000, 200)},
	{"Kernel density", "density", func(t task) time.Duration {
		return least(nil, func() { must(must(density.KDE{Bandwidth: 1}.Fit(t.labelled())).LogDensity(t.x)) })
	}},
	{"Core-set, batch of 10, cold", "core-set", func(t task) time.Duration {
		path := t.journal(data.FromMatrix(t.x))
		return least(nil, func() {
			must(al.NewCampaign(path, data.FromMatrix(t.x), al.Using(al.Method{Strategy: strategy.CoreSet{}})).Suggest(10))
		})
	}},
}

// fastest gives processor time on one core, beside that of the quickest Python tool.
func fastest() {
	runtime.GOMAXPROCS(1)
	emptyCache()
	t := gaussianTask(numbers(cmp.Or(*rows, "700001"))[0], 16, 3, 200)
	t.writeCSV(inScratch("pool.csv"))
	t.writeForPeer()
	timePeer, stop := startPeer()
	defer stop()
	printHeader("Task", "Querist (ms)", "Fastest peer", "Peer (ms)", "Ratio")
	for _, s := range sprints {
		if strings.Contains(s.name, *only) && (*python != "" || !strings.HasPrefix(s.peer, "parquet")) { // the peer writes that file
			theirs := timePeer(s.peer)
			ours := s.time(t)
			printRow(s.name, ms(ours), theirs.tool, ms(theirs.took), fmt.Sprintf("%.1f", theirs.took.Seconds()/ours.Seconds()))
		}
	}
	for _, size := range []struct {
		name         string
		rows, labels int
	}{{"Status at 2,000 labels, 20,000 rows", 20_000, 2000}, {"Status at 200 labels, 2,000 rows", 2000, 200}, {"Status at 200 labels, all rows", len(t.classes), 200}} {
		if strings.Contains(size.name, *only) {
			job, round := t.head(size.rows, size.labels).campaign()
			one := meanRound(round)
			status := mean(round, func() { must(job.Status()) })
			printRow(size.name, ms(status), "our own round", ms(one), fmt.Sprintf("%.1f rounds", status.Seconds()/one.Seconds()))
		}
	}
}

// campaign returns one with the default method and the task's labels, and what takes its next round.
func (t task) campaign() (job *al.Campaign, round func()) {
	pool := must(data.FromMatrix(t.x).Load())
	job = al.NewCampaign(t.journal(pool), pool)
	return job, must(t.rounds(job))
}

func defaultRound(rows, labels int) func(task) time.Duration {
	return func(t task) time.Duration {
		_, round := t.head(rows, labels).campaign()
		return meanRound(round)
	}
}

func meanRound(round func()) time.Duration {
	round() // the first label also takes a pass over the table
	return mean(func() {}, round)
}

// mean is like least for tasks whose work varies, of which the least would hide some.
func mean(prepare, task func()) (total time.Duration) {
	const runs = 20
	for range runs {
		prepare()
		start := processorTime()
		task()
		total += processorTime() - start
	}
	return total / runs
}

// least returns the least processor time of three runs. Before each it calls prepare, unless that is nil.
func least(prepare, task func()) time.Duration {
	best := time.Hour
	for range 3 {
		if prepare != nil {
			prepare()
		}
		runtime.GC()
		start := processorTime()
		task()
		best = min(best, processorTime()-start)
	}
	return best
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
