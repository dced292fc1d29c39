package data

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/querist-al/querist/al/data/internal/cell"
)

// ClassKey returns a name without its letter case, spacing and closing full stop,
// and a number by its value. Names with different keys are never one class. Those
// with the same key, such as "a" and "A", may or may not be: [FindClass] decides.
func ClassKey(name string) string { return cell.Fold(name) }

// FindClass returns the index of the class that a name stands for, or −1 if none
// or several could be meant. That is the class of just that name, or else the one
// of which it is evidently a slip, as "Spam " is of "spam", or the same number, as
// "1.0" is of "1". But "a" is not "A", "1.10" is not "1.1" and "071" is not "71".
func FindClass(classes []string, name string) int {
	if k := slices.Index(classes, name); k >= 0 {
		return k
	}
	return newVocabulary(classes).find(name, slipsMerge)
}

// strictness says which spellings are one value. Model files store the values.
type strictness int

const (
	slipsMerge strictness = iota
	noneMerge
	allMerge // that have one ClassKey
)

// vocabulary finds names among known ones.
type vocabulary struct {
	names    []string
	exact    map[string]int
	alike    map[string][]int // by ClassKey
	initials bool
}

func newVocabulary(names []string) vocabulary {
	v := vocabulary{names: names, exact: map[string]int{}, alike: map[string][]int{}}
	for k, name := range names {
		key := ClassKey(name)
		v.exact[name], v.alike[key] = k, append(v.alike[key], k)
	}
	v.initials = areInitials(v.alike)
	return v
}

// find returns the place of the name that text stands for, or unknown.
func (v vocabulary) find(text string, rule strictness) int {
	if k, found := v.exact[norm.NFC.String(string(cell.Trim([]byte(text))))]; found {
		return k
	}
	switch alike := v.alike[ClassKey(text)]; {
	case len(alike) != 1 || rule == noneMerge:
		return unknown
	case rule == allMerge || isSlip(essence(text), essence(v.names[alike[0]]), v.initials):
		return alike[0]
	}
	return unknown
}

// truths returns the places of the names for false and true, if those are two of the names.
func (v vocabulary) truths() (places [2]int, ok bool) {
	for _, pair := range truthWords {
		// Among other names, a letter or a digit may be any code.
		if no, yes := v.alike[pair[0]], v.alike[pair[1]]; len(no) == 1 && len(yes) == 1 && (len(v.names) == 2 || len(pair[0]) > 1) {
			return [2]int{no[0], yes[0]}, true
		}
	}
	return places, false
}

var truthWords = [...][2]string{{"false", "true"}, {"no", "yes"}, {"n", "y"}, {"f", "t"}, {"0", "1"}}

// truth returns 0 or 1 for a way to write false or true, and otherwise unknown.
func truth(text string) int {
	key := ClassKey(text)
	for _, pair := range truthWords {
		if k := slices.Index(pair[:], key); k >= 0 {
			return k
		}
	}
	return unknown
}

// areInitials reports whether the lone letters among some keys are Y and N, T and
// F, or M and F, and at most one other.
func areInitials[T any](keys map[string]T) bool {
	letters := 0
	for c := 'a'; c <= 'z'; c++ {
		if _, found := keys[string(c)]; found {
			letters++
		}
	}
	has := func(c string) bool { _, found := keys[c]; return found }
	return letters <= 3 && (has("y") && has("n") || has("f") && (has("t") || has("m")))
}

// These match numbers that programs write, and those whose zeros may matter, as in a code or a version.
var (
	plainNumber  = regexp.MustCompile(`^[+-]?\d*([.,]\d*([eE]\d+)?)?([eE][+-]\d+)?$`)
	paddedNumber = regexp.MustCompile(`^[+-]?0\d|[.,]\d*[1-9]0+$`)
)

// numberName returns the name for a number that is written as text: +1 and 1.0
// are 1, and 1,5 is 1.5, while 071, 1.10, 1E3 and $5 stay as they are.
func numberName(v float64, text string) string {
	pointed := strings.Replace(text, ",", ".", 1)
	switch {
	case !plainNumber.MatchString(text) || cell.Read([]byte(pointed), '.') != cell.Of(v):
		return text
	case paddedNumber.MatchString(text):
		return pointed
	}
	return cell.Format(v)
}

// essence returns text without what never sets two values apart: spacing, a
// closing full stop, Unicode's ways to write a character, and a program's to write a number.
func essence(text string) string {
	text = strings.Join(strings.Fields(string(cell.Trim([]byte(norm.NFKC.String(text))))), " ")
	if v, _, ok := cell.ParseNumber([]byte(text), '.'); ok {
		return numberName(v, text)
	}
	if rest := strings.TrimRight(text, ". "); rest != "" {
		return rest
	}
	return text
}

// isSlip reports whether two essences with one ClassKey are plainly the same: equal,
// or apart in the case of a word. initials says that lone letters stand for words.
func isSlip(a, b string, initials bool) bool {
	if a == b || initials && len(a) == 1 && !unicode.IsDigit(rune(a[0])) {
		return true
	}
	these, those, word := letterRuns(a), letterRuns(b), false
	for k := range min(len(these), len(those)) {
		x, y := these[k], those[k]
		switch lower, n := strings.ToLower(x), len([]rune(x)); {
		case x == y:
		case lower == "no" || lower == "ok" || lower == "on" || lower == "yes" || lower == "true":
			word = true
		case isPattern(lower):
			return false
		case oddCase(x) || oddCase(y): // iPhone is a word, while hId and aB3xQ are codes
			if word = true; n < 5 || strings.ContainsFunc(a, unicode.IsDigit) {
				return false
			}
		case n > 2 || n == 2 && !mixedCase(x) && !mixedCase(y): // us is US, but Co need not be CO
			word = true
		}
	}
	return word
}

// areCodes reports whether essences with one ClassKey show that case or zeros are
// used to tell values apart, as AA, Aa and aa do, or 071 and 0071. It also reports
// whether they hint at it, as hid and hId do.
func areCodes(essences []string) (shown, hinted bool) {
	zeros := 0
	for _, e := range essences {
		if leadingZero(e) && len(letterRuns(e)) == 0 {
			zeros++
		}
		for _, word := range letterRuns(e) {
			shown, hinted = shown || mixedCase(word) && isPattern(strings.ToLower(word)), hinted || oddCase(word)
		}
	}
	return shown || zeros > 1, hinted
}

func leadingZero(text string) bool {
	return len(text) > 1 && text[0] == '0' && unicode.IsDigit(rune(text[1]))
}

func letterRuns(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

func mixedCase(word string) bool {
	return strings.ContainsFunc(word, unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower)
}

// oddCase reports whether a word is none of lower case, upper case and capitalised.
func oddCase(word string) bool {
	return mixedCase(word) && slices.ContainsFunc([]rune(word)[1:], unicode.IsUpper)
}

// isPattern reports whether each letter comes twice or more in a row, as in a genotype or a credit rating.
func isPattern(lower string) bool {
	letters := []rune(lower)
	for k, r := range letters {
		if (k == 0 || letters[k-1] != r) && (k+1 == len(letters) || letters[k+1] != r) {
			return false
		}
	}
	return true
}
