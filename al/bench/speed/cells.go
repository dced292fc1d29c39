package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/querist-al/querist/al/data"
)

const cellDeclarations = `import (
	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/nb"
	"github.com/querist-al/querist/al/plot"
)

func stamp(cell int) {
	f, _ := os.OpenFile("stamps", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	fmt.Fprintln(f, time.Now().UnixMicro())
}`

// A cell is some code to time in a notebook.
type cell struct{ name, code string }

// cellTime is how long a cell's calls take, and the whole wait, with compiling, linking and showing.
type cellTime struct{ calls, wait time.Duration }

func cells() {
	t := gaussianTask(1_000_000, 16, 3, 200)
	t.writeCSV(inScratch("pool.csv"))
	kinds := []cell{
		{"Empty", ""},
		{"Load a built-in table, suggest a row and draw a chart", `
			wine := nb.Must(data.Wine().Load())
			nb.Show(al.NewCampaign("wine.labels", data.With(wine, data.HideLabels())).Suggest(1))
			nb.Show(plot.XY{Points: []plot.Points{plot.Scatter("Wine", wine.Matrix().Slice(0, wine.Len(), 0, 2), plot.Dots)}})`},
		{"Reopen a million-row campaign and suggest ten rows", fmt.Sprintf(`nb.Show(al.NewCampaign(%q, data.File("pool.csv")).Suggest(10))`, t.journal(data.File(inScratch("pool.csv"))))},
		{"Compare six curves on wine, 30 splits of 40 labels", `nb.Show(al.Compare(data.Wine(), al.Plan{Labels: 40}))`},
	}
	printHeader("Cell", "Median wait (ms)")
	for i, took := range timeCells(scratch, kinds, 5) {
		printRow(kinds[i].name, ms(took.wait))
	}
}

// timeCells runs each cell in a folder so many times, after once to warm the caches, and
// returns the medians. Every cell notes the time as it starts and as it ends.
func timeCells(folder string, kinds []cell, repeats int) (medians []cellTime) {
	sources := []string{cellDeclarations}
	for i := range (1 + repeats) * len(kinds) {
		// The number makes each cell an edit, which the build cache cannot serve.
		sources = append(sources, fmt.Sprintf("%%%%\nstamp(%d)\n%s\nstamp(0)", i, kinds[i/(1+repeats)].code))
	}
	notebook := filepath.Join(folder, "cells.ipynb")
	writeNotebook(notebook, sources)
	if out, err := exec.Command("go", "run", "./kernel-setup", "run", "-out", folder, notebook).CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	stamps := numbers(strings.Join(strings.Fields(string(must(os.ReadFile(filepath.Join(folder, "stamps"))))), ","))
	for runs := range slices.Chunk(stamps, 2*(1+repeats)) {
		var calls, waits []time.Duration
		for end := 3; end < len(runs); end += 2 {
			calls = append(calls, time.Duration(runs[end]-runs[end-1])*time.Microsecond)
			waits = append(waits, time.Duration(runs[end]-runs[end-2])*time.Microsecond)
		}
		medians = append(medians, cellTime{median(calls), median(waits)})
	}
	return medians
}

func writeNotebook(path string, sources []string) {
	type object = map[string]any
	var cells []object
	for i, source := range sources {
		cells = append(cells, object{
			"cell_type": "code", "id": fmt.Sprint("cell", i), "source": source,
			"metadata": object{}, "outputs": []any{}, "execution_count": nil,
		})
	}
	notebook := object{"cells": cells, "metadata": object{}, "nbformat": 4, "nbformat_minor": 5}
	check(os.WriteFile(path, must(json.Marshal(notebook)), 0o600))
}
