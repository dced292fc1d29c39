package browser

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/notebooks/internal/rig"
)

// timeNextRow resolves to the milliseconds from the next key to the frame after the one that draws the next row.
const timeNextRow = `() => { window.took = new Promise(done => addEventListener("keydown", key => {
	new MutationObserver((_, observer) => {
		observer.disconnect();
		requestAnimationFrame(() => setTimeout(() => done(performance.now() - key.timeStamp)));
	}).observe(document.querySelector("` + liveCard + ` .querist-row"), {childList: true});
}, {once: true, capture: true})) }`

// BenchmarkNextRow answers once a second, with the default method. Run it with -benchtime 30x.
func BenchmarkNextRow(b *testing.B) {
	for _, c := range []struct {
		rows, labels int
		annotator    string
	}{{20_000, 2000, ""}, {1_000_000, 2000, ""}, {1_000_000, 2000, "ann"}} {
		b.Run(fmt.Sprintf("rows=%d/labels=%d/annotator=%s", c.rows, c.labels, c.annotator), func(b *testing.B) {
			u, page := rig.NewUser(b), newTab(b)
			classes := writePool(b, u.Path("pool.csv"), c.rows)
			job := al.NewCampaign(u.Path("pool.labels"), data.File(u.Path("pool.csv")))
			for row := range c.labels {
				rig.Check(b, job.Label(row, []string{"ham", "spam"}[classes[row]]))
			}
			u.Notebook("n.ipynb", rig.Imports("al", "al/data", "al/nb")+
				fmt.Sprintf("%%%%\nnb.Label(al.NewCampaign(\"pool.labels\", data.File(\"pool.csv\"), al.Annotator(%q)), 1000)", c.annotator))
			page.open(startLab(b, u))
			page.runAll()
			page.row()
			var took []float64
			for b.Loop() {
				time.Sleep(time.Second)
				page.MustEval(timeNextRow)
				page.press(fmt.Sprint(1 + classes[page.row()]))
				took = append(took, page.MustEval(`() => took`).Num())
			}
			b.Logf("%.0f", took)
			slices.Sort(took)
			b.ReportMetric(0, "ns/op")
			for unit, share := range map[string]float64{"median-ms": 0.5, "p90-ms": 0.9, "worst-ms": 1} {
				b.ReportMetric(took[int(share*float64(len(took)-1))], unit)
			}
		})
	}
}

// writePool writes rows of ten numbers, and returns their classes.
func writePool(b *testing.B, path string, rows int) (classes []int) {
	rng := rand.New(rand.NewPCG(1, 1))
	var table strings.Builder
	table.WriteString("a,b,c,d,e,f,g,h,i,j\n")
	for range rows {
		classes = append(classes, rng.IntN(2))
		for _, end := range ",,,,,,,,,\n" {
			fmt.Fprintf(&table, "%.3f%c", rng.NormFloat64()+float64(classes[len(classes)-1]), end)
		}
	}
	rig.Write(b, path, table.String())
	return classes
}
