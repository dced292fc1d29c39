package data_test

import (
	"testing"

	"github.com/querist-al/querist/al/data"
)

func TestWhereReadsAColumnAlikeWhateverItsRole(t *testing.T) {
	file := data.File(write(t, "day,time,dose,x,y\n01/02/2024,6:30,1.5,1.5,a\n01/03/2024,7:30,-999,2.5,b\n02/01/2024,8:30,2.5,0.5,c\n"),
		data.Label("y"), data.DayFirst(true), data.Gaps("-999"))
	const february = 19754 // the first, in days since 1970
	for column, c := range map[string]struct {
		keep func(v float64) bool
		want []string
	}{
		"day":  {func(v float64) bool { return v >= february }, []string{"a", "b"}},
		"time": {func(v float64) bool { return v > 7 }, []string{"b", "c"}},
		"dose": {func(v float64) bool { return v < 2 }, []string{"a"}},
	} {
		src := data.With(file, data.Where(func(r data.Row) bool { return c.keep(r.Number(column)) }))
		other := data.File(write(t, "z\n1.5\n0.5\n3.5\n"))
		for role, src := range map[string]data.Source{"a feature": src, "dropped": data.With(src, data.Drop(column)), "joined": data.Join(src, other)} {
			same(t, column+", "+role, labelsOf(load(t, src)), c.want)
			labels, _ := data.Labels(src, nil)
			same(t, column+", "+role+", for its labels alone", labels, c.want)
		}
	}
}
