package data_test

import (
	"fmt"
	"log"

	"github.com/querist-al/querist/al/data"
)

func ExampleFile() {
	table, err := data.File("testdata/orders.csv", data.Label("returned")).Load()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table.Len(), table.Features(), table.Classes())
	fmt.Println(table.Record(1), table.Matrix().RawRowView(1))
	// Output:
	// 4 [price channel=web] [no yes]
	// [1002  shop No] [15 0]
}

func ExampleWith() {
	large := data.Where(func(r data.Row) bool { return r.Number("sepal_length") > 5.5 })
	table, err := data.With(data.Iris(), data.OneVsRest("setosa"), large).Load()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table.Len(), table.Classes())
	// Output: 91 [rest setosa]
}

func ExampleError() {
	_, err := data.File("testdata/orders.csv", data.Label("retruned")).Load()
	fmt.Println(err)
	// Output: testdata/orders.csv: there is no column "retruned"; did you mean "returned"? The columns are "order_id", "price", "channel", "returned"
}

func ExampleTable_Subset() {
	table, _ := data.Records([]string{"age", "town"}, [][]string{{"20", "Bath"}, {"40", "York"}, {"", "Bath"}, {"90", "Hull"}}).Load()
	pool := table.Subset([]int{0, 1})
	test, _ := pool.Match(table.Subset([]int{2}))
	fmt.Println(test.Features(), test.Matrix().RawRowView(0))
	// Output: [age town=York] [30 0]
}

// Sentences are found to be free text without an option. Text settles a column of short phrases.
func ExampleText() {
	notes := data.Records([]string{"note", "weight"}, [][]string{{"box torn", "1.5"}, {"box wet", "2"}, {"lid torn", "4"}})
	for _, src := range []data.Source{data.With(notes, data.Categorical("note")), data.With(notes, data.Text("note"))} {
		table, err := src.Load()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(table.TextColumns(), table.Features()[0])
	}
	// Output:
	// [] note=box torn
	// [note] note: topic 1
}
