// Package gp fits Gaussian-process classifiers and regressors on a pool's geometry. As in
// package vec, a block has a column for each row of the table.
package gp

import (
	"encoding/binary"
	"fmt"
	"math"
	"sync"

	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

// Settings are those of learner.GP, with the kernel filled in.
type Settings struct {
	Kernel         kernel.Sum
	Fixed, NoTrees bool
}

const (
	// exactWork bounds functions × labels³ in expectation propagation.
	exactWork = 4e8
	// The kernel's common factor is expected at log₂(classes) to this power, as it takes a
	// wider lead to beat many classes than to beat one.
	classPower = 1.5
)

// Fit returns the posterior of the latent functions for labelled rows, which come
// in pool order. The classifier that rests on it waits for its first use, since
// choosing rows needs none. Neither holds the pool.
func Fit(s Settings, pool pooled.Pool, rows, labels []int, classes int) (*Latent, func() *Classifier, error) {
	space, err := spaceOf(pool, s.Kernel, classes)
	if err != nil {
		return nil, nil, err
	}
	exact := min(len(rows), int(math.Cbrt(exactWork/float64(latents(classes)))))
	first, err := pooled.Latest(pool, fitKey(s, classes, rows[:exact], labels[:exact]), func() (Latent, error) {
		evidence := newEvidence(s, space.geometry, space.points(pool, rows[:exact]), classPriors, math.Pow(math.Log2(float64(classes)), classPower))
		m := Latent{space: space, classes: classes}
		fit, err := propagate(evidence, labels[:exact], classes)
		if err == nil {
			m.adopt(evidence.kernel, evidence.points, fit)
		}
		return m, err
	})
	if err != nil {
		return nil, nil, err
	}
	m := &first
	if exact < len(rows) {
		if err := m.extend(pool, rows, labels); err != nil {
			return nil, nil, err
		}
	}
	n := min(len(rows), treeRows)
	known := examples{vec.Of(pool.Gather(rows[:n])), labels[:n], pool.Seed()}
	return m, sync.OnceValue(func() *Classifier {
		c := m.classifier(s, known)
		m.selfTrain(c, len(rows))
		return c
	}), nil
}

// fitKey stands for all that the exact fit to the first labels depends on. Once there are more
// labels than it takes, most new ones leave those as they were, and it need not be done again.
func fitKey[L int | float64](s Settings, classes int, rows []int, labels []L) string {
	key := fmt.Appendf(nil, "%v %d ", s, classes)
	for i, row := range rows {
		key = binary.LittleEndian.AppendUint64(binary.AppendVarint(key, int64(row)), math.Float64bits(float64(labels[i])))
	}
	return string(key)
}
