package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
)

// task is a table of numbers whose classes are known, and may be hidden.
type task struct {
	x       *mat.Dense
	classes []uint8
	labels  int // the first rows, which start out labelled
}

// gaussianTask has standard normal columns, to six decimals. A row's class is
// the largest of its first values, after noise of the same size.
func gaussianTask(rows, columns, classes, labels int) task {
	rng := rand.New(rand.NewPCG(1, uint64(rows)))
	t := task{x: mat.NewDense(rows, columns, nil), classes: make([]uint8, rows), labels: labels}
	for i := range rows {
		row, top := t.x.RawRowView(i), math.Inf(-1)
		for j := range row {
			row[j] = math.Round(1e6*rng.NormFloat64()) / 1e6
		}
		for class := range classes {
			if score := row[class%columns] + rng.NormFloat64(); score > top {
				top, t.classes[i] = score, uint8(class)
			}
		}
	}
	return t
}

func (t task) class(row int) string { return strconv.Itoa(int(t.classes[row])) }

// source returns the table with the classes of its first rows showing.
func (t task) source(showing int) data.Source {
	names := make([]string, len(t.classes))
	for row := range showing {
		names[row] = t.class(row)
	}
	return data.FromLabelled(t.x, names)
}

// journal returns the path of a new journal in which src has the task's labels.
func (t task) journal(src data.Source) string {
	path := must(os.MkdirTemp(scratch, "job")) + "/job.labels"
	job := al.NewCampaign(path, src)
	for row := range t.labels {
		check(job.Label(row, t.class(row)))
	}
	return path
}

// rounds returns a function that labels the row last suggested and asks for the next.
func (t task) rounds(job *al.Campaign) (func(), error) {
	batch, err := job.Suggest(1)
	return func() {
		check(job.Label(batch.Rows[0], t.class(batch.Rows[0])))
		batch = must(job.Suggest(1))
	}, err
}

// writeCSV writes the numbers under the header x0, x1, and so on.
func (t task) writeCSV(path string) { t.writeTable(path, 6, false) }

// writeTable is like writeCSV to so many decimals, and can add the column "class".
func (t task) writeTable(path string, decimals int, classes bool) {
	f := must(os.Create(path))
	w := bufio.NewWriter(f)
	n, d := t.x.Dims()
	var line []byte
	for i := -1; i < n; i++ {
		line = line[:0]
		for j := range d {
			if i < 0 {
				line = fmt.Appendf(line, "x%d,", j)
			} else {
				line = append(strconv.AppendFloat(line, t.x.At(i, j), 'f', decimals, 64), ',')
			}
		}
		if classes && i < 0 {
			line = append(line, "class,"...)
		} else if classes {
			line = append(line, t.class(i)+","...)
		}
		line[len(line)-1] = '\n'
		must(w.Write(line))
	}
	check(w.Flush())
	check(f.Close())
}

// writeForPeer writes the files that peers_speed.py reads.
func (t task) writeForPeer() {
	check(os.WriteFile(inScratch("pool.f64"), must(binary.Append(nil, binary.NativeEndian, t.x.RawMatrix().Data)), 0o600))
	check(os.WriteFile(inScratch("pool.classes"), t.classes, 0o600))
}

// head returns the task's first rows, of which so many start out labelled.
func (t task) head(rows, labels int) task {
	rows = min(rows, len(t.classes))
	return task{t.x.Slice(0, rows, 0, t.x.RawMatrix().Cols).(*mat.Dense), t.classes[:rows], min(labels, rows/2)}
}

// read returns a function that reads a file in the scratch folder, as far as its matrix.
func read(name string) func() { return func() { must(data.File(inScratch(name)).Load()).Matrix() } }

// emptyCache gives the library a new, empty folder for parsed tables.
func emptyCache() {
	check(os.RemoveAll(inScratch("cache")))
	check(os.Setenv("XDG_CACHE_HOME", inScratch("cache")))
}
