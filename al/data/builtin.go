package data

import (
	"embed"

	"github.com/querist-al/querist/al/data/internal/format"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

//go:embed sets/*.csv
var sets embed.FS

// Iris returns 150 flowers of three species, each measured in four ways, in
// centimetres. The data are R. A. Fisher's (1936), from the UCI Machine Learning
// Repository as scikit-learn ships them.
func Iris() Source { return builtin("iris", "R. A. Fisher") }

// Wine returns 178 Italian wines of three cultivars, with 13 chemical
// measurements. The data are by M. Forina and others, from the UCI Machine
// Learning Repository as scikit-learn ships them.
func Wine() Source { return builtin("wine", "M. Forina and others") }

// WDBC returns the Wisconsin diagnostic breast cancer set: 569 benign or
// malignant masses, with 30 measurements of their cell nuclei. The data are by
// W. Wolberg, N. Street and O. Mangasarian, from the UCI Machine Learning
// Repository as scikit-learn ships them.
func WDBC() Source { return builtin("wdbc", "W. Wolberg, N. Street and O. Mangasarian") }

// Digits returns 1,797 handwritten digits as 8×8 pixels from 0 to 16. The data
// are by E. Alpaydin and C. Kaynak, from the UCI Machine Learning Repository as
// scikit-learn ships them.
func Digits() Source { return builtin("digits", "E. Alpaydin and C. Kaynak") }

func builtin(name, authors string) Source {
	return recipe{name: name, label: "label", read: func(format.Options) (*sheet.Sheet, error) {
		text, err := sets.ReadFile("sets/" + name + ".csv")
		if err != nil {
			return nil, err
		}
		s, err := sheet.Parse(text, format.Written)
		if err == nil {
			s.Notes = []string{"Data by " + authors + ", from the UCI Machine Learning Repository."}
		}
		return s, err
	}}
}
