package data_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
)

func TestEachKindOfColumn(t *testing.T) {
	pick := func(values ...string) func(int) string { return func(i int) string { return values[i%len(values)] } }
	format := func(layout string, step int) func(int) string {
		return func(i int) string { return fmt.Sprintf(layout, 7+i*step) }
	}
	for _, c := range []struct {
		name       string
		value      func(int) string
		kind, says string
	}{
		{"age", pick("31", "", "NA", "?", "NaN", "-", "null", "45"), "number", "31 to 45; missing values take the mean"},
		{"paid", format("%d", 13), "number", "7 to"},
		{"id", format("%d.5", 1), "number", "7.5 to"},
		{"index", pick("1", "2", "3"), "number", "1 to 3"},
		{"k", pick("3"), "number", "constant at 3"},
		{"ok", pick("TRUE", "false", "True"), "boolean", "2 values"},
		{"plan", pick("none", "half", "Half ", "half"), "category", `"Half" is read as "half"`},
		{"doors", pick("2", "3", "4", "5+"), "category", "2, 3, 4, 5+"},
		{"day", pick("2024-03-01", "2 Jan 2024", "2024-05-06T10:00:00Z", "31.12.2023", ""), "date", "2023-12-31 to 2024-05-06"},
		{"n", format("%d", 1), "left out", "counts the rows"},
		{"shuffled", func(i int) string { return fmt.Sprint(i * 7 % 60) }, "left out", "counts the rows"},
		{"filtered", func(i int) string { return fmt.Sprint(i * 3 / 2) }, "left out", "counts the rows"},
		{"PassengerId", pick("5", "900"), "left out", "ID"},
		{"invoice no.", format("%d", 997), "left out", "ID"},
		{"tweet", format("1234567890123456%03d", 1), "left out", "IDs or names"},
		{"ticket", func(i int) string { return fmt.Sprint(pick("", "", "", "PC ")(i), 1000+37*i) }, "left out", "IDs or names"},
		{"body", pick("we met at the station a little after noon", "they left the town well before it got dark"), "category", "2 values"},
		{"blank", pick(""), "left out", "empty"},
	} {
		table := read(t, "x,w,"+c.name+"\n"+lines(60, func(i int) string { return fmt.Sprintf("%d.5,0.5,%s", i%7, c.value(i)) }))
		checkInvariants(t, table)
		if got := block(table, "Columns")[2]; got[1] != c.kind || !strings.Contains(got[3], c.says) {
			t.Errorf("%q, want %s: %s", got, c.kind, c.says)
		}
	}
	same(t, "a counter that is all there is", read(t, "x\n"+lines(20, format("%d", 1))).Columns(), []string{"x"})
}

func TestEncoding(t *testing.T) {
	table := read(t, "x,sex,pet,day\n1,f,cat,1970-01-02\n,m,,\n5,f,dog,1970-01-04 12:00\n")
	same(t, "features", table.Features(), []string{"x", "sex=m", "pet=cat", "pet=dog", "day"})
	same(t, "matrix", rowsOf(table), [][]float64{{1, 0, 1, 0, 1}, {3, 1, 0, 0, 2.25}, {5, 0, 0, 1, 3.5}})

	towns := read(t, "town\n"+lines(1000, func(i int) string { return fmt.Sprint("t", min(i%200, 99)) }))
	same(t, "only the commonest values get a column", len(towns.Features()), 64)
	same(t, "the commonest of all", towns.Features()[63], "town=t99")
}

func TestCategoriesShowWhatEncodingHides(t *testing.T) {
	table := match(t, read(t, "x,pet\n1,cat\n2,dog\n"), "x,pet\n,yak\n2,\n3,Cat\n")
	same(t, "a category", fmt.Sprint(table.Categories("pet")), "[cat yak] [1 -1 0]")
	same(t, "a number", fmt.Sprint(table.Categories("x")), "[] [-1 0 0]")
}

func TestOptionsOverrideTheReading(t *testing.T) {
	text := "id,zip,x,gene,a,b\n" + lines(12, func(i int) string {
		return fmt.Sprintf("%d,0%d,%s,%s", i, 10+i%3, []string{"1", "-999", "3", "lost"}[i%4], []string{"Aa,u,", "aa,,v"}[i%2])
	})
	refused(t, data.File(write(t, text+strings.Repeat("0,1,2,aa,,\n", 60))), `"lost"`)
	table := read(t, text, data.Numeric("ID"), data.Categorical("zip"), data.Gaps("-999", "Lost"), data.ExactSpelling("gene"), data.Drop("a", "b"))
	same(t, "features", table.Features(), []string{"id", "zip=010", "zip=011", "zip=012", "x", "x is missing", "gene=aa"})
	same(t, "row", rowsOf(table)[1], []float64{1, 0, 1, 0, 2, 1, 1})
	same(t, "words as missing values", read(t, text, data.Select("x"), data.Numeric("x"), data.Gaps("-999")).Matrix().At(3, 0), 2)
	same(t, "select", read(t, text, data.Select("gene", "id")).Columns(), []string{"id", "gene"})

	merged := read(t, text, data.MergeColumns("which", "a", "b"), data.Label("which"))
	same(t, "merged label", labelsOf(merged)[:2], []string{"u", "v"})
	same(t, "its parts are no features", merged.Columns(), []string{"zip", "x", "gene"})
	crossed := read(t, text, data.MergeColumns("both", "zip", "gene"), data.Select("both"), data.MergeSpellings("both"))
	same(t, "merged feature", crossed.Features(), []string{"both=010 / Aa", "both=011 / Aa", "both=012 / Aa"})
	same(t, "merged in a match", rowsOf(match(t, crossed, "gene,zip\nAa,012\n")), [][]float64{{0, 0, 1}})

	refused(t, data.With(data.Iris(), data.Label("lbale")), `did you mean "label"?`)
	refused(t, data.With(data.Iris(), data.Label("lable")), `no column "lable"; did you mean "label"?`, `"sepal_length"`)
	refused(t, data.With(data.Digits(), data.Drop("z")), `"pixel_0_0"`, "41 more", `"label"`)
	refused(t, data.File(write(t, "x,y,y\n1,a,a\n"), data.Label("y")), "more than one column")
}

func TestClasses(t *testing.T) {
	spam := read(t, "x,y\n1,Spam\n2,spam \n3,spam\n4,\n5,ham.\n6,ham\n7,NA\n8,none\n", data.Label("y"))
	same(t, "spellings", labelsOf(spam), []string{"spam", "spam", "spam", "", "ham", "ham", "", "none"})
	if !strings.Contains(spam.String(), `"Spam" is read as "spam"`) {
		t.Errorf("the report is silent:\n%v", spam)
	}
	same(t, "numbers", read(t, "x,y\n1,10\n1,2.0\n1,+2\n1,-1\n1,a\n1,007\n", data.Label("y")).Classes(), []string{"-1", "2", "007", "10", "a"})
	same(t, "keys", data.ClassKey(" Ｓpam  Mail."), data.ClassKey("spam mail"))

	target := func(n int, layout string) data.Source {
		return data.File(write(t, "x,y\n"+lines(n, func(i int) string { return fmt.Sprintf("0.5,"+layout, i) })), data.Label("y"))
	}
	same(t, "a hundred classes", len(load(t, target(100, "%d")).Classes()), 100)
	refused(t, target(40, "1%02d"), "regression target")
	refused(t, target(10, "%d.25"), "regression target")
	refused(t, target(300, "%d"), "300 distinct numbers", "regression target", "data.Categorical")
	same(t, "accepted", len(load(t, data.With(target(300, "%d"), data.Categorical("y"))).Classes()), 300)
	refused(t, target(1001, "u%d"), "IDs or free text", "limit is 1000 classes")
}

func TestOptionsOnClassesAndRows(t *testing.T) {
	iris := load(t, data.Iris())
	counts := func(opts ...data.Option) string { return classCounts(load(t, data.With(iris, opts...))) }
	same(t, "one against the rest", counts(data.OneVsRest("Setosa")), "rest=100 setosa=50")
	same(t, "merge", counts(data.MergeClasses("v", "versicolor", "virginica")), "setosa=50 v=100")
	same(t, "select", counts(data.SelectClasses("setosa", "virginica")), "setosa=50 virginica=50")
	same(t, "in turn", counts(data.DropClasses("setosa"), data.MergeClasses("a", "virginica")), "a=50 versicolor=50")
	refused(t, data.With(iris, data.OneVsRest("setossa")), `did you mean "setosa"?`)

	hidden := load(t, data.With(iris, data.HideLabels()))
	same(t, "hidden", fmt.Sprint(classCounts(hidden), hidden.Classes(), hidden.Record(0)), "[] [5.1 3.5 1.4 0.2 ]")
	same(t, "hidden keys", hidden.Keys(), iris.Keys())
	if strings.Contains(hidden.String(), "setosa") {
		t.Errorf("the report shows a hidden label:\n%v", hidden)
	}

	part := load(t, data.With(iris, data.Where(func(r data.Row) bool {
		return r.Number("sepal length") > 7.6 && r.Class() == "virginica" && r.Text("petal_width") != "2.0" && r.Index > 120
	})))
	same(t, "rows", rowsOf(part), [][]float64{{7.7, 3, 6.1, 2.3}})
	same(t, "identity", fmt.Sprint(part.Keys(), part.Record(0), part.Classes()), fmt.Sprint(iris.Keys()[135:136], iris.Record(135), iris.Classes()))
	calls := 0
	once := load(t, data.With(iris, data.Where(func(data.Row) bool { calls++; return calls%7 == 0 })))
	same(t, "a table keeps its rows", load(t, data.With(once, data.Name("again"))).Keys(), once.Keys())
	refused(t, data.With(iris, data.Where(func(r data.Row) bool { return r.Number("height") > 0 })), `no column "height"`)
	refused(t, data.With(iris, data.Where(func(data.Row) bool { return false })), "no row is left")
}

func TestMatch(t *testing.T) {
	first := read(t, "x,pet,sex,y\n1,cat,f,b\n3,dog,m,c\n8,eel,f,d\n4,cat,f,b\n", data.Label("y"), data.MergeClasses("c", "d"))
	second := match(t, first, "Y;extra;SEX;pet;x\nd;1,234;m;Dog;\na;;other;yak;2\n;;f;cat;7\n")
	same(t, "features", second.Features(), first.Features())
	same(t, "matrix", rowsOf(second), [][]float64{{4, 0, 1, 0, 1}, {2, 0, 0, 0, 0.25}, {7, 1, 0, 0, 0}})
	same(t, "classes", second.Classes(), []string{"b", "c", "a"})
	same(t, "labels", labelsOf(second), []string{"c", "a", ""})
	same(t, "no label column", labelsOf(match(t, first, "x,pet,sex\n1,cat,f\n")), []string{""})
	for text, phrase := range map[string]string{"x,y\n1,b\n": `"pet", "sex"`, "x,pet,sex\nbig,cat,f\n": `line 2 (row 0), column "x"`} {
		if _, err := first.Match(data.File(write(t, text))); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestFromMatrix(t *testing.T) {
	counter := mat.NewDense(20, 3, nil)
	for i := range 20 {
		counter.Set(i, 0, float64(i))
	}
	table := load(t, data.FromMatrix(counter.Slice(0, 20, 0, 2)))
	same(t, "every column is a feature", table.Columns(), []string{"c1", "c2"})
	if &table.Matrix().RawRowView(5)[0] != &counter.RawRowView(5)[0] {
		t.Error("a matrix without missing values was copied")
	}

	x := mat.NewDense(3, 2, []float64{1, math.NaN(), -math.NaN(), math.NaN(), 4, math.NaN()})
	labelled := load(t, data.FromLabelled(x, []string{"a", "", "b"}))
	same(t, "missing values", rowsOf(labelled), [][]float64{{1, 0}, {2.5, 0}, {4, 0}})
	same(t, "the input keeps its NaNs", math.IsNaN(x.At(1, 0)), true)
	same(t, "labels", labelsOf(labelled), []string{"a", "", "b"})
	same(t, "record", labelled.Record(2), []string{"4", "", "b"})
	same(t, "keys as from a file", labelled.Keys(), read(t, "1,,a\nNA,,\n4,,b\n", data.Label("c3")).Keys())
	same(t, "any matrix", load(t, data.FromMatrix(counter.T())).Len(), 3)

	refused(t, data.FromMatrix(mat.NewDense(2, 1, []float64{0, math.Inf(1)})), `row 1, column "c1"`, "+Inf")
	refused(t, data.FromLabelled(x, nil), "0 labels for 3 rows")
	for _, empty := range []mat.Matrix{nil, (*mat.Dense)(nil), &mat.Dense{}} {
		refused(t, data.FromMatrix(empty), "no rows")
	}
}

func TestAnIDIsNoFeatureAndChangesNoKey(t *testing.T) {
	const text = "Ref,x,y\n1.5,2,a\n2.5,3,b\n"
	table := read(t, text, data.ID("ref"))
	same(t, "name and reason", []string{table.IDColumn(), block(table, "Columns")[0][3]}, []string{"Ref", "it identifies the rows"})
	same(t, "keys", table.Keys(), read(t, text).Keys())
	refused(t, data.File(write(t, text), data.ID("y"), data.Label("y")), "both")
}
