package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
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

// cells runs a notebook in which every cell notes the time as it ends, so that
// the times between them are the whole wait: compiling, linking, running and showing.
func cells() {
	const repeats = 7
	t := gaussianTask(1_000_000, 16, 3, 200)
	t.writeCSV(inScratch("pool.csv"))
	emptyCache()
	journal := t.journal(data.File(inScratch("pool.csv")))
	check(os.Unsetenv("XDG_CACHE_HOME"))

	kinds := []struct{ name, code string }{
		{"Empty", ""},
		{"Load a built-in table, suggest a row and draw a chart", `
			wine := nb.Must(data.Wine().Load())
			nb.Show(al.NewCampaign("wine.labels", data.With(wine, data.HideLabels())).Suggest(1))
			nb.Show(plot.XY{Points: []plot.Points{plot.Scatter("Wine", wine.Matrix().Slice(0, wine.Len(), 0, 2), plot.Dots)}})`},
		{"Reopen a million-row campaign and suggest ten rows", fmt.Sprintf(`nb.Show(al.NewCampaign(%q, data.File("pool.csv")).Suggest(10))`, journal)},
		{"Compare six curves on wine, 30 splits of 40 labels", `nb.Show(al.Compare(data.Wine(), al.Plan{Labels: 40}))`},
	}
	sources := []string{cellDeclarations}
	for i := range repeats * len(kinds) {
		// The number makes each cell an edit, which the build cache cannot serve.
		sources = append(sources, fmt.Sprintf("%%%%\n%s\nstamp(%d)", kinds[i/repeats].code, i))
	}
	writeNotebook(inScratch("cells.ipynb"), sources)
	cmd := exec.Command("go", "run", "./kernel-setup", "run", "-out", scratch, inScratch("cells.ipynb"))
	if out, err := cmd.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}

	stamps := numbers(strings.Join(strings.Fields(string(must(os.ReadFile(inScratch("stamps"))))), ","))
	printHeader("Cell", "Median wait (ms)")
	for k, kind := range kinds {
		var waits []time.Duration
		for i := k*repeats + 2; i < (k+1)*repeats; i++ { // the first two warm the caches
			waits = append(waits, time.Duration(stamps[i]-stamps[i-1])*time.Microsecond)
		}
		printRow(kind.name, ms(median(waits)))
	}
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
