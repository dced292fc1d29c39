package data_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/querist-al/querist/al/data"
)

// column returns a table whose column v has the values, three times over.
func column(values []string, opts ...data.Option) data.Source {
	var rows [][]string
	for _, v := range slices.Repeat(values, 3) {
		rows = append(rows, []string{"0.5", v})
	}
	return data.With(data.Records([]string{"x", "v"}, rows), opts...)
}

func TestSpellingsMergeOnlyWhereOneIsASlip(t *testing.T) {
	const stops = ""
	for values, want := range map[string]string{
		"yes|Yes|YES|no|No|NO":      "NO|YES",
		"Male|male |female":         "female|Male",
		"y|Y|n|N":                   "N|Y",
		"m|M|F|f":                   "F|M",
		"us|US|de":                  "de|US",
		"ham.|ham|New  York":        "ham|New  York",
		"iPhone|iphone":             "iPhone",
		"1|1.0|+1|0|0.0":            "0|1",
		"1.000e+00|2.000e+00|2":     "1|2",
		"TRUE|true|False":           "False|TRUE",
		"1.10|1.2":                  "1.10|1.2",
		"AA|Aa|aa":                  "AA|Aa|aa",
		"hid|hId|had|hAd":           "hAd|had|hId|hid",
		"0071|071|4.1|4.10":         "4.1|4.10|0071|071",
		"hid|hId":                   stops,
		"a|A|b":                     stops,
		"Co|CO":                     stops,
		"type a|type A":             stops,
		"1.1|1.10":                  stops,
		"71|071":                    stops,
		"100|1E2x|1E2|1e2":          stops,
		"$5|€5":                     stops,
		"a0B5000AbCde|a0B5000aBcde": stops,
	} {
		t.Run(values, func(t *testing.T) {
			spelt := strings.Split(values, "|")
			for range 2 {
				slices.Reverse(spelt)
				if want == stops {
					refused(t, column(spelt, data.Label("v")), `column "v"`, "data.ExactSpelling", "data.MergeClasses")
					refused(t, column(spelt, data.Categorical("v")), "data.ExactSpelling", "data.MergeSpellings")
					continue
				}
				table := load(t, column(spelt, data.Label("v")))
				same(t, "classes", strings.Join(table.Classes(), "|"), want)
				names, _ := load(t, column(spelt, data.Categorical("v"))).Categories("v")
				same(t, "categories", names, table.Classes())
				for row, v := range spelt {
					one, err := restored(t, table).Encode(data.Records([]string{"x", "v"}, [][]string{{"1", v}}))
					if err != nil || labelsOf(one)[0] != labelsOf(table)[row] {
						t.Errorf("%q alone is read otherwise: %v", v, err)
					}
				}
			}
			exact := load(t, column(spelt, data.Label("v"), data.ExactSpelling("v")))
			same(t, "exact classes", len(exact.Classes()), len(spelt))
			same(t, "keys", load(t, column(spelt, data.ExactSpelling("v"))).Keys(), load(t, column(spelt, data.Drop("v"))).Keys())
		})
	}
}

func TestOptionsSettleSpellings(t *testing.T) {
	classes := func(values string, opts ...data.Option) string {
		return classCounts(load(t, column(strings.Split(values, "|"), append(opts, data.Label("v"))...)))
	}
	same(t, "merged classes", classes("a|A|b", data.MergeClasses("a", "A")), "a=6 b=3")
	same(t, "merged spellings", classes("a|A|071|71", data.MergeSpellings("v")), "071=6 A=6")
	same(t, "markers", classes("EU|NA|?|", data.ExactSpelling("v")), "?=3 EU=3 NA=3")
	same(t, "less a marker", classes("EU|NA|?|", data.ExactSpelling("v"), data.Gaps("?")), "EU=3 NA=3")
	same(t, "one of two", classes("AA|Aa|aa", data.OneVsRest("Aa")), "Aa=3 rest=6")

	late := "x,v\n" + strings.Repeat("0.5,1.1\n0.5,2\n", 40_000) + "0.5,1.10\n" + strings.Repeat("0.5,2\n", 20)
	path := write(t, late)
	for range 2 { // the second read is cached
		refused(t, data.File(path, data.Label("v")), `"1.1", "1.10"`, "line 80002")
	}
}

func TestTheReportListsEveryMerge(t *testing.T) {
	values := []string{"true", "TRUE", "1", "1.0"}
	for _, word := range []string{"red", "green", "blue", "pink", "grey"} {
		values = append(values, word, strings.ToUpper(word))
	}
	report := load(t, column(values)).String()
	same(t, "merges", strings.Count(report, "is read as"), len(values)/2)
}

func TestFindClass(t *testing.T) {
	classes := []string{"spam", "1.1", "2", "071", "hid", "hId", "a", "TRUE"}
	for name, want := range map[string]int{
		"Spam ": 0, "SPAM.": 0, "1,1": 1, "2.0": 2, "+2": 2, " hId": 5, "True": 7,
		"1.10": -1, "71": -1, "0071": -1, "HID": -1, "A": -1, "02": -1, "": -1, "1": -1,
	} {
		same(t, fmt.Sprintf("%q", name), data.FindClass(classes, name), want)
	}
}
