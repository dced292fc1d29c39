package format

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestJSONIsValidWhereTheStandardLibrarySaysSo(t *testing.T) {
	parts := strings.Fields(`{ } [ ] , , : "a" "b": ,"c": 1 0 - . e E+ -1.5e3 null true nul "\x" "\"" "`)
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	for range 100_000 {
		text := `{"z":0,"v":`
		for range 1 + random.IntN(5) {
			text += parts[random.IntN(len(parts))] + []string{"", "", " "}[random.IntN(3)]
		}
		text = `[{"z":0,"v":{"b":1,"c":2},"c":3},` + text + "}]" // the first record suggests an order of keys
		_, err := convertJSON(io.Discard, text, Options{})
		if json.Valid([]byte(text)) != (err == nil) && !strings.Contains(fmt.Sprint(err), "twice") {
			t.Fatalf("%s: got %v", text, err)
		}
		if err == nil {
			accepted++
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d texts were valid", accepted)
	}
}

func TestLaterRecordsMayChangeTheColumns(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":1,"b":2} {"b":3,"a":4} {"c":"x,y"}`:          `"a","b","c"|1,2,,1|4,3,,1|,,"x,y",1|`,
		`{"v":null} {"v":[1,NaN]} {"v":[]}`:                `"v_1","v_2"|,,1|1,,1|,,1|`,
		`{"v":[1,2]} {"v":[3]} {"v":4}`:                    `"v"|[1 2],1|[3],1|4,1|`,
		`{"a":null} {"a":{"b":1}}`:                         `"a.b"|,1|1,1|`,
		`{} {"a":[{"b":"c"},[true]]}` + "\n" + `{"a":NaN}`: `"a"|,1|[{b c} [true]],1|,2|`,
	} {
		var got strings.Builder
		if _, err := convertJSON(&got, text, Options{}); err != nil || strings.ReplaceAll(got.String(), "\n", "|") != want {
			t.Errorf("%s gives %q and %v", text, got.String(), err)
		}
	}
}
