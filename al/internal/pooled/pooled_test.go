package pooled_test

import (
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/learner"
)

func TestAValueInSteadyUseOutlastsOthers(t *testing.T) {
	pool, err := learner.NewPool(mat.NewDense(2, 1, nil), 1)
	if err != nil {
		t.Fatal(err)
	}
	built := ""
	for key := range strings.SplitSeq("aabcdeafab", "") {
		if got, _ := pooled.Latest(pool, key, func() (string, error) { built += key; return key, nil }); got != key {
			t.Errorf("the key %s gave %s", key, got)
		}
	}
	if built != "abcdefb" {
		t.Errorf("%s were built", built)
	}
}
