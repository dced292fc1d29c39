package main

import (
	"strings"
	"testing"

	"github.com/querist-al/querist/al/data"
)

func TestTheAdviceComesInTimeOnEasyTablesAndNeverOnACoin(t *testing.T) {
	tables := []table{fixed("wdbc", data.WDBC()), rare("rare", 5, 1), coin("coin", 2)}
	p := protocol{first: 1, repeats: 1, most: 200}
	runs, err := p.measure(tables)
	if err != nil {
		t.Fatal(err)
	}
	summary := p.summarise(tables, runs).String()
	if tosses := runs[2][0]; tosses.stop > 0 || 2*tosses.noSignal < tosses.checks || !strings.Contains(summary, "in 2 of 3 runs. In 2 of those") {
		t.Error(summary)
	}
}
