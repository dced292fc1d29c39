package stream

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Class is a finite, numbered set of two-class hypotheses. It does not change,
// and is safe for concurrent use. If it also has a method Describe(h int) string,
// reports name hypotheses by it.
type Class interface {
	// Len returns |H|, the number of hypotheses, duplicates included.
	Len() int
	// Columns returns how many leading elements of a point the hypotheses read.
	Columns() int
	// Predict returns what hypothesis h, from 0 to Len()−1, says about x.
	Predict(h int, x []float64) bool
	// NewOracle returns an oracle with an empty sample, or says what is wrong
	// with the class.
	NewOracle() (Oracle, error)
}

// Oracle minimises the weighted error over a [Class] on a growing sample.
// Learners pass it only finite points of at least Columns elements, which it
// must neither modify nor keep.
type Oracle interface {
	// Least returns the least error among the hypotheses that call x false, and
	// among those that call it true. Where there is none, that error is +Inf.
	Least(x []float64) (ifFalse, ifTrue float64)
	// Add charges weight to every hypothesis that does not give x this label.
	// The weight is positive. [CAL] and [DHM] pass +Inf for a hard constraint.
	Add(x []float64, label bool, weight float64)
	// Best returns the hypothesis of least error, the lowest-numbered of a tie.
	Best() int
}

var inf = math.Inf(1)

// Listed returns the class of size hypotheses in which number h says
// predict(h, x) about a point of the given number of columns. Any finite class
// can be written this way. Its oracle keeps one count for each hypothesis, so a
// step costs O(size). Predict must be safe for concurrent use.
func Listed(size, columns int, predict func(h int, x []float64) bool) Class {
	return listed{size, columns, predict}
}

type listed struct {
	size, columns int
	predict       func(h int, x []float64) bool
}

func (c listed) Len() int                        { return c.size }
func (c listed) Columns() int                    { return c.columns }
func (c listed) Predict(h int, x []float64) bool { return c.predict(h, x) }

func (c listed) NewOracle() (Oracle, error) {
	const most = 1 << 28
	switch {
	case c.predict == nil:
		return nil, errors.New("the listed class has no predict function")
	case c.size < 1 || c.size > most:
		return nil, fmt.Errorf("a listed class needs from 1 to %d hypotheses, not %d", most, c.size)
	case c.columns < 1:
		return nil, fmt.Errorf("a listed class needs at least 1 column, not %d", c.columns)
	}
	return &listedOracle{c.predict, make([]float64, c.size)}, nil
}

type listedOracle struct {
	predict func(h int, x []float64) bool
	errors  []float64
}

func (o *listedOracle) Least(x []float64) (ifFalse, ifTrue float64) {
	least := [2]float64{inf, inf}
	for h, e := range o.errors {
		if side := bit(o.predict(h, x)); e < least[side] {
			least[side] = e
		}
	}
	return least[0], least[1]
}

func (o *listedOracle) Add(x []float64, label bool, weight float64) {
	for h := range o.errors {
		if o.predict(h, x) != label {
			o.errors[h] += weight
		}
	}
}

func (o *listedOracle) Best() int { return floats.MinIdx(o.errors) }

// open checks a class and returns a fresh oracle for it.
func open(class Class) (Oracle, error) {
	if class == nil {
		return nil, errors.New("there is no hypothesis class: pass one such as stream.Thresholds(cuts)")
	}
	oracle, err := class.NewOracle()
	if err == nil && (oracle == nil || class.Len() < 1) {
		err = errors.New("the hypothesis class is empty or has no oracle")
	}
	return oracle, err
}

// describe names hypothesis h of a class.
func describe(class Class, h int) string {
	if named, ok := class.(interface{ Describe(h int) string }); ok {
		return named.Describe(h)
	}
	return fmt.Sprint("hypothesis ", h)
}

// bit compiles without a branch, which matters where b is a coin toss.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
