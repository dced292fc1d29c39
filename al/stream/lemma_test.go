package stream_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/querist-al/querist/al/stream"
)

// Lemma 1 is deterministic. It holds in whole counts for any hypothesis that agrees
// with all the synthesised labels, however wrong they are.
func TestLemma1(t *testing.T) {
	checked := 0
	forEachClass(t, func(t *rapid.T, class stream.Class) {
		erm, err := stream.NewERM(class, stream.Rule{C: rapid.Float64Range(0.01, 0.3).Draw(t, "c")})
		must(t, err)
		onTrue, onStored, onSynthesised := make(counts, class.Len()), make(counts, class.Len()), make(counts, class.Len())
		for range 50 {
			x, truth := point.Draw(t, "x"), rapid.Bool().Draw(t, "y")
			step, err := erm.Observe(x, func() bool { return truth })
			must(t, err)
			onTrue.add(class, x, truth, 1)
			onStored.add(class, x, step.Label, 1)
			if step.Decision == stream.Synthesised {
				onSynthesised.add(class, x, step.Label, 1)
			}
		}
		for target, unlike := range onSynthesised {
			for h := 0; unlike == 0 && h < class.Len(); h++ {
				stored, truly := onStored[h]-onStored[target], onTrue[h]-onTrue[target]
				if stored < truly {
					t.Fatalf("%d trails %d by %v on the stored sample, but by %v on the true one", h, target, stored, truly)
				}
				if stored > truly {
					checked++
				}
			}
		}
	})
	if checked < 100 {
		t.Errorf("synthesis changed only %d of the differences", checked)
	}
}
