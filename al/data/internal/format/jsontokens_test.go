package format

import (
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/parquet-go/jsonlite"
)

func TestTokensAcceptWhatTheStandardLibraryDoes(t *testing.T) {
	random, parts := rand.New(rand.NewPCG(1, 2)), strings.Fields(`{ } [ ] , : "a" "a": 1 -1.5e3 null true 1. nul "\x" "`)
	accepted := 0
	for range 100_000 {
		inner := make([]string, random.IntN(7))
		for k := range inner {
			inner[k] = parts[random.IntN(len(parts))]
		}
		text := "[" + strings.Join(inner, " ") + "]"
		tokens := jsonTokens{text: text, from: jsonlite.Tokenize(text)}
		_, err := tokens.next()
		for err == nil && len(tokens.open) > 0 {
			_, err = tokens.next()
		}
		valid := err == nil
		if _, err := tokens.next(); !errors.Is(err, io.EOF) {
			valid = false
		}
		if valid != json.Valid([]byte(text)) {
			t.Fatalf("%s: got %t", text, valid)
		}
		if valid {
			accepted++
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d texts were valid", accepted)
	}
}
