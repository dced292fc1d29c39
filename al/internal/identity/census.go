package identity

import (
	"encoding/base64"
	"encoding/binary"
	"math"
)

// Journals keep censuses for ever, so their sums must not change.

const censusBuckets = 128

// Census sums up a table's keys, whatever their order. Two of them show about how
// many rows are new and, if those are few, whether a given row is among them.
type Census struct {
	Rows int // 0 if nothing is known
	sums [censusBuckets]uint16
}

// entryOf returns a key's bucket, and what it adds to the sum there. That is odd, so
// that equal rows do not cancel.
func entryOf(key uint64) (bucket int, amount uint16) {
	return int(key >> 24 % censusBuckets), uint16(key>>40) | 1
}

func takeCensus(keys []uint64) *Census {
	c := &Census{Rows: len(keys)}
	for _, key := range keys {
		bucket, amount := entryOf(key)
		c.sums[bucket] += amount
	}
	return c
}

// String returns the sums in URL-safe base 64.
func (c *Census) String() string {
	packed, _ := binary.Append(nil, binary.LittleEndian, c.sums[:]) // they have a fixed size
	return base64.RawURLEncoding.EncodeToString(packed)
}

// ParseCensus is the inverse of [Census.String]. For any other text it returns the zero Census.
func ParseCensus(rows int, text string) (c Census) {
	packed, _ := base64.RawURLEncoding.DecodeString(text) // a fault leaves it short
	if _, err := binary.Decode(packed, binary.LittleEndian, c.sums[:]); err == nil {
		c.Rows = rows
	}
	return c
}

// history is what two censuses show of a row of the later table.
type history int

const (
	unknown history = iota
	old
	perhapsNew
	surelyNew
)

func (c *Census) history(now *Census, key uint64) history {
	switch bucket, amount := entryOf(key); now.sums[bucket] - c.sums[bucket] {
	case 0:
		return old
	case amount:
		return surelyNew
	}
	return perhapsNew
}

// newRows estimates how many rows have been added or changed, from the share of
// buckets that no key has entered or left.
func (c *Census) newRows(now *Census) int {
	same := 0
	for bucket, sum := range c.sums {
		if sum == now.sums[bucket] {
			same++
		}
	}
	const fewestSame = 4 // with fewer, all the rows may be new
	if c.Rows == 0 || same < fewestSame {
		return now.Rows
	}
	keys := censusBuckets * math.Log(censusBuckets/float64(same))
	grown := now.Rows - c.Rows
	return min(now.Rows, max(grown, int(math.Round((keys+float64(grown))/2))))
}
