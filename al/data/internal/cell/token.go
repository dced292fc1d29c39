package cell

// The traits of a byte.
const (
	inToken     = 1 << iota // it is printable ASCII, but no space, colon or apostrophe
	notInNumber             // it is a letter other than e
)

var traitsOf = func() (traits [256]byte) {
	for b := byte('!'); b <= '~'; b++ {
		if b != ':' && b != '\'' {
			traits[b] = inToken
		}
		if isLetter(b) && b|0x20 != 'e' {
			traits[b] |= notInNumber
		}
	}
	return traits
}()

// ReadToken is a quick path of [Read] for words such as user_1041 and UUIDs. The cache
// never holds a column of IDs, so each reopening reads it again. It reports false for
// any text that could be a number, a date, a boolean or a marker, or needs normalising.
func ReadToken(text []byte) (c Cell, ok bool) {
	// A date that is longer, or starts with its month, has a space or a colon.
	if len(text) <= len("false") || len(text) <= len("02-Jan-2006") && !isLetter(text[0]) {
		return 0, false
	}
	var all, some byte = inToken, 0
	for _, b := range text {
		all, some = all&traitsOf[b], some|traitsOf[b]
	}
	if all == 0 || some&notInNumber == 0 {
		return 0, false
	}
	return word(text), true
}
