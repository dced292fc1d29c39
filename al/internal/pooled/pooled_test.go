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
	var built []string
	for key := range strings.SplitSeq("aabcdeafab", "") {
		if got, _ := pooled.Latest(pool, key, func() (string, error) { built = append(built, key); return key, nil }); got != key {
			t.Errorf("the key %s gave %s", key, got)
		}
	}
	if strings.Join(built, "") != "abcdefb" {
		t.Errorf("%s were built", built)
	}
}
