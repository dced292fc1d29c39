package metric

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/vec"
)

// Outcomes holds predictions beside the truth. Rows and classes are numbered
// from 0. It is safe for concurrent use.
type Outcomes struct {
	numbers *numbers // nil for classes

	classes []string
	truth   []int
	scores  vec.Mat // the logits or probabilities as given
	// convert turns scores, with a row for each class, into probabilities. It
	// stores each column's loss given its own score, which is that of its true class.
	convert func(scores vec.Mat, own, loss []float64)

	rows, wrong   []float64 // for each true class
	loss, entropy float64   // summed over the rows, in nats

	// What the commonest metrics do not need is worked out on first use.
	converted func() *converted
	confusion func() [][]float64
	rankings  func() []ranking
}

// converted is the probabilities, with a row for each class, and each row's loss in nats.
type converted struct {
	proba vec.Mat
	loss  []float64
}

const (
	// maxLoss stands for the loss of a probability of 0, in nats.
	maxLoss = 1074 * math.Ln2
	// sumTolerance admits probabilities that were rounded or held as float32.
	sumTolerance = 1e-3
)

// FromLogits returns the outcomes of rows whose class probabilities are the
// softmax of the rows of logits. Row i is of the class classes[truth[i]]. A logit
// is finite, or −Inf for a probability of 0. The likeliest class is found on the
// logits, which may differ by too little to show in the probabilities.
//
// To be quick enough for every checkpoint of a comparison, it does not copy
// logits, which must not change while the outcomes are in use.
func FromLogits(classes []string, truth []int, logits mat.Matrix) (*Outcomes, error) {
	o, err := newOutcomes(classes, truth, logits, "logit")
	if err != nil {
		return nil, err
	}
	o.scores = vec.Of(logits)
	o.convert = func(scores vec.Mat, own, loss []float64) {
		vec.Softmax(scores, loss)
		vec.Axpy(loss, -1, own)
	}
	o.tally()
	if math.IsNaN(o.loss) {
		return nil, errors.New("the model returned a logit of NaN or +Inf; each must be finite or −Inf, also for a class that has no label yet")
	}
	return o, nil
}

// FromProba is like [FromLogits] for probabilities. Each must be from 0 to 1, and
// each row's must add up to 1 within 0.001. They are copied, and not rescaled.
func FromProba(classes []string, truth []int, proba mat.Matrix) (*Outcomes, error) {
	o, err := newOutcomes(classes, truth, proba, "probability")
	if err != nil {
		return nil, err
	}
	o.scores = vec.Clone(vec.Of(proba))
	for i := range truth {
		sum := 0.0
		for k, p := range o.scores.Row(i) {
			if !(0 <= p && p <= 1) {
				return nil, fmt.Errorf("row %d gives the class %q a probability of %v, which is not from 0 to 1", i, classes[k], p)
			}
			sum += p
		}
		if math.Abs(sum-1) > sumTolerance {
			return nil, fmt.Errorf("the probabilities of row %d add up to %.6g, and not to 1", i, sum)
		}
	}
	o.convert = func(_ vec.Mat, own, loss []float64) {
		for i, p := range own {
			loss[i] = -math.Ln2 * math.Log2(p) // unlike Log, it is exact below 2⁻¹⁰²² on every processor
		}
	}
	o.tally()
	return o, nil
}

func newOutcomes(classes []string, truth []int, scores mat.Matrix, kind string) (*Outcomes, error) {
	if len(truth) == 0 {
		return nil, errors.New("there are no labelled rows to measure")
	}
	var rows, columns int
	if dense, ok := scores.(*mat.Dense); scores != nil && (!ok || dense != nil) {
		rows, columns = scores.Dims()
	}
	if rows != len(truth) || columns != len(classes) {
		return nil, fmt.Errorf("the model must return one %s for each row and class: %d by %d, and not %d by %d", kind, len(truth), len(classes), rows, columns)
	}
	seen := map[string]bool{}
	for _, class := range classes {
		if seen[class] {
			return nil, fmt.Errorf("the class %q is named twice", class)
		}
		seen[class] = true
	}
	o := &Outcomes{
		classes: slices.Clone(classes), truth: slices.Clone(truth),
		rows: make([]float64, columns), wrong: make([]float64, columns),
	}
	for i, class := range truth {
		if class < 0 || class >= columns {
			return nil, fmt.Errorf("row %d has the true class %d, but the classes are 0 to %d", i, class, columns-1)
		}
	}
	o.converted, o.confusion, o.rankings = sync.OnceValue(o.convertAll), sync.OnceValue(o.countConfusion), sync.OnceValue(o.rankClasses)
	return o, nil
}

// tally sums errors, loss and entropy in one pass over the scores.
func (o *Outcomes) tally() {
	block := vec.Borrow(0, 0)
	defer block.Release()
	raw := o.scores.Dense().RawMatrix()
	rows, wrong, stride := o.rows, o.wrong, raw.Stride
	var work [3][vec.Block]float64
	for lo := 0; lo < o.Len(); lo += vec.Block {
		n := min(vec.Block, o.Len()-lo)
		part, first, second, own := o.scores.Range(lo, lo+n), work[0][:n], work[1][:n], work[2][:n]
		vec.Gather(block, part, nil, nil, nil)
		vec.TopTwo(first, second, *block)
		scores := raw.Data[lo*stride:]
		for i, class := range o.truth[lo : lo+n] {
			score := scores[i*stride+class]
			own[i] = score
			beaten := 0 // an integer, which needs no branch
			if score < first[i] {
				beaten = 1
			}
			rows[class]++
			wrong[class] += float64(beaten)
			if second[i] == first[i] && beaten == 0 {
				wrong[class] += 1 - 1/float64(floats.Count(func(z float64) bool { return z == score }, part.Row(i)))
			}
		}
		loss, entropy := first, second
		o.convert(*block, own, loss)
		o.loss += floats.Sum(finite(loss))
		vec.Entropy(entropy, *block)
		o.entropy += floats.Sum(entropy)
	}
}

// finite puts maxLoss in place of each infinite loss, and returns loss.
func finite(loss []float64) []float64 {
	if !math.IsInf(floats.Sum(loss), 1) { // which is quicker than looking at each
		return loss
	}
	for i, v := range loss {
		if math.IsInf(v, 1) {
			loss[i] = maxLoss
		}
	}
	return loss
}

func (o *Outcomes) convertAll() *converted {
	proba, own, loss := vec.Clone(o.scores.T()), make([]float64, o.Len()), make([]float64, o.Len())
	for i, class := range o.truth {
		own[i] = o.scores.At(i, class)
	}
	o.convert(proba, own, loss)
	return &converted{proba, finite(loss)}
}

// Len returns the number of rows.
func (o *Outcomes) Len() int { return len(o.truth) }

// Classes returns the names of the classes.
func (o *Outcomes) Classes() []string { return slices.Clone(o.classes) }

// Truth returns a row's true class.
func (o *Outcomes) Truth(row int) int { return o.truth[row] }

// Proba returns the probability that a row was given of a class.
func (o *Outcomes) Proba(row, class int) float64 { return o.converted().proba.Row(class)[row] }

// Predicted returns a row's likeliest class, or the first of those that tie.
func (o *Outcomes) Predicted(row int) int { return floats.MaxIdx(o.scores.Row(row)) }

// Count returns how many rows of one true class are predicted as a class. Ties
// are shared out, so it need not be a whole number.
func (o *Outcomes) Count(truth, predicted int) float64 {
	if o.rows[truth] == 0 {
		return 0
	}
	return o.confusion()[truth][predicted]
}

// countConfusion returns the confusion matrix. It has no row for a class that
// does not occur, and so is never larger than the scores.
func (o *Outcomes) countConfusion() [][]float64 {
	counts := make([][]float64, len(o.classes))
	for k, n := range o.rows {
		if n > 0 {
			counts[k] = make([]float64, len(o.classes))
		}
	}
	var likeliest []int
	for i, class := range o.truth {
		likeliest = o.likeliest(likeliest, i)
		for _, k := range likeliest {
			counts[class][k] += 1 / float64(len(likeliest))
		}
	}
	return counts
}

// likeliest returns the classes that tie for a row's highest score, in buffer's memory.
func (o *Outcomes) likeliest(buffer []int, row int) []int {
	top, tied := math.Inf(-1), buffer[:0]
	for k, score := range o.scores.Row(row) {
		if score > top {
			top, tied = score, tied[:0]
		}
		if score == top {
			tied = append(tied, k)
		}
	}
	return tied
}

// predicted returns how many rows are predicted as the class.
func (o *Outcomes) predicted(class int) (sum float64) {
	for truth := range o.classes {
		sum += o.Count(truth, class)
	}
	return sum
}

// rankClasses ranks the rows for each class that occurs.
func (o *Outcomes) rankClasses() []ranking {
	rankings := make([]ranking, len(o.classes))
	parallel.Chunks(len(rankings), 1, func(k, _ int) {
		if o.rows[k] > 0 {
			rankings[k] = rank(o.converted().proba.Row(k), o.truth, k)
		}
	})
	return rankings
}

func (o *Outcomes) ranking(class int) ranking { return o.rankings()[class] }
