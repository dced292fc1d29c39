// Command reopener is the new process that "speed reopen" times. It is a program of its
// own so that the workbook reader adds nothing to the other commands' time and memory.
//
//	reopener STEP TABLE JOURNAL
//
// It prints the step's processor time.
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data/xlsx"
)

const labels = 200

var steps = map[string]func(job *al.Campaign){
	"start": func(job *al.Campaign) {
		spacing := must(job.Table()).Len() / labels
		for k := range labels {
			check(job.Label(k*spacing, strconv.Itoa(k%3)))
		}
	},
	"Suggest 1":  func(job *al.Campaign) { _ = must(job.Suggest(1)).String() },
	"Suggest 10": func(job *al.Campaign) { _ = must(job.Suggest(10)).String() },
	"Status":     func(job *al.Campaign) { _ = must(job.Status()).String() },
}

func main() {
	if len(os.Args) != 4 || steps[os.Args[1]] == nil {
		log.Fatal("usage: reopener STEP TABLE JOURNAL")
	}
	before := processorTime()
	steps[os.Args[1]](al.NewCampaign(os.Args[3], xlsx.File(os.Args[2])))
	fmt.Print(processorTime() - before)
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
