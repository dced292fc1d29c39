package identity

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"strings"
)

// Fingerprint is what is known of a row as it was once seen.
type Fingerprint struct {
	Columns uint64 // the [Pin] of those that the key and the sketches rest on
	Key     uint64
	Copy    uint64 // its place among the rows with that key
	Copies  uint64 // how many those were; 0 if the fields below are unknown
	Alike   uint64 // how many of them had its cell in the label column

	// The hashes of cells, and of the ID column's name; 0 where there is no such column.
	Label, Index, ID, IDColumn uint64

	Exact    uint64 // a hash of its cells, which unlike the key outlasts None becoming blank
	Digits   uint64 // the significant digits of all its numbers
	Sketches [len(grids)]sketch
	// Crowded has, for each grid, the bit of each column in which alone some other
	// row differed. Every bit is set if another differed by rounding alone.
	Crowded [len(grids)]uint64
}

// Pin returns the number by which fingerprints refer to a list of columns.
func Pin(columns []string) uint64 {
	return uint64(crc32.ChecksumIEEE([]byte(strings.Join(columns, "\n"))))
}

func (f *Fingerprint) fields() []*uint64 {
	fields := []*uint64{&f.Columns, &f.Key, &f.Copy, &f.Copies, &f.Alike, &f.Label, &f.Index, &f.ID, &f.IDColumn, &f.Exact, &f.Digits}
	for level := range grids {
		fields = append(fields, &f.Sketches[level].sum, &f.Sketches[level].weighted, &f.Crowded[level])
	}
	return fields
}

// String returns the fields as unsigned varints, in URL-safe base 64.
func (f Fingerprint) String() string {
	var packed []byte
	for _, field := range f.fields() {
		packed = binary.AppendUvarint(packed, *field)
	}
	return base64.RawURLEncoding.EncodeToString(packed)
}

// Parse is the inverse of [Fingerprint.String].
func Parse(text string) (f Fingerprint, err error) {
	packed, err := base64.RawURLEncoding.DecodeString(text)
	for _, field := range f.fields() {
		var size int
		if *field, size = binary.Uvarint(packed); size <= 0 || err != nil {
			return Fingerprint{}, errors.New("the row's fingerprint is damaged")
		}
		packed = packed[size:]
	}
	return f, nil
}
