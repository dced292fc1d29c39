package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
)

// featureCells read the files that writeFeatureFiles leaves.
var featureCells = []cell{
	{"Text: suggest", `nb.Show(al.NewCampaign("text.labels", data.File("text.csv", data.Drop("class"))).Suggest(10))`},
	{"Text: search", `nb.Show(al.NewCampaign("text.labels", data.File("text.csv", data.Drop("class")), al.Find("0")).Suggest(10))`},
	{"Text: importance", `nb.Show(nb.Must(al.LoadModel("text.model")).Importance(data.File("text.csv", data.Label("class")), al.LogLoss))`},
	{"Search", `nb.Show(al.NewCampaign("pool.labels", data.File("pool.csv"), al.Find("0")).Suggest(10))`},
	{"Search: status", `nb.Show(al.NewCampaign("pool.labels", data.File("pool.csv"), al.Find("0")).Status())`},
	{"Numbers: suggest", `nb.Show(al.NewCampaign("numbers.labels", data.File("pool.csv"), al.Numbers()).Suggest(10))`},
	{"Numbers: status", `nb.Show(al.NewCampaign("numbers.labels", data.File("pool.csv"), al.Numbers()).Status())`},
	{"Numbers: predict", `nb.Show(al.NewCampaign("numbers.labels", data.File("pool.csv"), al.Numbers()).Predict(nil))`},
	{"Save a model", `nb.Show(al.NewCampaign("pool.labels", data.File("pool.csv")).SaveModel("pool.model"))`},
	{"Load it and predict", `nb.Show(nb.Must(al.LoadModel("pool.model")).Predict(data.File("pool.csv")))`},
	{"Predict and evaluate", `
		truth := data.File("truth.csv", data.Label("class"))
		nb.Show(al.Evaluate(nb.Must(nb.Must(al.LoadModel("pool.model")).Predict(truth)), truth))`},
	{"Importance", `nb.Show(nb.Must(al.LoadModel("pool.model")).Importance(data.File("truth.csv", data.Label("class")), al.LogLoss))`},
	{"Re-attach labels to a rounded table", `
		nb.Show(os.WriteFile("moved.labels", nb.Must(os.ReadFile("pool.labels")), 0o600))
		nb.Show(len(nb.Must(al.NewCampaign("moved.labels", data.File("rounded.csv")).Labels())))`},
}

// features times each job in a notebook cell, at several sizes, with 200 labels.
func features() {
	chosen := slices.DeleteFunc(slices.Clone(featureCells), func(c cell) bool { return !strings.Contains(c.name, *only) })
	printHeader("Job", "Rows", "The calls (ms)", "The cell (ms)")
	for _, n := range numbers(cmp.Or(*rows, "2000,200000")) {
		folder := inScratch(strconv.Itoa(n)) + "/"
		check(os.Mkdir(folder, 0o700))
		writeFeatureFiles(folder, n)
		for i, took := range timeCells(folder, chosen, 3) {
			printRow(chosen[i].name, n, ms(took.calls), ms(took.wait))
		}
	}
}

func writeFeatureFiles(folder string, n int) {
	t := gaussianTask(n, 16, 3, 200)
	t.writeCSV(folder + "pool.csv")
	t.writeTable(folder+"truth.csv", 6, true)
	t.writeTable(folder+"rounded.csv", 3, false)
	writeMessages(folder+"text.csv", n, true)
	label := func(name string, table data.Source, answer func(row int) string, opts ...al.Option) {
		job := al.NewCampaign(folder+name+".labels", table, opts...)
		for row := range t.labels {
			check(job.Label(row, answer(row)))
		}
		check(job.SaveModel(folder + name + ".model"))
	}
	label("pool", data.File(folder+"pool.csv"), t.class)
	label("numbers", data.File(folder+"pool.csv"), func(row int) string { return fmt.Sprint(t.x.At(row, 0) + float64(t.classes[row])) }, al.Numbers())
	label("text", data.File(folder+"text.csv", data.Drop("class")), subject)
}
