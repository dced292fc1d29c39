package data_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/querist-al/querist/al/data"
)

func TestJSONRecords(t *testing.T) {
	records := []string{
		`{"size": 1.5, "at": {"zip": "071", "day": "1970-01-02"}, "v": [1, 2], "ok": true, "y": "NA"}`,
		`{"y": ["EU"], "ok": false, "v": [3, null], "at": {"day": "1970-01-04", "zip": "71"}, "size": null}`,
		`{"at": null, "v": null, "y": null}`,
		`{"size": 2.5, "y": "eu ", "ok": true, "tags": [{"a": 1}, "x\ny"], "at": {"zip": "071"}}`,
	}
	jsonLines := strings.Join(records, "\n") + "\n"
	for name, text := range map[string]string{
		"lines": jsonLines, "gzipped": gzipped(jsonLines), "an array": "[" + strings.Join(records, ",") + "]",
		"indented": "\ufeff [\r\n" + strings.ReplaceAll(strings.Join(records, ",\r\n"), ", ", ",\r\n  ") + "\r\n]",
	} {
		table := read(t, text, data.Label("y"), data.Drop("tags"))
		same(t, name, table.Features(), []string{"size", "at.zip=071", "at.zip=71", "at.day", "v_1", "v_2", "ok=false", "ok=true"})
		same(t, name, rowsOf(table), [][]float64{{1.5, 1, 0, 1, 1, 2, 0, 1}, {2, 0, 1, 3, 3, 2, 1, 0}, {2, 0, 0, 2, 2, 2, 0, 0}, {2.5, 1, 0, 2, 2, 2, 0, 1}})
		same(t, name, labelsOf(table), []string{"NA", "EU", "", "EU"})
	}
	same(t, "escapes", read(t, `{"a":1.5,"b":"\u00e9\"\ud83d"}`).Record(0), []string{"1.5", "é\"\ufffd"})
	same(t, "keys as from CSV", read(t, `{"a":1.5,"b":"x, y"}`+"\n"+`{"a":"2"}`).Keys(), read(t, "a,b\n1.5,\"x, y\"\n2,\n").Keys())
}

func TestFaultyJSON(t *testing.T) {
	good := strings.Repeat(`{"x": 1.5, "s": "a\nb"}`+"\n", 30)
	for text, phrases := range map[string][]string{
		good + "\n" + `{"x": "oops"}`:        {`line 32 (row 30), column "x"`},
		good + `{"x": None}`:                 {"line 31", "null"},
		good + `{"x": 1, "x": 2}`:            {"line 31", "twice"},
		good + `{"x": 1`:                     {"line 31", "saved in full"},
		good + `{"s": "` + "\xe9\"}":         {"line 31", "UTF-8"},
		good + "7":                           {"line 31", "not a list of records"},
		good + `{"x": 1,}`:                   {"line 31", `at "}"`},
		good + `{"x" 1}`:                     {"line 31", `at "1"`},
		good + `{"x": [1 2]}`:                {"line 31", `at "2"`},
		good + `{"x": [1}}`:                  {"line 31", `at "}"`},
		good + `{x: 1}`:                      {"line 31", `at "x"`},
		good + `{"x": 01}`:                   {"line 31", `at "01"`},
		good + `{"x": "a`:                    {"line 31", "saved in full"},
		`[{"x": 1},`:                         {"saved in full"},
		`{"x": {"0": 1, "1": 2}}`:            {`orient="records"`},
		`{"n": 2, "data": [{}, {}]}`:         {"not a list of records"},
		"// by hand\n" + good:                {"line 1", "not valid JSON"},
		"[]":                                 {"no rows"},
		strings.Repeat(`{"a":`, 1<<16):       {"nested"},
		`{"a":` + strings.Repeat("[", 1<<16): {"nested"},
		lines(9000, func(i int) string { return fmt.Sprintf(`{"k%d":1}`, i) }): {"same keys"},
	} {
		t.Run(phrases[len(phrases)-1], func(t *testing.T) { refused(t, data.File(write(t, text)), phrases...) })
	}
}

func TestAFormatsOwnDecimalPointsSettleNothingInASecondTable(t *testing.T) {
	for _, first := range []string{
		`[{"a":1.5,"b":2.5},{"a":3.5,"b":1.5}]`,
		"@relation r\n@attribute a real\n@attribute b real\n@data\n1.5,2.5\n3.5,1.5\n",
	} {
		_, err := read(t, first).Match(data.File(write(t, "a;b\n1,234;2\n2,345;1\n")))
		same(t, fmt.Sprint("the error ", err), strings.Contains(fmt.Sprint(err), "data.Decimal"), true)
	}
}
