package journal

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestAGrowingTextReadsAsItDoesAfresh(t *testing.T) {
	sample, err := os.ReadFile("testdata/v2.labels")
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(strings.Lines(string(sample)))
	// A merge repeats lines and brings earlier ones, and an editor may spoil one.
	text := strings.Join(slices.Concat(lines[:3], lines[5:9], lines[2:5], lines[9:], []string{"2,spoilt\n"}), "")
	var r reading
	for n := range len(text) + 1 {
		if n%29 != 0 && text[n-1] != '\n' {
			continue
		}
		got, gotErr := r.parse(text[:n])
		if want, wantErr := parse(text[:n]); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotErr, wantErr) {
			t.Fatalf("at byte %d: got %+v, %v; want %+v, %v", n, got, gotErr, want, wantErr)
		}
	}
}
