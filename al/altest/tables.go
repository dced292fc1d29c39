package altest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/learner"
)

const (
	tableRows   = 200
	tableLabels = 60
	unevenSlack = 0.05
	dirtSlack   = 0.1
)

// recipe describes a table of two classes and a later one of the same kind. Column
// 0 tells the classes apart, and the others are noise.
type recipe struct {
	columns int
	every   int     // one row in so many is of class 1
	apart   float64 // the classes' distance
	spoil   func(r *record)
}

// record is one row of such a table.
type record struct {
	cells      []string
	row, class int
	later      bool
}

// dirt is one way in which tables are dirty.
type dirt struct {
	name  string
	spoil func(r *record)
}

var dirts = []dirt{
	{"outliers", func(r *record) {
		if outlier, ok := map[int]string{5: "1e9", 80: "9999", 131: "-9999", 170: "4321.5"}[r.row]; ok {
			r.cells[0] = outlier
		}
	}},
	{"a sentinel", func(r *record) {
		if r.row%21 < 2 {
			r.cells[0] = "-999"
		}
	}},
	{"informative missing values", func(r *record) { r.cells[0] = []string{"", "1"}[r.class] }},
	{"later dates", func(r *record) {
		month := map[bool]time.Month{false: time.January, true: time.July}[r.later]
		r.cells[1] = time.Date(2024, month, 1+r.row/2*7%5, r.row/2%24, 0, 0, 0, time.UTC).Format(time.DateTime)
	}},
}

func (d dirt) recipe() recipe { return recipe{columns: 2, every: 2, apart: 4, spoil: d.spoil} }

// tables returns the first table, and the later one as the first encodes it.
func (c recipe) tables() (first, later *data.Table, err error) {
	rng := rand.New(rand.NewPCG(5, 6))
	source := func(later bool) data.Source {
		header, rows := []string{"class"}, make([][]string, tableRows)
		for j := range c.columns {
			header = append(header, fmt.Sprint("x", j))
		}
		for row := range rows {
			r := record{row: row, later: later}
			if row%c.every == 0 {
				r.class = 1
			}
			r.cells = []string{fmt.Sprintf("%.3f", c.apart*float64(r.class)+rng.NormFloat64())}
			for range c.columns - 1 {
				r.cells = append(r.cells, fmt.Sprintf("%.3f", rng.NormFloat64()))
			}
			if c.spoil != nil {
				c.spoil(&r)
			}
			rows[row] = append([]string{fmt.Sprint(r.class)}, r.cells...)
		}
		return data.With(data.Records(header, rows), data.Label("class"))
	}
	if first, err = source(false).Load(); err != nil {
		return nil, nil, err
	}
	later, err = first.Match(source(true))
	return first, later, err
}

// errorOf returns the learner's error on the later table, with labels from the first.
func (c recipe) errorOf(l learner.Learner) (float64, error) {
	first, later, err := c.tables()
	if err != nil {
		return 0, err
	}
	s := learner.Sample{Rows: index.UpTo(tableLabels), Labels: make([]int, tableLabels), Classes: 2}
	for row := range s.Labels {
		s.Labels[row], _ = first.Class(row)
	}
	if s.Pool, err = learner.NewPool(first.Matrix(), 7); err != nil {
		return 0, err
	}
	_, p, err := fitted(l, s, later.Matrix())
	if err != nil {
		return 0, err
	}
	wrong := 0.0
	for row := range tableRows {
		if class, _ := later.Class(row); floats.MaxIdx(p.RawRowView(row)) != class {
			wrong++
		}
	}
	return wrong / tableRows, nil
}

// copesWithTables holds a learner to guessing on uneven classes, and to its own
// error on a clean table where that table is dirty.
func copesWithTables(l learner.Learner) error {
	failures := []error{attempt(name.Of(l), "uneven classes", func() error {
		uneven := recipe{columns: 100, every: 20, apart: 2}
		return uneven.within(l, 1/float64(uneven.every), unevenSlack, "guessing the commonest class")
	})}
	var clean float64
	if err := attempt(name.Of(l), "a clean table", func() (err error) {
		clean, err = dirt{}.recipe().errorOf(l)
		return err
	}); err != nil {
		return errors.Join(append(failures, err)...)
	}
	for _, d := range dirts {
		failures = append(failures, attempt(name.Of(l), d.name, func() error { return d.recipe().within(l, clean, dirtSlack, "a clean table") }))
	}
	return errors.Join(failures...)
}

// within returns an error if the learner's is more than slack above a rival's.
func (c recipe) within(l learner.Learner, usual, slack float64, rival string) error {
	got, err := c.errorOf(l)
	if err == nil && got > usual+slack {
		err = fmt.Errorf("it errs on %s of rows, against %s for %s", name.Percent(got), name.Percent(usual), rival)
	}
	return err
}
