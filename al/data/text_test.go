package data_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
)

// phrases returns a table of 200 rows, whose second column has so many random words in a cell.
func phrases(name string, words int, vocabulary, between string) data.Source {
	rng, known := rand.New(rand.NewPCG(1, 2)), strings.Fields(vocabulary)
	var rows [][]string
	for i := range 200 {
		parts := make([]string, words)
		for k := range parts {
			parts[k] = strings.ReplaceAll(known[rng.IntN(len(known))], "#", fmt.Sprint(rng.IntN(1e6)))
		}
		rows = append(rows, []string{fmt.Sprint(i%7, ".5"), strings.Join(parts, between)})
	}
	return data.Records([]string{"x", name}, rows)
}

const (
	everydayWords = "we met at the station a little after noon and left town well before it got dark or cold"
	capitalWords  = "Oak Elm Ash Birch Cedar Fir Hazel Larch Maple Pine Rowan Yew Alder Beech Holly Lime Plane Teak Willow Spruce"
)

func TestFreeTextIsToldFromIDsAndNames(t *testing.T) {
	for _, c := range []struct {
		what   string
		source data.Source
		text   bool
	}{
		{"sentences", phrases("s", 9, everydayWords, " "), true},
		{"short phrases", phrases("s", 3, everydayWords, " "), true},
		{"two words under a telling name", phrases("query", 2, everydayWords, " "), true},
		{"titles", phrases("job title", 3, capitalWords, " "), true},
		{"statement lines", phrases("s", 4, strings.ToUpper(capitalWords)+" #", " "), true},
		{"Chinese", phrases("s", 6, "我们 今天 天气 很好 退款 订单 没有 收到 银行 密码", ""), true},
		{"Thai", phrases("s", 4, "วันนี้ อากาศ ดีมาก คืนเงิน สินค้า ไม่ได้ ธนาคาร", ""), true},
		{"Arabic", phrases("s", 5, "اليوم الطقس جميل لم يصل الطلب أريد المال", " "), true},
		{"emoji", phrases("s", 9, "😀 😍 👍 😡 👎 💔 🚗 🏠", ""), true},
		{"sentences with numbers and commas", phrases("s", 4, "we_met_# left_town,_# cold,", " it got dark "), true},
		{"notes on an address", phrases("address_notes", 9, everydayWords, " "), true},
		{"speeches", phrases("address", 40, everydayWords, " "), true},
		{"postal addresses", phrases("ship_to", 4, capitalWords, " Road 12, "), false},
		{"postal addresses on several lines", phrases("ship_to", 4, capitalWords, " ROAD 12\n"), false},
		{"addresses by their header", phrases("merchant_address_1", 9, everydayWords, " "), false},
		{"Chinese addresses", phrases("地址", 8, "北京市 朝阳区 建国路 花园 小区 #号", ""), false},
		{"names", phrases("s", 3, capitalWords, " "), false},
		{"names in capitals", phrases("full_name", 3, strings.ToUpper(capitalWords), " "), false},
		{"names in capitals under a neutral header", phrases("s", 3, strings.ToUpper(capitalWords), " "), false},
		{"surnames in capitals", phrases("holder", 4, "O'NEIL, MÜLLER ИВАНОВ Jean-Luc Anna J. (DR.) DE Li", " "), false},
		{"sentences in capitals", phrases("s", 7, strings.ToUpper(everydayWords), " "), true},
		{"notes in capitals", phrases("notes", 3, strings.ToUpper(everydayWords), " "), true},
		{"names under a header that starts like review", phrases("reviewer_name", 2, capitalWords, " "), false},
		{"headlines", phrases("Headlines", 4, capitalWords, " "), true},
		{"Chinese names", phrases("s", 3, "山 水 木 林 石 田 河 海 云 风", ""), false},
		{"hashes", phrases("s", 4, "a#f c#e", "-"), false},
		{"codes with spaces", phrases("s", 7, "A# B#", " "), false},
		{"addresses of pages", phrases("s", 8, everydayWords, "/"), false},
	} {
		if got := load(t, c.source).TextColumns() != nil; got != c.text {
			t.Errorf("%s: read as text is %t", c.what, got)
		}
	}
}

func TestStockAnswersDoNotHideText(t *testing.T) {
	sentences, rows := load(t, phrases("s", 9, everydayWords, " ")), [][]string{}
	for row := range sentences.Len() {
		rows = append(rows, sentences.Record(row))
		for range 12 {
			rows = append(rows, []string{"1.5", "fine"})
		}
	}
	same(t, "text", load(t, data.Records([]string{"x", "s"}, rows)).TextColumns(), []string{"s"})
}

func TestOptionsForceAndExcludeText(t *testing.T) {
	names, sentences := phrases("s", 3, capitalWords, " "), phrases("s", 9, everydayWords, " ")
	same(t, "forced", load(t, data.With(names, data.Text("s"))).TextColumns(), []string{"s"})
	same(t, "by a schema", load(t, data.With(names, data.Schema(map[string]data.Role{"x": data.Ignored, "s": data.FreeText}))).TextColumns(), []string{"s"})
	same(t, "selected", load(t, data.With(sentences, data.Select("s"))).TextColumns(), []string{"s"})
	dropped := load(t, data.With(sentences, data.Drop("s")))
	same(t, "dropped", dropped.Features(), []string{"x"})
	same(t, "keys", dropped.Keys(), load(t, sentences).Keys())
}

func TestASecondTableGetsTheSameTopics(t *testing.T) {
	table := load(t, phrases("s", 9, everydayWords, " "))
	record := table.Record(5)
	second, err := table.Match(data.Records([]string{"S", "x"}, [][]string{{strings.ToUpper(record[1]), record[0]}, {"", "1"}, {"1,234", "1"}}))
	if err != nil {
		t.Fatal(err)
	}
	x := second.Matrix()
	if own := table.Matrix().RawRowView(5); !floats.EqualApprox(x.RawRowView(0), own, 1e-12) || math.Abs(floats.Norm(own[1:], 2)-1) > 1e-6 {
		t.Errorf("the topics are %.2f, want the unit vector %.2f", x.RawRowView(0)[1:], own[1:])
	}
	same(t, "the length of no text", floats.Norm(x.RawRowView(1)[1:], 2), 0.0)
	same(t, "a feature's name", table.Features()[1], "s: topic 1")

	var blanks [][]string
	for range 30 {
		blanks = append(blanks, []string{"1.5", ""})
	}
	if _, err := table.Match(data.Records([]string{"x", "s"}, blanks)); err == nil || !strings.Contains(err.Error(), `"s" has no value`) {
		t.Errorf("a table without its text gave %v", err)
	}
}

func TestTheVocabularyIsLearntFromTheSubsetAlone(t *testing.T) {
	rows := [][]string{{"red green blue"}, {"green blue black"}, {"blue black red"}, {"cats and dogs"}, {"dogs and cats too"}}
	table := load(t, data.With(data.Records([]string{"s"}, rows), data.Text("s")))
	rest, err := table.Subset([]int{0, 1, 2}).Match(table.Subset([]int{3, 4}))
	if err != nil {
		t.Fatal(err)
	}
	same(t, "the size of unknown words", mat.Norm(rest.Matrix(), 2), 0.0)
}

func TestEmbeddingsAreToldFromWideTables(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	wide := func(columns int, draw func() float64, unit bool) int {
		x := mat.NewDense(50, columns, nil)
		for i := range 50 {
			row := x.RawRowView(i)
			for j := range row {
				row[j] = draw()
			}
			if unit {
				floats.Scale(1/floats.Norm(row, 2), row)
			}
		}
		return len(load(t, data.FromMatrix(x)).EmbeddingColumns())
	}
	same(t, "unit vectors, long vectors, measurements, counts and a few directions",
		[]int{wide(64, rng.NormFloat64, true), wide(300, rng.NormFloat64, false), wide(64, rng.NormFloat64, false), wide(300, rng.Float64, true), wide(8, rng.NormFloat64, true)},
		[]int{64, 300, 0, 0, 0})
}

func TestOneColumnOfTextIsNotSplitAtSpaces(t *testing.T) {
	for header, endings := range map[string][]string{"message": {""}, "what they said": {"", "", " again"}} {
		table := read(t, header+"\n"+lines(60, func(i int) string {
			return fmt.Sprint("parcel ", i, " has not come to my door", endings[i%len(endings)])
		}))
		same(t, "the text columns", table.TextColumns(), []string{header})
		same(t, "rows", table.Len(), 60)
	}
	words := read(t, "colour size shape\n"+lines(60, func(i int) string { return []string{"red big round", "blue small flat"}[i%2] }))
	same(t, "columns of words", words.Columns(), []string{"colour", "size", "shape"})
}

func TestOneColumnIsFoundBelowATitleOrInAFence(t *testing.T) {
	for _, body := range []string{
		lines(60, func(i int) string { return fmt.Sprint("parcel ", i, " has not come to my door") }),
		lines(60, func(i int) string { return fmt.Sprint(i*i%61, ".5") }),
	} {
		_, want, err := data.Cells(write(t, "value\n"+body))
		same(t, "the error", err, nil)
		for _, text := range []string{
			"Survey of 2024\nSaved on Monday\n\nvalue\n" + body,
			strings.ReplaceAll("Survey of 2024\n\nvalue\n"+body, "\n", "\r\n"),
			"```csv\nvalue\n" + body + "```\n",
			"Here it is:\n\n```\nvalue\n" + body + "```\n",
			"```\nvalue\n" + body + "```\n\nI hope that this helps.\nBye\n",
			"value\n\n" + body,
		} {
			header, rows, err := data.Cells(write(t, text))
			same(t, text[:20], []any{header, rows, err}, []any{[]string{"value"}, want, nil})
		}
	}
	same(t, "a name with a space", read(t, "what they said\n"+strings.Repeat("it has not come yet\n", 60)).Header(), []string{"what they said"})
}

func TestABlankLineInOneColumnDoesNotMakeTitlesOfTheRowsAbove(t *testing.T) {
	numbers := lines(60, func(i int) string { return fmt.Sprint(i, ".5") })
	phrases := lines(60, func(i int) string { return fmt.Sprint("parcel ", i, " has not come to my door") })
	for _, text := range []string{
		"weight in kg\n1.25\n2.25\n\nNA\n" + numbers,
		"body weight\n\nNA\n" + numbers,
		"customer comment\nit came a week late\n\nThanks\n" + phrases,
		"sample id\nA1\nA2\n\n" + lines(60, func(i int) string { return fmt.Sprint("B", i) }),
	} {
		want := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
		header, rows, err := data.Cells(write(t, text))
		same(t, want[0], []any{header, slices.Concat(rows...), err}, []any{want[:1], want[1:], nil})
	}
}

func TestATitleAboveShortValuesIsAskedAbout(t *testing.T) {
	path := write(t, "customer comment\n\nGreat service\nit came a week late\nThanks\nthe box was open\n")
	refused(t, data.File(path), "line 3: this line may be the name of one column", "data.SkipLines(2)")
	same(t, "with a missing value", load(t, data.File(path, data.Header(true))).Header(), []string{"customer comment"})
	same(t, "with a title", load(t, data.File(path, data.SkipLines(2))).Header(), []string{"Great service"})
}

func TestPhrasesThatAllHaveASeparatorAreNotSplitInSilence(t *testing.T) {
	for _, mark := range []string{"; ", ", ", " | "} {
		rows := lines(30, func(i int) string { return fmt.Sprint("order ", i, " came late", mark, "the box was open") })
		path := write(t, "review\n"+rows)
		refused(t, data.File(path), "line 1: this line may be the name of one column of text")
		same(t, "one column", load(t, data.File(path, data.Separator('\t'))).Header(), []string{"review"})
		same(t, "below the title", len(load(t, data.File(path, data.SkipLines(1))).Header()), 2)
		same(t, "with names", read(t, "Reviews\nwhen"+mark+"what\n"+rows).Header(), []string{"when", "what"})
	}
}
