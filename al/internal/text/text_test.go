package text

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
)

func TestWordsAndPieces(t *testing.T) {
	for document, want := range map[string]string{
		"Don't pay £3.50,\r\n OK?": "don't|pay|£|3.50|,|ok|?",
		"ＡＢＣ cafe\u0301":           "abc|café",
		"订单没到 カード":                 "订|单|没|到|カード",
	} {
		if got := strings.Join(slices.Collect(Words(Fold(document))), "|"); got != want {
			t.Errorf("%q has the words %s, want %s", document, got, want)
		}
	}
	if got, want := strings.Join(slices.Collect(pieces("né7")), "|"), " né| né0| né0 |né0|né0 |é0 "; got != want {
		t.Errorf("the pieces are %q, want %q", got, want)
	}
}

func TestOnlySharedTermsAreKept(t *testing.T) {
	v := Learn([]string{"the cart left", "the cart came", "the carts came"}, 2)
	want := Vocabulary{Words: []string{"", "the", "cart", "came"}, Pairs: [][2]int32{{0, 1}, {1, 2}}}
	if !slices.Equal(v.Words, want.Words) || !slices.Equal(v.Pairs, want.Pairs) || !slices.Contains(v.Pieces, "cart") || slices.Contains(v.Pieces, "the") {
		t.Errorf("got %q, %v and %q", v.Words, v.Pairs, v.Pieces)
	}
	if got, want := float64(v.Rarity[2]), 0.5+math.Log(4.0/3); math.Abs(got-want) > 1e-6 {
		t.Errorf("a word in two documents of three has rarity %g, want %g", got, want)
	}
	words, _ := v.Vectors([]string{"cart", "carting", "left"})
	products := vec.New(3, 3)
	if sparse.AddProducts(products, 1, words, words); math.Abs(products.At(0, 0)-1) > 1e-6 || products.At(0, 1) < 0.25 || products.At(2, 2) != 0 {
		t.Errorf("a word, a new form of it and an unknown word have the products %.2f", mat.Formatted(products.Dense()))
	}
}

// corpus returns documents on four subjects of unequal size.
func corpus(n int) (documents []string) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		var words []string
		for range 12 {
			subject := []rune("aaaabbbccd")[i%10]
			words = append(words, fmt.Sprintf("%c%c%c", subject, 'e'+rng.IntN(4), 'k'+rng.IntN(4)))
		}
		documents = append(documents, strings.Join(words, " "))
	}
	return documents
}

func TestTopicsAreThePrincipalComponents(t *testing.T) {
	documents := corpus(200)
	v := Learn(documents, 24)
	words, _ := v.Vectors(documents)
	x := mat.NewDense(len(documents), len(v.Rarity), nil)
	for i, vector := range words {
		for _, e := range vector {
			x.Set(i, int(e.Index), float64(e.Value))
		}
	}
	var pc stat.PC
	var axes mat.Dense
	if !pc.PrincipalComponents(x, nil) {
		t.Fatal("gonum found no components")
	}
	pc.VectorsTo(&axes)
	for k := range 3 {
		own := make([]float64, len(v.Rarity))
		for term := range own {
			own[term] = float64(v.Steps[term]) * float64(int8(v.Axes[term*v.Width()+k]))
		}
		if cosine := floats.Dot(own, mat.Col(nil, k, &axes)); math.Abs(math.Abs(cosine)-1) > 0.005 {
			t.Errorf("topic %d has the product %g with gonum's axis, want ±1", k, cosine)
		}
	}
}

func TestADocumentDoesNotDependOnThoseBeforeIt(t *testing.T) {
	documents := corpus(40)
	v := Learn(documents, 8)
	var novel []string
	for i := range 1000 {
		novel = append(novel, fmt.Sprint("w", i))
	}
	many, one := vec.New(3, v.Width()), vec.New(1, v.Width())
	v.Topics(one, documents[:1])
	if v.Topics(many, []string{documents[1], strings.Join(novel, " "), documents[0]}); !slices.Equal(many.Row(2), one.Row(0)) {
		t.Errorf("got %v, and alone %v", many.Row(2), one.Row(0))
	}
}

func TestPoorCorporaStillHaveATopic(t *testing.T) {
	for _, documents := range [][]string{{""}, {"one"}, {"a b", "a b", "a b"}, {"x", "y", "\xff\xfe"}} {
		v := Learn(documents, MostTopics)
		topics := vec.New(len(documents), v.Width())
		if v.Topics(topics, documents); !v.Valid() || !vec.Finite(vec.Inner(topics, topics)) {
			t.Errorf("%q gave the topics %v", documents, topics)
		}
	}
}
