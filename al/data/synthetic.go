package data

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// Blobs is a [Source] of Gaussian blobs, one for each class. Their centres lie
// evenly on the circle of radius 2 in the first two columns; further columns
// are noise. Row i has class i mod Classes, and the classes are "0", "1", ….
type Blobs struct {
	Rows    int     // 0 means 300
	Classes int     // 0 means 3
	Columns int     // 0 means 2
	Spread  float64 // the standard deviation of every column; 0 means 1
	Seed    uint64
}

// Load draws the table.
func (b Blobs) Load() (*Table, error) {
	classes, spread := cmp.Or(b.Classes, 3), cmp.Or(b.Spread, 1)
	random := rand.New(rand.NewPCG(b.Seed, 0xb10b5))
	return generate("blobs", cmp.Or(b.Rows, 300), cmp.Or(b.Columns, 2), classes, func(i int, x []float64) int {
		y, z := math.Sincos(2 * math.Pi * float64(i%classes) / float64(classes))
		copy(x, []float64{2 * z, 2 * y})
		for j := range x {
			x[j] += spread * random.NormFloat64()
		}
		return i % classes
	})
}

// Moons is a [Source] of two interleaved half circles, which no line separates.
// With t uniform on [0, π], class "0" is (cos t, sin t) and class "1" is
// (1 − cos t, ½ − sin t), plus Gaussian noise. The classes alternate by row.
type Moons struct {
	Rows  int     // 0 means 300
	Noise float64 // the noise's standard deviation; 0 means 0.15
	Seed  uint64
}

// Load draws the table.
func (m Moons) Load() (*Table, error) {
	noise := cmp.Or(m.Noise, 0.15)
	random := rand.New(rand.NewPCG(m.Seed, 0x30025))
	return generate("moons", cmp.Or(m.Rows, 300), 2, 2, func(i int, x []float64) int {
		x[1], x[0] = math.Sincos(math.Pi * random.Float64())
		if i%2 == 1 {
			x[0], x[1] = 1-x[0], 0.5-x[1]
		}
		x[0] += noise * random.NormFloat64()
		x[1] += noise * random.NormFloat64()
		return i % 2
	})
}

// Trap returns 202 points on which uncertainty sampling goes wrong. Rows 2 to
// 101 fill a unit disc of class "1" around (4, 4), and rows 102 to 201 a disc of
// class "0" around (7, 7). Row 0 is the first centre, and row 1, at (3.2, 3.2),
// has class "0": the one noisy label. A learner that starts from rows 0 and 1
// and trusts its own confidence never visits the far disc.
func Trap() Source { return trap{} }

type trap struct{}

func (trap) Load() (*Table, error) {
	return generate("trap", 202, 2, 2, func(i int, x []float64) int {
		if i < 2 {
			x[0] = []float64{4, 3.2}[i]
			x[1] = x[0]
			return 1 - i
		}
		disc, k := (i-2)/100, float64((i-2)%100)
		centre, radius := float64(4+3*disc), math.Sqrt((k+0.5)/100)
		sin, cos := math.Sincos(k * math.Pi * (3 - math.Sqrt(5))) // the golden angle fills a disc evenly
		x[0], x[1] = centre+radius*cos, centre+radius*sin
		return 1 - disc
	})
}

// generate builds a table from draw, which fills row i and returns its class.
func generate(name string, rows, columns, classes int, draw func(i int, x []float64) int) (*Table, error) {
	if rows < 1 || columns < 1 || classes < 1 {
		return nil, fmt.Errorf("%s: the numbers of rows, columns and classes must be positive, or 0 for the default", name)
	}
	if err := sheet.CheckSize(rows, columns); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	x, labels := mat.NewDense(rows, columns, nil), make([]string, rows)
	for i := range rows {
		labels[i] = strconv.Itoa(draw(i, x.RawRowView(i)))
	}
	return With(FromLabelled(x, labels), Name(name)).Load()
}
