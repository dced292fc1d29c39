package main

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
)

// mostPeerLabels is where the peer's cubic cost makes it too slow to wait for.
const mostPeerLabels = 800

// regression times a round on a numeric target: a label, a fit and the next query.
func regression() {
	printHeader("Rows", "Labels", "Cores", "Querist (ms)", "scikit-learn (ms)", "Ratio")
	for _, n := range numbers(cmp.Or(*rows, "2000,100000")) {
		x := gaussianTask(n, 17, 2, 0).x // the last column is the noise
		inputs, values := mat.DenseCopyOf(x.Slice(0, n, 0, 16)), make([]float64, n)
		for i := range values {
			values[i] = math.Sin(x.At(i, 0)) + x.At(i, 1)*x.At(i, 2)/2 + x.At(i, 3)/2 + x.At(i, 16)/5
		}
		check(os.WriteFile(inScratch("pool.f64"), must(binary.Append(nil, binary.NativeEndian, slices.Concat(values, inputs.RawMatrix().Data))), 0o600))
		for _, labels := range []int{50, 100, 200, 400, 800, 1600, 3200, 6400, 12800} {
			for _, c := range numbers(*cores) {
				if runtime.GOMAXPROCS(c); labels > n/2 {
					continue
				}
				ours, theirs, ratio := typical(time.Second, each(numberRound(inputs, values, labels))), "", ""
				if *python != "" && labels <= mostPeerLabels {
					took := peerTime("al/bench/peers/number_speed.py", inScratch("pool.f64"), strconv.Itoa(labels))
					theirs, ratio = ms(took), fmt.Sprintf("%.1f", took.Seconds()/ours.Seconds())
				}
				printRow(n, labels, c, ms(ours), theirs, ratio)
			}
		}
	}
}

// numberRound is like [task.rounds] for a campaign whose first rows have their values.
func numberRound(x *mat.Dense, values []float64, labels int) func() {
	known := make([]string, len(values))
	for row := range labels {
		known[row] = fmt.Sprint(values[row])
	}
	job := al.NewCampaign(must(os.MkdirTemp(scratch, "job"))+"/job.labels", data.FromLabelled(x, known), al.Numbers())
	row := must(job.Suggest(1)).Rows[0]
	return func() {
		check(job.Label(row, fmt.Sprint(values[row])))
		row = must(job.Suggest(1)).Rows[0]
	}
}
