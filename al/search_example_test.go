package al_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/data/tickets"
)

func ExampleFind() {
	folder, _ := os.MkdirTemp("", "search")
	defer os.RemoveAll(folder)
	truth, _ := data.Labels(tickets.Hazards(), nil) // in place of a reader
	job := al.NewCampaign(filepath.Join(folder, "hazards.labels"), data.With(tickets.Hazards(), data.HideLabels()),
		al.Find("hazard"), al.SearchWords("fire", "burn"), al.Recall(0.9))
	for {
		status, err := job.Status()
		if err != nil {
			panic(err)
		}
		if status.Stop {
			fmt.Println(status.Reason)
			return
		}
		batch, _ := job.Suggest(25)
		for _, row := range batch.Rows {
			if err := job.Label(row, truth[row]); err != nil {
				panic(err)
			}
		}
	}
	// Output: with 95% confidence, you have found at least 90% of the rows of class "hazard"
}

func ExampleCompare_search() {
	c, err := al.Compare(tickets.Hazards(), al.Plan{Find: "hazard", Labels: 300, Repeats: 3})
	if err != nil {
		panic(err)
	}
	saved, _ := c.LabelsSaved("Search")
	fmt.Println("saves over half of the 1,500 rows:", saved.Mean > 750)
	// Output: saves over half of the 1,500 rows: true
}
