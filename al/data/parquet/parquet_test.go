package parquet_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	pq "github.com/parquet-go/parquet-go"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/data/parquet"
)

// PyArrow wrote both samples from one table, in different encodings.
func TestEveryTypeReadsAsItWouldFromText(t *testing.T) {
	const text = `x,small,count,ok,pet,day,at,price,vec_1,vec_2,tags,size.w,y,__index_level_0__
1.5,0.10000000149011612,4000000000,true,"a, ""cat""",1970-01-03,2024-03-05 06:07:08,-12.50,1,2,[p q],1,a,7
,2,1,false,dog,2024-03-05,1960-01-01 00:00:00,3.25,3,4,[p],2,b,3
,,,,,,,,,,,,NA,
4,3,2,true,dog,1969-12-31,2000-01-01 00:00:00,1.00,5,6,[p],5,a,9
`
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	describe := func(path string) string {
		table, err := parquet.File(path, data.Label("y")).Load()
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprintln(table.Header(), table.Features(), table.Matrix().RawMatrix(), table.Keys(), table.Classes(), table.Record(0), table.Record(1), table.Record(3))
	}
	for _, sample := range []string{"testdata/types.parquet", "testdata/int96-zstd.parquet"} {
		if got, want := describe(sample), describe(path); got != want {
			t.Errorf("%s is\n%swant\n%s", sample, got, want)
		}
	}
}

func TestRowsStayTogetherAcrossPagesAndRowGroups(t *testing.T) {
	type row struct {
		Tweet  int64
		Vector []float32 `parquet:",list"`
		Ragged []int32   `parquet:",list"`
		Word   string
	}
	rows := make([]row, 3000)
	for i := range rows {
		rows[i] = row{1<<60 + int64(i), []float32{float32(i), 0.5, -float32(i)}, slices.Repeat([]int32{7}, 1+i%2), fmt.Sprint("w", i)}
	}
	path := filepath.Join(t.TempDir(), "table.parquet")
	if err := pq.WriteFile(path, rows, pq.PageBufferSize(1000), pq.MaxRowsPerRowGroup(1100)); err != nil {
		t.Fatal(err)
	}
	table, err := parquet.File(path).Load()
	if err != nil {
		t.Fatal(err)
	}
	for i, r := range rows {
		if got, want := strings.Join(table.Record(i), " "), fmt.Sprint(r.Tweet, i, 0.5, -i, r.Ragged, " ", r.Word); got != want {
			t.Fatalf("row %d is %s, want %s", i, got, want)
		}
	}
}

func TestRepeatedValuesCountAsInText(t *testing.T) {
	type row struct {
		Word *string `parquet:",dict"`
		Code string  `parquet:",dict"`
		Day  int32   `parquet:",date,dict"`
		At   *int64  `parquet:",timestamp(microsecond)"`
		Ok   bool
	}
	rows, records := make([]row, 3000), make([][]string, 3000)
	for i := range rows {
		at := time.UnixMicro(int64(i-1500) * 987_654_321_987).UTC()
		rows[i] = row{new([]string{"cat", " dog", "emu"}[i*i%7%3]), []string{"1.1", "1.10", "071"}[i/900%3], int32(i % 40), new(at.UnixMicro()), i%3 == 0}
		records[i] = []string{*rows[i].Word, rows[i].Code, time.Unix(int64(i%40)*86400, 0).UTC().Format(time.DateOnly), at.Format("2006-01-02 15:04:05.999999"), fmt.Sprint(i%3 == 0)}
		if i%11 == 0 {
			rows[i].Word, rows[i].At, records[i][0], records[i][3] = nil, nil, "", ""
		}
	}
	path := filepath.Join(t.TempDir(), "table.parquet")
	if err := pq.WriteFile(path, rows, pq.PageBufferSize(1000), pq.MaxRowsPerRowGroup(1100)); err != nil {
		t.Fatal(err)
	}
	describe := func(src data.Source) (all []any) {
		table, err := data.With(src, data.ExactSpelling("Code"), data.Label("Word")).Load()
		if err != nil {
			t.Fatal(err)
		}
		for i := range table.Len() {
			all = append(all, table.Record(i))
		}
		return append(all, table.Features(), table.Matrix(), table.Keys(), table.Encoder().Inputs, table.Classes())
	}
	if !reflect.DeepEqual(describe(parquet.File(path)), describe(data.Records([]string{"Word", "Code", "Day", "At", "Ok"}, records))) {
		t.Error("the file differs from its text")
	}
}

// pandas gives the null type to a column that holds only None.
func TestAColumnOfTheNullTypeIsEmpty(t *testing.T) {
	table, err := parquet.File("testdata/null.parquet", data.Label("y")).Load()
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprintf("%q", table.Record(1)); got != `["2.5" "" ""]` {
		t.Errorf("row 1 is %s", got)
	}
}

func TestAFileThatIsCutShortIsRefused(t *testing.T) {
	whole, _ := os.ReadFile("testdata/types.parquet")
	path := filepath.Join(t.TempDir(), "table.parquet")
	for _, content := range [][]byte{whole[:len(whole)/2], slices.Concat(whole[:20], whole[200:])} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := parquet.File(path).Load(); err == nil || !strings.Contains(err.Error(), "copy it again") {
			t.Errorf("the error is %v", err)
		}
	}
}

func ExampleFile() {
	table, err := parquet.File("testdata/types.parquet", data.Label("y"), data.Select("x", "vec_1", "vec_2")).Load()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table.Matrix().RawRowView(0), table.Classes())
	// Output: [1.5 1 2] [a b]
}
