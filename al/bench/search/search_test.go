package main

import (
	"strings"
	"testing"
)

func TestTheRatioIsThePeersLabelsOverOurs(t *testing.T) {
	// Of 9 rows, 50%, 80% and 90% are the 5th, 8th and 9th.
	ours := map[string][]outcome{"t": {{total: 9, foundAt: []int{1, 2, 3, 4, 10, 11, 12, 20, 40}}}}
	got := spending(ours, map[string]map[string][]float64{"peer": {"t": {10, 40, 160}}})
	if row := strings.Join(got.Rows[0], " "); row != "t 1 10.0 20.0 40.0 2.00" {
		t.Errorf("got %s", row)
	}
}
