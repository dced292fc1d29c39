package data_test

import (
	"fmt"
	"log"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
)

const posts = "ref,text,size,y\n007,one,1.5,a\n7,two,2.5,\nb2,three,4,b\n"

func embedding() data.Source {
	return data.FromMatrix(mat.NewDense(3, 2, []float64{10, 11, 20, 21, 30, 31}))
}

func TestAJoinByPositionKeepsBothSidesOptions(t *testing.T) {
	left := data.File(write(t, posts), data.Label("y"), data.Select("size"))
	joined := data.Join(left, embedding())
	table := load(t, joined)
	checkInvariants(t, table)
	same(t, "columns", table.Columns(), []string{"size", "joined_1", "joined_2"})
	same(t, "matrix", rowsOf(table), [][]float64{{1.5, 10, 11}, {2.5, 20, 21}, {4, 30, 31}})
	same(t, "labels", labelsOf(table), []string{"a", "", "b"})
	same(t, "record", table.Record(0), []string{"007", "one", "1.5", "a", "10", "11"})
	for _, src := range []data.Source{joined, table} {
		same(t, "With", load(t, data.With(src, data.Drop("joined_1"))).Columns(), []string{"size", "joined_2"})
	}
	same(t, "a later Select", load(t, data.With(joined, data.Select("text", "joined_2"))).Columns(), []string{"text", "joined_2"})
	same(t, "the right's Drop", load(t, data.Join(left, data.With(embedding(), data.Drop("c2")))).Columns(), []string{"size", "joined_1"})
	same(t, "twice", load(t, data.Join(joined, embedding())).Columns()[3:], []string{"joined_2_1", "joined_2_2"})
	same(t, "no feature on the left", load(t, data.Join(data.With(left, data.Drop("size")), embedding())).Columns(), []string{"joined_1", "joined_2"})

	turned := load(t, data.Join(embedding(), data.With(left, data.OneVsRest("a"))))
	same(t, "the label on the right", fmt.Sprint(turned.Columns(), labelsOf(turned)), "[c1 c2 size] [a  rest]")

	large := data.With(left, data.Where(func(r data.Row) bool { return r.Number("size") > 2 }))
	want := [][]float64{{2.5, 20, 21}, {4, 30, 31}}
	same(t, "pairs before Where", rowsOf(load(t, data.Join(large, embedding()))), want)
	same(t, "pairs after Where", rowsOf(load(t, data.Join(large, data.FromMatrix(mat.NewDense(2, 2, []float64{20, 21, 30, 31}))))), want)
	same(t, "Where on the right", rowsOf(load(t, data.Join(left, data.With(embedding(), data.Where(func(r data.Row) bool { return r.Index > 0 }))))), want)
}

func TestAJoinByIDFindsEachRowsPartner(t *testing.T) {
	left := data.File(write(t, posts), data.Label("y"), data.Drop("text"))
	right := data.File(write(t, ",Ref,Size,pet,y\n0,b2,9,cat,b\n1,zz,0,yak,a\n2,7.0,8,dog,a\n3,007,7,dog,a\n"))
	table := load(t, data.Join(left, right, "ref"))
	checkInvariants(t, table)
	same(t, "features", table.Features(), []string{"size", "Size_2", "pet=dog"})
	same(t, "matrix", rowsOf(table), [][]float64{{1.5, 7, 1}, {2.5, 8, 1}, {4, 9, 0}})
	same(t, "record", table.Record(2), []string{"b2", "three", "4", "b", "0", "9", "cat"})

	ids := data.Records([]string{"ref"}, [][]string{{"b2"}, {"007"}, {"7"}})
	same(t, "IDs beside an array", rowsOf(load(t, data.Join(left, data.Join(ids, embedding()), "ref"))), [][]float64{{1.5, 20, 21}, {2.5, 30, 31}, {4, 10, 11}})

	visits := data.Records([]string{"day", "shop", "x"}, [][]string{{"2024-01-31", "p", "1.5"}, {"2024-01-31", "q", "2"}, {"2024-01-31", "p", "3"}})
	weather := data.Records([]string{"shop", "day", "rain"}, [][]string{{"q", "31/01/2024", "5"}, {"p", "31/01/2024", "6"}})
	same(t, "two columns", rowsOf(load(t, data.Join(visits, weather, "shop", "day"))), [][]float64{{1.5, 6}, {2, 5}, {3, 6}})
}

func TestRowsThatDoNotPairAreNamed(t *testing.T) {
	left := data.File(write(t, posts))
	right := func(text string) data.Source { return data.File(write(t, "ref,v\n"+text)) }
	refused(t, data.Join(left, data.With(right("7,1\n8,2\n"), data.Name("other"))), "3 rows and other has 2")
	refused(t, data.Join(left, right("7,1\n8,2\n7,3\n"), "ref"), "line 4", `"7" is also that of row 0`)
	refused(t, data.Join(left, right("7,1\n8,2\n"), "ref"), "line 2", `2 rows: "007", "b2"`)
	refused(t, data.Join(left, right("7,1\n,2\n"), "ref"), "line 3", "no ID")
	refused(t, data.Join(left, embedding(), "ref"), `matrix: there is no column "ref"`)
	refused(t, data.Join(left, nil), "no table")
	refused(t, data.Join(nil, left), "no table")
	only := data.With(left, data.Where(func(r data.Row) bool { return r.Text("ref") == "7" }))
	same(t, "rows that were left out need no partner", load(t, data.Join(only, right("7,1\n8,2\n"), "ref")).Record(0)[4], "1")
}

func TestAJournalOfTheLeftTableFindsItsRowsInAJoin(t *testing.T) {
	alone := read(t, posts, data.Label("y"), data.Drop("ref"))
	keys, absent := load(t, data.Join(alone, embedding())).KeysOver(alone.KeyColumns())
	same(t, "keys", keys, alone.Keys())
	same(t, "absent", absent, nil)
}

func TestASavedEncoderReadsALikeJoin(t *testing.T) {
	e := restored(t, load(t, data.Join(data.File(write(t, posts), data.Label("y"), data.Select("size")), embedding())))
	second, err := e.Encode(data.Join(data.File(write(t, ",size\n0,5\n1,6\n2,7\n")), embedding()))
	if err != nil {
		t.Fatal(err)
	}
	same(t, "beside other columns", rowsOf(second)[2], []float64{7, 30, 31})

	one := data.Records([]string{"size"}, [][]string{{"5"}})
	e = restored(t, load(t, data.Join(one, data.File(write(t, "1 0:1 1:2 2:3\n")))))
	narrow := data.Join(one, data.File(write(t, "1 1:9\n")))
	for _, src := range []data.Source{narrow, load(t, narrow)} {
		if second, err = e.Encode(src); err != nil {
			t.Fatal(err)
		}
		same(t, "a sparse side", rowsOf(second)[0], []float64{5, 0, 9, 0})
	}
}

func ExampleJoin() {
	mail := data.Records([]string{"id", "spam"}, [][]string{{"m1", "yes"}, {"m2", "no"}})
	vectors := data.Records([]string{"id", "u", "v"}, [][]string{{"m2", "0.5", "2"}, {"m1", "1.5", "3"}})
	table, err := data.Join(data.With(mail, data.Label("spam")), vectors, "id").Load()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table.Columns(), table.Matrix().RawRowView(0))
	// Output: [u v] [1.5 3]
}

func TestTrustInTheRightOfAJoinHolds(t *testing.T) {
	file := data.File(write(t, "x\n1.5\n0.5\n"))
	roles := load(t, data.Join(file, data.With(file, data.Trust("x")))).Roles()
	same(t, "what is trusted", []bool{roles[0].Trusted, roles[1].Trusted}, []bool{false, true})
}
