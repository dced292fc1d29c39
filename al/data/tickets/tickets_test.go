package tickets_test

import (
	"fmt"

	"github.com/querist-al/querist/al/data/tickets"
)

func Example() {
	teams, _ := tickets.Teams().Load()
	hazards, _ := tickets.Hazards().Load()
	fmt.Println(teams.Len(), teams.TextColumns(), teams.Classes(), hazards.Classes())
	fmt.Println("the same messages:", teams.Record(1499)[1] == hazards.Record(1499)[1])
	// Output:
	// 1500 [message] [billing delivery product] [hazard safe]
	// the same messages: true
}
