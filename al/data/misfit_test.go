package data_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/querist-al/querist/al/data"
)

func TestWordsForTrueAndFalseStandForEachOther(t *testing.T) {
	pairs := [][]string{{"FALSE", "TRUE"}, {"0", "1"}, {"no", "yes"}, {"N", "Y"}, {"f", "t"}, {"0.0", "1.0"}}
	text := func(pair []string) string {
		return "x,y\n" + lines(30, func(i int) string { return pair[i%2] + "," + pair[i%3%2] })
	}
	for _, a := range pairs {
		first := read(t, text(a), data.Label("y"))
		rest := read(t, text(a), data.Label("y"), data.OneVsRest(a[1]))
		for _, b := range pairs {
			second := match(t, first, text(b))
			same(t, fmt.Sprint(a, b), rowsOf(second), rowsOf(first))
			same(t, fmt.Sprint(a, b), labelsOf(second), labelsOf(first))
			same(t, "renamed classes", labelsOf(match(t, rest, text(b))), labelsOf(rest))
			same(t, "one row", rowsOf(match(t, first, "x,z\n"+b[1]+",3\n")), [][]float64{{1}})
		}
	}
}

func TestASecondTableThatDoesNotFitIsRefused(t *testing.T) {
	text := func(n int, rows ...string) string {
		return "x,sex,ok,day,note\n" + lines(n, func(i int) string { return rows[i%len(rows)] })
	}
	first := read(t, text(200, "1.5,male,yes,2024-01-05,", "2.5,female,no,2024-02-05,")+"1,male,no,2024-01-01,7.5\n")
	e := restored(t, first)
	for second, want := range map[string]string{
		text(12, "1,M,yes,2024-01-05,", "1,W,no,2024-01-05,"):             `column "sex" has "M", "W" in 12 of 12 rows, while in table.csv it has "female", "male"`,
		text(12, ",male,yes,2024-01-05,"):                                 `column "x" has no value`,
		text(12, "1,,yes,2024-01-05,"):                                    `column "sex" has no value`,
		text(4, "1,male,1,2024-01-05,", "1,male,2,2024-01-05,"):           `column "ok" has "2"`,
		text(1, "1,male,yes,45300,"):                                      `"45300" is not a finite date`,
		text(3, ",other,,,"):                                              "",
		text(90, "1,male,yes,2024-01-05,", "1,new,no,,", "1,female,no,,"): "",
		text(40, "1,male,sí,2024-01-05,", "1,female,no,,"):                `column "ok" has "sí" in 20 of 40 rows`,
		text(250_000, "1,new,yes,,") + text(50_000, "1,male,no,2024-01-05,1", "1,female,no,,")[len("x,sex,ok,day,note\n"):]: "",
		text(250_000, "1,new,yes,2024-01-05,1"): `"new" in 250000 of`,
	} {
		_, whole := e.Encode(data.File(write(t, second)))
		var streamed error
		for _, err := range e.EncodeStream(strings.NewReader(second)) {
			streamed = err
		}
		for _, err := range []error{whole, streamed} {
			if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%.60q gives %v, want %q", second, err, want)
			}
		}
	}
}

func TestASchemaLeavesNothingToGuess(t *testing.T) {
	roles := map[string]data.Role{"id": data.Number, "zip": data.Category, "day": data.Date, "note": data.Ignored}
	const text = "note,id,zip,day,y\na,1,071,1970-01-02,Spam\nb,2,71,NA,spam\nTotal,3,NA,1970-01-04,NA\n"
	source := func(text string) data.Source { return data.File(write(t, text), data.Schema(roles), data.Label("y")) }
	table := load(t, source(text))
	same(t, "features", table.Features(), []string{"id", "zip=071", "zip=71", "zip=NA", "day"})
	same(t, "matrix", rowsOf(table), [][]float64{{1, 1, 0, 0, 1}, {2, 0, 1, 0, 2}, {3, 0, 0, 1, 3}})
	same(t, "labels", labelsOf(table), []string{"Spam", "spam", "NA"})
	for row := range table.Len() {
		one, err := restored(t, table).Encode(data.Records(table.Header(), [][]string{table.Record(row)}))
		if err != nil || !slices.Equal(rowsOf(one)[0], rowsOf(table)[row]) || labelsOf(one)[0] != labelsOf(table)[row] {
			t.Errorf("row %d alone is read otherwise: %v", row, err)
		}
	}
	refused(t, source(text+"c,none,1,,a\n"), `line 5 (row 3), column "id"`, `"none" is not`)
	refused(t, source(text+"c,4,1,5,a\n"), `column "day"`, "date")
	refused(t, source(strings.ReplaceAll(text, "\n", ",more\n")), `does not list the columns "more"`)
	refused(t, source(strings.Replace(text, "zip", "town", 1)), `no column "zip"`)
}

func TestEachTableOfAJoinHasItsOwnSchema(t *testing.T) {
	left := data.File(write(t, "zip\n1\n2\n"), data.Schema(map[string]data.Role{"zip": data.Category}))
	right := data.File(write(t, "id,v\n5,1.5\n6,2.5\n"), data.Schema(map[string]data.Role{"id": data.Number, "v": data.Ignored}))
	same(t, "features", load(t, data.Join(left, right)).Features(), []string{"zip=2", "id"})
}
