package learner_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
)

// Two labels are enough where the unlabelled rows show two clumps.
func ExampleGP() {
	x := mat.NewDense(40, 1, nil)
	for i := range 20 {
		x.Set(i, 0, float64(i))
		x.Set(20+i, 0, float64(30+i))
	}
	pool, err := learner.NewPool(x, 1)
	if err != nil {
		log.Fatal(err)
	}
	model, err := learner.GP{}.Fit(learner.Sample{Pool: pool, Rows: []int{0, 20}, Labels: []int{0, 1}, Classes: 2})
	if err != nil {
		log.Fatal(err)
	}
	// 17 is nearer to the label at 30 than to the one at 0.
	p, err := learner.Proba(model, mat.NewDense(1, 1, []float64{17}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("class 0:", p.At(0, 0) > 0.5)
	// Output: class 0: true
}

// A table's Inputs carry its free text, so the model knows other forms of a word too.
func ExampleGP_text() {
	messages := func(texts ...string) data.Source {
		var rows [][]string
		for _, text := range texts {
			rows = append(rows, []string{text})
		}
		return data.With(data.Records([]string{"message"}, rows), data.Text("message"))
	}
	table, err := messages(
		"please refund the invoice", "the parcel is late",
		"my invoice is wrong", "a refund for this invoice", "invoices and refunds", "refunded twice",
		"my parcel is wet", "a late courier lost this parcel", "parcels and couriers", "courier never came",
	).Load()
	if err != nil {
		log.Fatal(err)
	}
	pool, err := learner.NewPool(table.Inputs(), 1)
	if err != nil {
		log.Fatal(err)
	}
	model, err := learner.GP{}.Fit(learner.Sample{Pool: pool, Rows: []int{0, 1}, Labels: []int{0, 1}, Classes: 2})
	if err != nil {
		log.Fatal(err)
	}
	later, err := table.Match(messages("Refunding invoices", "Parcel with the courier"))
	if err != nil {
		log.Fatal(err)
	}
	p, err := learner.Proba(model, later.Inputs())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("class 0:", p.At(0, 0) > 0.5, p.At(1, 0) > 0.5)
	// Output: class 0: true false
}
