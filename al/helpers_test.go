package al_test

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
)

var logistic = al.Method{Learner: learner.Logistic{}}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func errOf[T any](_ T, err error) error { return err }

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got error %v, want one that says %q", err, words)
	}
}

// desk is a folder with a table in it and room for a journal.
type desk struct {
	t                      *testing.T
	folder, table, journal string
}

// newDesk writes a table with the columns x and y.
func newDesk(t *testing.T, lines []string) desk {
	folder := t.TempDir()
	d := desk{t, folder, filepath.Join(folder, "rows.csv"), filepath.Join(folder, "rows.labels")}
	d.write("x,y", lines)
	return d
}

func (d desk) write(header string, lines []string) {
	check(d.t, os.WriteFile(d.table, []byte(header+"\n"+strings.Join(lines, "\n")+"\n"), 0o600))
}

// open returns the campaign as a new cell would see it.
func (d desk) open(opts ...al.Option) *al.Campaign {
	return al.NewCampaign(d.journal, data.File(d.table), opts...)
}

// entries counts the journal's lines after its header, its list of columns and its table.
func (d desk) entries() int { return len(readCSV(d.journal)) - 3 }

// points returns n distinct lines of two numbers.
func points(n int) (lines []string) {
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range n {
		lines = append(lines, fmt.Sprintf("%.4f,%.4f", float64(4*(i%2))+rng.NormFloat64(), rng.NormFloat64()))
	}
	return lines
}

func readCSV(path string) [][]string {
	text := strings.TrimPrefix(string(must(os.ReadFile(path))), "\ufeff")
	return must(csv.NewReader(strings.NewReader(text)).ReadAll())
}

// hidden returns a campaign on src without its labels, and a function that
// answers the next n suggestions truthfully.
func hidden(t *testing.T, src data.Source, opts ...al.Option) (job *al.Campaign, answer func(n int)) {
	table := must(src.Load())
	job = al.NewCampaign(filepath.Join(t.TempDir(), "job.labels"), data.FromMatrix(table.Matrix()), opts...)
	return job, func(n int) {
		for range n {
			row := must(job.Suggest(1)).Rows[0]
			check(t, job.Label(row, truth(table, row)))
		}
	}
}

func truth(table *data.Table, row int) string {
	class, _ := table.Class(row)
	return table.Classes()[class]
}
