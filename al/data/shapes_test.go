package data_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/querist-al/querist/al/data"
)

func TestTimesAreHours(t *testing.T) {
	for values, want := range map[string][]float64{
		"6:15|19:30|07:45:00|24:00":                         {6.25, 19.5, 7.75, 24},
		"12:30 AM|12:30 pm|7:15 p.m.":                       {0.5, 12.5, 19.25},
		"1:02:03|102:30:00|-0:00:01.5":                      {3723.0 / 3600, 102.5, -1.5 / 3600},
		"45:00|1:30:00|6:00":                                {0.75, 1.5, 0.1},
		"0 days 01:30:00|2 days 00:15:00|-1 days +23:00:00": {1.5, 48.25, -1},
		"6:00||none|8:00":                                   {6, 7, 7, 8},
	} {
		spelt := strings.Split(values, "|")
		for _, option := range []data.Option{nil, data.Numeric("v")} {
			table := load(t, column(spelt, option))
			for row, v := range spelt {
				one, err := restored(t, table).Encode(data.Records([]string{"x", "v"}, [][]string{{"1", v}}))
				if err != nil || !cmp.Equal([]float64{table.Matrix().At(row, 1), one.Matrix().At(0, 1)}, []float64{want[row], want[row]}, cmpopts.EquateApprox(0, 1e-12)) {
					t.Errorf("%q in %q is %v, and alone gives %v", v, values, rowsOf(table)[row], err)
				}
			}
			same(t, "keys", table.Keys(), load(t, column(spelt, data.Drop("v"))).Keys())
		}
	}
	many := "t\n" + lines(3000, func(i int) string { return fmt.Sprintf("%02d:%02d:00", i/60, i%60) })
	same(t, "distinct times", read(t, many).Matrix().At(90, 0), 1.5)
	refused(t, data.File(write(t, many+"noon\n")), "line 3002", `"noon" is not`)
	same(t, "ratios", load(t, column([]string{"16:10", "16:9", "4:3"})).Features(), []string{"x", "v=16:10", "v=16:9", "v=4:3"})
}

func TestShapesOfText(t *testing.T) {
	const ranked = "Respondent,Tea?,Rank these,,,\n,Response,Apple,Pear,Plum,Fig\n90417,Yes,1,2,3,4\n90112,No,2,1,4,3\n90873,No,3,1,2,4\n"
	for _, c := range []struct {
		text, header string
		rows         int
		last         string
	}{
		{"Respondent,Kettle?,Tea?\n,Response,Response\n90417,Yes,Yes\n90112,No,No\n", "Respondent|Kettle?|Tea?", 2, "90112|No|No"},
		{ranked, "Respondent|Tea?|Apple|Pear|Plum|Fig", 3, "90873|No|3|1|2|4"},
		{"No,Own,,Want,\n,Cat,Dog,Cat,Dog\n11,Cat,,,Dog\n25,,Dog,Cat,\n", "No|Own: Cat|Own: Dog|Want: Cat|Want: Dog", 2, "25||Dog|Cat|"},
		{"Q1,Q2\nYour age?,Do you smoke?\n31,no\n45,yes\n52,no\n28,yes\n", "Q1|Q2", 4, "28|yes"},
		{"Q1,Q2\nAge,Height\n{id:1},{id:2}\n31,1.5\n45,1.7\n50,1.6\n", "Q1|Q2", 3, "50|1.6"},
		{"age,town,pet\n,Oslo,yak\n31,Rome,cat\n45,Rome,cat\n", "age|town|pet", 3, "45|Rome|cat"},
		{"k\tx\tnote\na\t1.5\t\"never closed\nb\t2.5\tplain\nb\t4.5\tbolt of 5\"\n", "k|x|note", 3, `b|4.5|bolt of 5"`},
		{"k\tx\tnote\na\t1.5\tfine\nb\t2.5\t\"open", "k|x|note", 2, `b|2.5|"open`},
		{"k\tnote\tx\n\"a\tb\"\t1.5\nb\t\"two\nlines\"\t2.5\nc\t\"a\ttab\"\t1\n", "k|note|x", 3, "c|a\ttab|1"},
		{"k\tx\tnote\na\t1.5\t\"two\nlines\"\nb\t2\t\"and\nmore\"\n", "k|x|note", 2, "b|2|and\nmore"},
		{"k,x,,\n" + strings.Repeat("a,1.5,,\n", 300) + "b,2\nb,2.5,late,\n", "k|x|c3", 302, "b|2.5|late"},
		{"0,1,2\n5,9,4\n3,5,7\n8,2,2\n", "0|1|2", 3, "8|2|2"},
		{"0,1\n0.5,1.5\n0.25,2.0\n", "0|1", 2, "0.25|2.0"},
		{"0,1\n0.5,0\n0.25,1\n", "c1|c2", 3, "0.25|1"},
	} {
		header, rows, err := data.Cells(write(t, c.text))
		if err != nil || strings.Join(header, "|") != c.header || len(rows) != c.rows || strings.Join(rows[len(rows)-1], "|") != c.last {
			t.Errorf("%.60q: header %q, %d rows, error %v", c.text, header, len(rows), err)
		}
	}
	same(t, "a label in the upper line", read(t, ranked, data.Label("Tea?")).Classes(), []string{"No", "Yes"})
	same(t, "a label that pandas numbered", read(t, "0,1\n0.5,0\n0.25,1\n", data.Label("1")).Len(), 2)

	_, rest, _ := strings.Cut(ranked, "\n")
	lower := read(t, rest)
	same(t, "keys rest on one line", read(t, ranked).Keys(), lower.Keys())
	keys, absent := read(t, ranked).KeysOver(lower.KeyColumns())
	same(t, "keys over its names", fmt.Sprint(keys, absent), fmt.Sprint(lower.Keys(), []string(nil)))
}

func TestPointsThatMayGroupThousands(t *testing.T) {
	const text = "a\tb\n1.200\t1\n2.500\t2\n950\t1\n"
	refused(t, data.File(write(t, text)), "1.200", "data.Decimal")
	same(t, "thousands", read(t, text, data.Decimal(',')).Matrix().At(0, 0), 1200)
	same(t, "three decimals", read(t, "a\tb\n1.200\t10\n2.500\t950\n").Matrix().At(0, 0), 1.2)
}

func TestAStreamTakesStrayQuotesAndLateColumns(t *testing.T) {
	text := "x\tnote\t\n" + lines(400_000, func(i int) string { return "1.5\t" + []string{`"open`, `5"`, "\"two\nlines\""}[i%3] + "\t" }) + "2.5\tend\tlate\n"
	table, rows := read(t, text, data.Select("x")), 0
	for piece, err := range table.Encoder().EncodeStream(strings.NewReader(text)) {
		if err != nil {
			t.Fatal(err)
		}
		rows += piece.Len()
		same(t, "a piece's last row", piece.Record(piece.Len()-1), table.Record(rows-1))
	}
	same(t, "rows", []int{table.Len(), rows}, []int{400_001, 400_001})
}
