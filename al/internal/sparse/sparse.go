// Package sparse holds vectors that are mostly zero, such as the terms of a text,
// and takes their inner products.
package sparse

import (
	"slices"

	"github.com/querist-al/querist/al/internal/vec"
)

// Vector lists the elements that are not zero, each once and in any order.
type Vector []Element

// Element is one value and its place.
type Element struct {
	Index int32
	Value float32
}

// Square returns the squared length.
func (v Vector) Square() (sum float64) {
	for _, e := range v {
		sum += float64(e.Value) * float64(e.Value)
	}
	return sum
}

// width returns one more than the largest index.
func width(vectors []Vector) (n int32) {
	for _, v := range vectors {
		for _, e := range v {
			n = max(n, e.Index+1)
		}
	}
	return n
}

// totalsOf returns the sum of the values at each index, and the number of elements.
func totalsOf(vectors []Vector) (totals []float64, count int) {
	totals = make([]float64, width(vectors))
	for _, v := range vectors {
		for _, e := range v {
			totals[e.Index] += float64(e.Value)
		}
		count += len(v)
	}
	return totals, count
}

// Commonest returns vectors of positive values with at most so many indices, those with the largest totals.
func Commonest(vectors []Vector, indices int) []Vector {
	totals, _ := totalsOf(vectors)
	used := slices.DeleteFunc(slices.Clone(totals), func(total float64) bool { return total == 0 })
	if len(used) <= indices {
		return vectors
	}
	slices.Sort(used)
	leftOut, kept := used[len(used)-indices-1], make([]Vector, len(vectors))
	for i, v := range vectors {
		kept[i] = slices.DeleteFunc(slices.Clone(v), func(e Element) bool { return totals[e.Index] <= leftOut })
	}
	return kept
}

// Transposed is a matrix of vectors, listed by index: elements[starts[i]:starts[i+1]]
// says which of the vectors have index i, and their values.
type Transposed struct {
	starts   []int32
	elements []Element
}

// Transpose returns the vectors by index.
func Transpose(vectors []Vector) Transposed {
	starts := make([]int32, width(vectors)+2)
	for _, v := range vectors {
		for _, e := range v {
			starts[e.Index+2]++
		}
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	elements := make([]Element, starts[len(starts)-1])
	for j, v := range vectors {
		for _, e := range v {
			elements[starts[e.Index+1]] = Element{int32(j), e.Value}
			starts[e.Index+1]++
		}
	}
	return Transposed{starts[:len(starts)-1], elements}
}

// At returns the elements with an index, which may be past the largest.
func (t Transposed) At(index int32) Vector {
	if int(index) >= len(t.starts)-1 {
		return nil
	}
	return t.elements[t.starts[index]:t.starts[index+1]]
}

// AddProducts adds weight·a[i]·b[j] to each element of dst. It visits only the
// indices that two vectors share.
func AddProducts(dst vec.Mat, weight float64, a, b []Vector) {
	columns := Transpose(b)
	for i, v := range a {
		row := dst.Row(i)
		for _, e := range v {
			scale := weight * float64(e.Value)
			for _, f := range columns.At(e.Index) {
				row[f.Index] += scale * float64(f.Value)
			}
		}
	}
}

// Linear is a few linear functions of a vector, which use the same few indices.
// Its fields are part of the model file's format.
type Linear struct {
	Rows   []int32 // of Slopes, for each index; row 0 is all zero
	Slopes vec.Mat // a column for each function
}

// Combine returns the functions x ↦ Σⱼ alpha[c][j]·basis[j]·x, one for each c.
func Combine(alpha vec.Mat, basis []Vector) Linear {
	l, used := Linear{Rows: make([]int32, width(basis))}, int32(1)
	for _, v := range basis {
		for _, e := range v {
			if l.Rows[e.Index] == 0 {
				l.Rows[e.Index] = used
				used++
			}
		}
	}
	l.Slopes, alpha = vec.New(int(used), alpha.Rows()), vec.Clone(alpha.T())
	for j, v := range basis {
		for _, e := range v {
			addTimes(l.Slopes.Row(int(l.Rows[e.Index])), float64(e.Value), alpha.Row(j))
		}
	}
	return l
}

// Plus returns the functions l + weight·other.
func (l Linear) Plus(weight float64, other Linear) Linear {
	sum, used := Linear{Rows: make([]int32, max(len(l.Rows), len(other.Rows)))}, int32(l.Slopes.Rows())
	copy(sum.Rows, l.Rows)
	for index, row := range other.Rows {
		if row != 0 && sum.Rows[index] == 0 {
			sum.Rows[index] = used
			used++
		}
	}
	sum.Slopes = vec.New(int(used), l.Slopes.Cols())
	vec.Copy(sum.Slopes.Range(0, l.Slopes.Rows()), l.Slopes)
	for index, row := range other.Rows {
		if row != 0 {
			addTimes(sum.Slopes.Row(int(sum.Rows[index])), weight, other.Slopes.Row(int(row)))
		}
	}
	return sum
}

// AddValues adds weight times the functions' values to dst, which has a column for each vector.
func (l Linear) AddValues(dst vec.Mat, weight float64, vectors []Vector) {
	sums := make([]float64, l.Slopes.Cols())
	for j, v := range vectors {
		clear(sums)
		for _, e := range v {
			if int(e.Index) < len(l.Rows) && l.Rows[e.Index] != 0 {
				addTimes(sums, float64(e.Value), l.Slopes.Row(int(l.Rows[e.Index])))
			}
		}
		for c, sum := range sums {
			dst.Row(c)[j] += weight * sum
		}
	}
}

// addTimes is vec.Axpy, without the cost of a call for a short y.
func addTimes(y []float64, a float64, x []float64) {
	if len(y) >= 8 {
		vec.Axpy(y, a, x)
		return
	}
	for i := range y {
		y[i] += a * x[i]
	}
}

// Valid reports whether a decoded value has so many functions, and no row that Slopes lacks.
func (l Linear) Valid(functions int) bool {
	for _, row := range l.Rows {
		if row < 0 || int(row) >= l.Slopes.Rows() {
			return false
		}
	}
	return l.Slopes.Cols() == functions
}
