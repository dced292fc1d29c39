package al_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/kernel"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/strategy"
)

// language is the words of two classes of message, and those that both use.
type language struct{ billing, shipping, common, space string }

var english = language{
	"invoice refund charged payment receipt overdraft statement", "parcel courier delivery tracking package warehouse doorstep",
	"the my was not please help today again still why when your it is has been very hello thanks about", " ",
}

// messages returns rows of a text, a number and a label. The class shows in the text,
// or else in the number.
func (l language) messages(seed uint64, n int, textTells bool) (rows [][]string) {
	rng := rand.New(rand.NewPCG(seed, 1))
	for range n {
		class, x := rng.IntN(2), rng.NormFloat64()
		var words []string
		for k := range 10 {
			from := strings.Fields([]string{l.billing, l.shipping, l.common}[max(class, min(k/3*2, 2))])
			words = append(words, from[rng.IntN(len(from))])
		}
		rng.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		if !textTells {
			class = int(math.Copysign(1, x)+1) / 2
		}
		rows = append(rows, []string{strings.Join(words, l.space), fmt.Sprintf("%.3f", x), []string{"billing", "shipping"}[class]})
	}
	return rows
}

func messageTable(rows [][]string) data.Source {
	return data.With(data.Records([]string{"message", "x", "label"}, rows), data.Label("label"))
}

// afterLabels returns a campaign on a table with hidden labels, after n of them were asked for.
func afterLabels(t *testing.T, source data.Source, n int, opts ...al.Option) *al.Campaign {
	t.Helper()
	truth := must(source.Load())
	c := al.NewCampaign(filepath.Join(t.TempDir(), "t.labels"), data.With(source, data.HideLabels()), append(opts, al.Classes(truth.Classes()...))...)
	for range n / 5 {
		for _, row := range must(c.Suggest(5)).Rows {
			class, _ := truth.Class(row)
			check(t, c.Label(row, truth.Classes()[class]))
		}
	}
	return c
}

func errorOn(p *al.Predictions, source data.Source) (share float64) {
	truth := must(source.Load())
	for row := range truth.Len() {
		if class, _ := truth.Class(row); p.Class(row) != truth.Classes()[class] {
			share += 1 / float64(truth.Len())
		}
	}
	return share
}

func TestTheLabelsDecideHowMuchTextCounts(t *testing.T) {
	for name, l := range map[string]language{
		"English": english,
		"Chinese": {"发票 退款 扣费 付款 账单", "包裹 快递 物流 仓库 配送", "我的 没有 请问 今天 还是 为什么 你们 谢谢 已经 可以", ""},
		"Thai":    {"ใบเสร็จ คืนเงิน ชำระ ค่าธรรมเนียม", "พัสดุ จัดส่ง ขนส่ง โกดัง", "ฉัน ไม่ได้ วันนี้ ทำไม ขอบคุณ ยัง แล้ว ช่วย", ""},
	} {
		for _, textTells := range []bool{true, false} {
			c, test := afterLabels(t, messageTable(l.messages(1, 300, textTells)), 40), messageTable(l.messages(2, 200, textTells))
			if got := errorOn(must(c.Predict(test)), test); got > 0.06 {
				t.Errorf("%s, where it is %t that the text tells the class: error %.3f", name, textTells, got)
			}
		}
	}
}

// Without topics, only the unlabelled rows can tie a word to a class.
func TestWordsThatNoLabelledRowHasAreLearntFromTheOthers(t *testing.T) {
	rows := english.messages(1, 300, true)
	for _, row := range rows[30:] {
		row[0] += map[string]string{"billing": " xyzzy", "shipping": " qwqwq"}[row[2]]
		row[2] = ""
	}
	words := learner.GP{NoTrees: true, Kernel: kernel.Sum{{View: kernel.Words, Weight: 3}, {View: kernel.Phrases, Weight: 1}}}
	c := al.NewCampaign(filepath.Join(t.TempDir(), "t.labels"), messageTable(rows), al.Using(al.Method{Learner: words}))
	p := must(c.Predict(data.Records([]string{"message", "x"}, [][]string{{"xyzzy", "0"}, {"qwqwq", "0"}})))
	if first, second := p.Proba.At(0, 0), p.Proba.At(1, 0); first < 0.6 || second > 0.4 {
		t.Errorf("billing has the probabilities %.3f for its word and %.3f for the other's", first, second)
	}
}

// Each class has 60 words of its own, and a row has one of them among others that say nothing.
func TestManyLabelsTeachRareWordsWithTheRightConfidence(t *testing.T) {
	const classes = 12
	rng, common := rand.New(rand.NewPCG(1, 2)), strings.Fields(english.common)
	words := make([]string, 60*classes)
	for i := range words {
		for range 7 {
			words[i] += string(rune('a' + rng.IntN(26)))
		}
	}
	table := func(n int) data.Source {
		var rows [][]string
		for range n {
			word := rng.IntN(len(words))
			text := []string{words[word]}
			for range 6 {
				text = append(text, common[rng.IntN(len(common))])
			}
			rows = append(rows, []string{strings.Join(text, " "), "0", fmt.Sprint("class ", word%classes)})
		}
		return messageTable(rows)
	}
	c, test := al.NewCampaign(filepath.Join(t.TempDir(), "t.labels"), table(4000)), table(500)
	p, confidence := must(c.Predict(test)), 0.0
	for row := range 500 {
		confidence += floats.Max(p.Proba.RawRowView(row)) / 500
	}
	if wrong := errorOn(p, test); wrong > 0.08 || math.Abs(confidence-(1-wrong)) > 0.1 {
		t.Errorf("the error is %.3f, and the mean confidence %.3f", wrong, confidence)
	}
}

func TestEveryMethodLearnsFromText(t *testing.T) {
	methods := []al.Method{{Learner: learner.RBA{}, Strategy: strategy.DensityRatio{}}}
	for _, l := range []learner.Learner{learner.Logistic{}, learner.RBA{}, learner.Reweighted{}, learner.Forest{}} {
		methods = append(methods, al.Method{Learner: l})
	}
	for _, s := range []strategy.Strategy{
		strategy.Random{}, strategy.Margin{}, strategy.Entropy{}, strategy.Committee{}, strategy.BALD{}, strategy.EPIG{}, strategy.ModelChange{}, strategy.ErrorReduction{},
		strategy.CoreSet{}, strategy.TypiClust{}, strategy.InformationDensity{}, strategy.BADGE{},
	} {
		methods = append(methods, al.Method{Strategy: s})
	}
	pool, test := messageTable(english.messages(1, 120, true)), messageTable(english.messages(2, 200, true))
	for _, m := range methods {
		if got := errorOn(must(afterLabels(t, pool, 30, al.Using(m)).Predict(test)), test); got > 0.15 {
			t.Errorf("%v with %v: error %.3f", m.Learner, m.Strategy, got)
		}
	}
	if got := errorOn(must(al.Adapt(nil, pool, test)), test); got > 0.05 {
		t.Errorf("Adapt: error %.3f", got)
	}
	comparison := must(al.Compare(pool, al.Plan{Labels: 20, Repeats: 3}))
	if curves := comparison.Results[0].Values(al.Error); len(curves) == 0 || strings.Contains(comparison.String(), "left out") {
		t.Errorf("Compare did not use the text:\n%s", comparison)
	}
}

func TestASavedModelCarriesItsVocabulary(t *testing.T) {
	rows := english.messages(1, 300, true)
	rows[7][0] += " zanzibar"
	c, path, test := afterLabels(t, messageTable(rows), 30), filepath.Join(t.TempDir(), "m.model"), messageTable(english.messages(2, 300, true))
	check(t, c.SaveModel(path))
	model := must(al.LoadModel(path))
	if !mat.EqualApprox(must(model.Predict(test)).Proba, must(c.Predict(test)).Proba, 1e-9) {
		t.Error("the saved model predicts otherwise than its campaign")
	}
	if saved := string(must(os.ReadFile(path))); strings.Contains(saved, "zanzibar") || strings.Contains(saved, rows[0][0]) {
		t.Error("the file holds a message, or a word that only one has")
	}

	importance := must(model.Importance(test, metric.LogLoss))
	if importance.Columns[0] != "message" || importance.Losses[1].Mean > importance.Losses[0].Mean/10 {
		t.Errorf("the text should matter most:\n%s", importance)
	}
	for k, want := range []string{english.billing, english.shipping} {
		got := importance.Words[k].Words[:4]
		if slices.ContainsFunc(got, func(word string) bool { return !slices.Contains(strings.Fields(want), word) }) {
			t.Errorf("the words for %s are %q, want %s", importance.Words[k].Class, got, want)
		}
	}
}

func TestShiftSeesAChangeOfSubjectAndNoOther(t *testing.T) {
	source, target := english.messages(1, 300, true), english.messages(2, 600, true)
	if r := must(density.Shift(messageTable(source), messageTable(target))); r.Shifted {
		t.Errorf("two samples of one population:\n%s", r)
	}
	target = slices.DeleteFunc(target, func(row []string) bool { return row[2] == "billing" })
	if r := must(density.Shift(messageTable(source), messageTable(target))); !r.Shifted || !strings.HasPrefix(r.Columns[0].Name, "message") {
		t.Errorf("a sample of one subject:\n%s", r)
	}
}

// The class shows in the leading directions, and the many weak ones must not drown it.
func TestAnEmbeddingKeepsItsOwnGeometry(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	draw := func(n int) data.Source {
		x, labels := mat.NewDense(n, 256, nil), slices.Repeat([]string{"usual"}, n)
		for i := range n {
			row := x.RawRowView(i)
			for j := range row {
				row[j] = rng.NormFloat64() / math.Sqrt(float64(4+j))
			}
			if rng.Float64() < 0.07 {
				labels[i] = "rare"
				floats.AddConst(0.7, row[2:6])
			}
			floats.Scale(1/floats.Norm(row, 2), row)
		}
		return data.FromLabelled(x, labels)
	}
	pool, test := draw(800), draw(1000)
	for _, m := range []al.Method{{}, logistic} {
		if got := errorOn(must(afterLabels(t, pool, 50, al.Using(m)).Predict(test)), test); got > 0.035 {
			t.Errorf("%v errs on %.3f, over half of what guessing does", m.Learner, got)
		}
	}
}

func TestRowsThatTwoTablesShareAreNoShift(t *testing.T) {
	whole := messageTable(english.messages(1, 300, true))
	part := func(lo, hi int) data.Source {
		return data.With(whole, data.Where(func(r data.Row) bool { return lo <= r.Index && r.Index < hi }))
	}
	for what, pair := range map[string][2]data.Source{
		"two halves of a table": {part(0, 150), part(150, 300)},
		"a table and its half":  {whole, part(150, 300)},
	} {
		if r := must(density.Shift(pair[0], pair[1])); r.Shifted {
			t.Errorf("%s:\n%s", what, r)
		}
	}
}

func TestShiftDoesNotAdviseDroppingATopic(t *testing.T) {
	source, target := english.messages(1, 200, true), english.messages(2, 200, true)
	for _, row := range target {
		row[0] = strings.Map(func(r rune) rune { return r + 0x3cf }, strings.ReplaceAll(row[0], " ", "")) // into Cyrillic
	}
	if r := must(density.Shift(messageTable(source), messageTable(target))); !r.Shifted || strings.Contains(r.String(), "data.Drop") {
		t.Errorf("a change of script:\n%s", r)
	}
}

func TestATextWithNoKnownWordGetsNoConfidentClass(t *testing.T) {
	c := afterLabels(t, messageTable(english.messages(1, 300, true)), 40)
	p := must(c.Predict(data.Records([]string{"message", "x"}, [][]string{{"", "0"}, {"我", "0"}})))
	for row := range 2 {
		if got := p.Proba.At(row, 0); got < 0.25 || got > 0.75 {
			t.Errorf("row %d has the probability %.3f, want about a half", row, got)
		}
	}
}

func TestATextWithNoKnownWordGetsAWideInterval(t *testing.T) {
	for _, blankEvery := range []int{1000, 4} { // with no such label, and with some
		rng, phrases := rand.New(rand.NewPCG(1, 2)), []string{"the parcel came late and broken again", "please refund this wrong invoice right now"}
		var rows [][]string
		for i := 1; i <= 200; i++ {
			kind := rng.IntN(2)
			message := fmt.Sprint(phrases[kind], " ", []string{"today", "friend", "thanks", "sir"}[rng.IntN(4)], " case ", rng.IntN(500))
			if i%blankEvery == 0 {
				message = ""
			}
			rows = append(rows, []string{message, fmt.Sprint(10*float64(kind) + rng.NormFloat64()/10)})
		}
		c := al.NewCampaign(filepath.Join(t.TempDir(), "j"), data.With(data.Records([]string{"message", "y"}, rows), data.Target("y")))
		p := must(c.Predict(data.Records([]string{"id", "message"}, [][]string{{"a", ""}, {"b", phrases[1] + " today case 7"}})))
		if p.Lower[0] > 0 || p.Upper[0] < 10 || p.Upper[1]-p.Lower[1] > 5 {
			t.Errorf("with one in %d blank, the intervals run from %.1f to %.1f; the first value is 0 or 10, and the second 10", blankEvery, p.Lower, p.Upper)
		}
	}
}

func TestABlankTextGetsAWideIntervalBesideAnotherText(t *testing.T) {
	rng, phrases := rand.New(rand.NewPCG(3, 4)), []string{"the parcel came late and broken again", "please refund this wrong invoice right now"}
	const note = "this is a long note about nothing at all number "
	var rows [][]string
	for range 200 {
		kind := rng.IntN(2)
		rows = append(rows, []string{fmt.Sprint(phrases[kind], " case ", rng.IntN(500)), fmt.Sprint(note, rng.IntN(900)), fmt.Sprint(10*float64(kind) + rng.NormFloat64()/10)})
	}
	c := al.NewCampaign(filepath.Join(t.TempDir(), "j"), data.With(data.Records([]string{"message", "note", "y"}, rows), data.Target("y")))
	p := must(c.Predict(data.Records([]string{"message", "note"}, [][]string{{"", note + "5"}, {phrases[1] + " case 7", note + "5"}})))
	if p.Lower[0] > 0 || p.Upper[0] < 10 || p.Upper[1]-p.Lower[1] > 5 {
		t.Errorf("the intervals run from %.1f to %.1f; the first value is 0 or 10, and the second 10", p.Lower, p.Upper)
	}
}
