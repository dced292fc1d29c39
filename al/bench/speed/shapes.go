package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/plot"
	"github.com/querist-al/querist/al/strategy"
	"github.com/querist-al/querist/al/stream"
)

// Unless its name says otherwise, a shape has 20,000 rows, 16 columns, 3 classes
// and 200 labels.
var shapeNames = []any{"50 rows", "768 columns", "50 classes", "2,000 labels", "Categorical", "Equal rows"}

func shapeTasks() []task {
	const n = 20_000
	categorical, equal := gaussianTask(n, 120, 3, 200), gaussianTask(n, 16, 3, 200)
	rng := rand.New(rand.NewPCG(2, 2))
	for i := range n {
		row := categorical.x.RawRowView(i)
		clear(row[4:])
		for j := 4; j < len(row); j += 4 { // 29 one-hot columns of four levels
			row[j+rng.IntN(4)] = 1
		}
		equal.x.SetRow(i, equal.x.RawRowView(i%50))
	}
	return []task{
		gaussianTask(50, 16, 3, 10), gaussianTask(n, 768, 3, 200), gaussianTask(n, 16, 50, 200),
		gaussianTask(n, 16, 10, 2000), categorical, equal,
	}
}

func shapes() {
	tasks := shapeTasks()
	row := func(name string, setUp func(t task) (prepare func() func())) {
		if !strings.Contains(name, *only) {
			return
		}
		cells := []any{name}
		for _, t := range tasks {
			cells = append(cells, ms(typical(100*time.Millisecond, setUp(t))))
		}
		printRow(cells...)
	}
	newJob := func(t task, m al.Method) *al.Campaign {
		return al.NewCampaign(inScratch(fmt.Sprint(rand.Uint64())), t.source(t.labels), al.Using(m))
	}
	printHeader(append([]any{"Milliseconds"}, shapeNames...)...)

	row("Cold start, the default", func(t task) func() func() { return each(func() { must(newJob(t, al.Method{}).Suggest(10)) }) })
	row("The first label in a process", func(t task) func() func() {
		return func() func() { return must(t.rounds(newJob(t, al.Method{Strategy: strategy.Random{}}))) }
	})
	methods := []al.Method{{}, logistic, {Learner: learner.Reweighted{}}, {Learner: learner.RBA{}}, {Learner: learner.RBA{}, Strategy: strategy.DensityRatio{}}}
	for _, s := range []strategy.Strategy{
		strategy.Random{}, strategy.Entropy{}, strategy.LeastConfidence{}, strategy.Committee{}, strategy.ModelChange{},
		strategy.ErrorReduction{}, strategy.InformationDensity{}, strategy.CoreSet{}, strategy.TypiClust{}, strategy.BADGE{},
	} {
		methods = append(methods, al.Method{Learner: learner.Logistic{}, Strategy: s})
	}
	for _, m := range append(methods, al.Method{Strategy: strategy.BALD{}}, al.Method{Strategy: strategy.EPIG{}}) {
		row("Round, "+m.String(), func(t task) func() func() {
			round := must(t.rounds(newJob(t, m)))
			round() // the first label has its own row
			return each(round)
		})
	}
	row("Status", func(t task) func() func() { return each(func() { must(newJob(t, al.Method{}).Status()) }) })
	row("Export", func(t task) func() func() {
		return func() func() {
			check(os.RemoveAll(inScratch("export.csv"))) // it is another campaign's
			return func() { must(newJob(t, al.Method{}).Export(inScratch("export.csv"))) }
		}
	})
	for _, e := range []density.Estimator{density.KDE{}, density.ULSIF{}, density.KLIEP{}, density.Classifier{}} {
		row(fmt.Sprint("Ratio, ", e), func(t task) func() func() {
			return each(func() { must(must(e.FitRatio(t.labelled(), t.x)).SourceOverTarget(t.x)) })
		})
	}
	row("Shift report", func(t task) func() func() {
		return each(func() { must(density.Shift(data.FromMatrix(t.labelled()), data.FromMatrix(t.x))) })
	})
	row("First read of a CSV", func(t task) func() func() {
		t.writeCSV(inScratch("pool.csv"))
		return func() func() {
			emptyCache()
			return read("pool.csv")
		}
	})
	row("Probability map", func(t task) func() func() {
		run := must(al.Trace(t.source(len(t.classes)), logistic, al.Plan{Labels: 20}))
		return each(func() { check(plot.Save(inScratch("map.svg"), must(plot.Queries(run)))) })
	})
	for _, m := range []stream.Method{stream.Newton{}, stream.Rule{}, stream.CAL{}, stream.DHM{}, stream.IWAL{}} {
		row(fmt.Sprint("Stream pass, ", m), func(t task) func() func() {
			pool := must(data.FromMatrix(t.x).Load())
			return each(func() {
				l := must(m.Start(stream.QuantileStumps(pool, 32), 0))
				check(stream.Feed(l, pool, 0, func(row int) bool { return t.classes[row]%2 == 0 }))
			})
		})
	}
}

func (t task) labelled() mat.Matrix { return t.x.Slice(0, t.labels, 0, t.x.RawMatrix().Cols) }
