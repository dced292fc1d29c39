package data_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/querist-al/querist/al/data"
)

func measured(targets ...string) data.Source {
	var rows [][]string
	for i, target := range targets {
		rows = append(rows, []string{[]string{"0.5", "1.5", "0.25"}[i%3], target})
	}
	return data.Records([]string{"x", "y"}, rows)
}

func TestTargetReadsNumbersAndLeavesBlanksUnlabelled(t *testing.T) {
	src := data.With(measured("12.50", "", "NA", "-3", "1e6", "-"), data.Target("y"))
	table, err := src.Load()
	if err != nil {
		t.Fatal(err)
	}
	labels, err := data.Labels(src, nil)
	if want := []string{"12.5", "", "", "-3", "1000000", ""}; err != nil || !slices.Equal(labels, want) {
		t.Errorf("the labels are %q, %v; want %q", labels, err, want)
	}
	if v, ok := table.Subset([]int{3}).Target(0); !ok || v != -3 || !table.NumericTarget() || len(table.Classes()) > 0 || len(table.Columns()) != 1 {
		t.Errorf("row 3 has %v, %v, in a table with the classes %q and columns %q", v, ok, table.Classes(), table.Columns())
	}
	if other, err := table.Match(measured("pending", "4")); err != nil || other.Label(0) != "" || other.Label(1) != "4" {
		t.Errorf("a table that is only to be predicted was not read leniently: %v", err)
	}
	if _, err := data.Labels(measured("pending", "4"), table.Encoder()); err == nil {
		t.Error("a word passed for a true value")
	}
}

func TestTargetRefusesWhatIsNoNumber(t *testing.T) {
	for _, text := range []string{"high", "Inf", "<0.5", "2024-01-02", "1e200"} {
		_, err := data.With(measured("1.5", text, "2"), data.Target("y")).Load()
		if err == nil || !strings.Contains(err.Error(), `row 1`) || !strings.Contains(err.Error(), `column "y"`) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestParseTarget(t *testing.T) {
	table, err := measured("1", "2").Load()
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"12.5": "12.5", " 12,5 ": "12.5", "0,125": "0.125", "1.234": "1.234", "1.234,5": "1234.5", "1,234.5": "1234.5", "−3": "-3", "2e3": "2000", "-0": "0",
		"1,234": "", "": "", "twelve": "", "inf": "", "NaN": "", "1e999": "", "1e200": "", "12 kg": "",
	} {
		if got, err := table.ParseTarget(text); got != want || (err == nil) != (want != "") {
			t.Errorf("ParseTarget(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}
