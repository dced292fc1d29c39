package data_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/querist-al/querist/al/data"
)

func TestARFFValuesAreSplitAsWekaSplitsThem(t *testing.T) {
	const header = "@relation r\n@attribute x numeric\n@attribute pet {cat 'big dog',, 'a,b'}\n@attribute z real % a remark\n@data\n"
	for row, want := range map[string]string{
		"1 cat 2":                 "1|cat|2",
		",1,,  cat ,\t,2,":        "1|cat|2",
		"1\t'big dog' 2 {0.5} %x": "1|big dog|2",
		`1,"a,b",?`:               "1|a,b|",
		"?,?,?":                   "||",
		"{0 1 2 3}":               "1|cat|3",
		"{ 1,'a,b' ,, 2 ? }, {2}": "0|a,b|",
		"{}":                      "0|cat|0",
		"1,,2":                    "1||2", // which Weka refuses
	} {
		_, rows, err := data.Cells(write(t, header+row+"\n"))
		if err != nil || strings.ReplaceAll(strings.Join(rows[0], "|"), "\u200b", "") != want {
			t.Errorf("%s is %q, error %v", row, rows, err)
		}
	}
	refused(t, data.File(write(t, header+"1,cat,2\n\n1,Cat,2\n")), `line 8 (row 1), column "pet"`, `"Cat" is not among the values`)
	same(t, "unquoted spaces", read(t, "@attribute x real\n@attribute y {very good, bad}\n@data\n1.5,very good\n").Record(0), []string{"1.5", "very good"})
}

func TestAnARFFDateHasItsDeclaredPattern(t *testing.T) {
	file := func(pattern, value string) string {
		return fmt.Sprintf("@relation r\n@attribute at date %q\n@attribute x real\n@data\n%q,1\n?,2\n", pattern, value)
	}
	for _, c := range [][3]string{ // as Weka reads them
		{"dd/MM/yyyy", "01/02/2024", "2024-02-01"},
		{"MM/dd/yyyy", "1/2/2024", "2024-01-02"},
		{"MM.dd.yy", "01.02.24", "2024-01-02"},
		{"yyyyMMddHHmm", "202402011345", "2024-02-01 13:45:00"},
		{"yyyy-MM-dd'T'HH:mm:ss.SSSZ", "2024-02-01T00:30:00.250+0100", "2024-01-31 23:30:00.25"},
		{"EEE, d MMMM yyyy h:mm a", "Thu, 1 February 2024 1:45 PM", "2024-02-01 13:45:00"},
		{"yyyy-DDD", "2024-060", "2024-02-29"},
		{"yyyy-MM", "2024-02", "2024-02-01"},
		{"HH:mm", "13:45", "13:45:00"},
	} {
		same(t, c[0], read(t, file(c[0], c[1])).Record(0)[0], c[2])
		if c[0] != "dd/MM/yyyy" {
			plain := read(t, fmt.Sprintf("at,x\n%q,1\n?,2\n", c[1]), data.DayFirst(false))
			same(t, c[0]+": the keys rest on the text", read(t, file(c[0], c[1])).Keys(), plain.Keys())
		}
	}
	same(t, "keys of a date in either order", read(t, file("dd/MM/yyyy", "01/02/2024")).Keys(), read(t, "at,x\n2024-02-01,1\n?,2\n").Keys())
	refused(t, data.File(write(t, file("yyyy-MM-dd", "2024-02-30"))), "line 5", `declared pattern "yyyy-MM-dd"`)
	refused(t, data.File(write(t, file("yyyy-ww", "2024-05"))), "line 2", "the letter w")
}

func TestAReducedARFFFileStillMatchesAndKeepsItsKeys(t *testing.T) {
	header := lines(3000, func(j int) string { return fmt.Sprintf("@attribute a%d {no,yes}", j) }) + "@data\n"
	small, large := read(t, header+"{1 yes}\n{2 yes}\n"), read(t, header+strings.Repeat("{1 yes}\n", 3000))
	same(t, "columns", large.Columns(), []string{"a1"})
	same(t, "key", large.Keys()[0], small.Keys()[0])
	matched, err := small.Match(large)
	if err != nil {
		t.Fatal(err)
	}
	same(t, "features", matched.Matrix().RawRowView(0), small.Matrix().RawRowView(0))
}

func TestDeclaredARFFValuesAreExactAndOnlyABareQuestionMarkIsMissing(t *testing.T) {
	values := []string{"NA", "'?'", "071", "71", "1.1", "1.10", "a", "A", "?"}
	text := "@attribute x real\n@attribute s string\n@attribute y {" + strings.Join(values[:8], ",") + "}\n@data\n" +
		lines(len(values), func(i int) string { return fmt.Sprintf("%d.5,%s,%s", i, []string{"NA", "12", "?"}[i%3], values[i]) })
	table := read(t, text, data.Label("y"))
	same(t, "labels", labelsOf(table), []string{"NA", "?", "071", "71", "1.1", "1.10", "a", "A", ""})
	names, index := table.Categories("s")
	same(t, "strings", fmt.Sprint(names, index[:3]), "[12 NA] [1 0 -1]")
	empty := read(t, "@attribute y {a,b}\n@attribute x real\n@data\na,1.5\n?,?\nb,2\n", data.Label("y"))
	same(t, "a row of missing values", fmt.Sprint(empty.Classes(), empty.Len()), "[a b] 3")
}
