package al_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
)

func ExampleCompare() {
	c, err := al.Compare(data.Wine(), al.Plan{Labels: 40, Methods: []al.Method{{Learner: learner.RBA{}}}})
	if err != nil {
		log.Fatal(err)
	}
	saved, _ := c.LabelsSaved("RBA + margin")
	fmt.Println("clearly fewer labels than random:", saved.Low > 0)
	// Output: clearly fewer labels than random: true
}

func ExampleCampaign() {
	folder, err := os.MkdirTemp("", "campaign")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	flowers := data.With(data.Iris(), data.HideLabels())
	path := filepath.Join(folder, "flowers.labels")

	job := al.NewCampaign(path, flowers, al.Classes("setosa", "versicolor", "virginica"))
	fmt.Println(job.Label(0, "Setosa"))
	fmt.Println(job.Label(1, "setsoa"))

	// A later process finds the answer.
	fmt.Println(al.NewCampaign(path, flowers).Labels())
	// Output:
	// <nil>
	// row 1: "setsoa" is not one of the classes ["setosa" "versicolor" "virginica"]; check the spelling, or add it to al.Classes
	// map[0:setosa] <nil>
}

func ExampleLoadModel() {
	folder, _ := os.MkdirTemp("", "querist")
	defer os.RemoveAll(folder)
	job := al.NewCampaign(folder+"/iris.labels", data.Iris())
	if err := job.SaveModel(folder + "/iris.model"); err != nil {
		panic(err)
	}

	model, _ := al.LoadModel(folder + "/iris.model")
	p, _ := model.Predict(data.Records(model.Columns(), [][]string{{"5.0", "3.4", "", "0.2"}}))
	fmt.Println(p.Class(0))
	// Output: setosa
}

func ExampleEvaluate() {
	third := func(wanted bool) data.Source {
		return data.With(data.Wine(), data.Where(func(r data.Row) bool { return (r.Index%3 == 0) == wanted }))
	}
	p, _ := al.Adapt(learner.Logistic{}, third(true), third(false))
	e, _ := al.Evaluate(p, third(false))
	fmt.Println(e.Rows, e.Accuracy.Low > 0.85)
	// Output: 118 true
}
