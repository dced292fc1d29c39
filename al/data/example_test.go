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
