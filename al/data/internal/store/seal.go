package store

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// Section is one part of an entry.
type Section int

// The sections, in their order. All before Numbers are encrypted.
const (
	Text  Section = iota
	Cells         // of the columns that Numbers lacks
	Starts
	Layout
	Numbers // the cells of the columns that Mask marks
	Mask    // a byte for each column, 1 or 0
	sections
)

func (k Section) sealed() bool { return k < Numbers }

const (
	// block is how many bytes are written, checked and released together. It is a huge
	// page, which the system then maps in one step.
	block = 2 << 20
	// alignment is that of each section, and a multiple of the cipher's block.
	alignment = 64
)

func padded(n int64) int64 { return n + -n&(alignment-1) }

// seal is AES in counter mode, which reaches any position at once.
type seal struct {
	key   cipher.Block
	nonce uint64
}

func newSeal(content Hash, nonce uint64) seal {
	key, _ := aes.NewCipher(content[:]) // 16 bytes are a valid key
	return seal{key, nonce}
}

// apply encrypts or decrypts src, which lies at an aligned offset in a section.
func (s seal) apply(dst, src []byte, k Section, offset int) {
	var counter [aes.BlockSize]byte
	binary.BigEndian.PutUint64(counter[:], s.nonce)
	binary.BigEndian.PutUint64(counter[8:], uint64(k)<<56|uint64(offset/aes.BlockSize))
	cipher.NewCTR(s.key, counter[:]).XORKeyStream(dst, src)
}

// keyCheck tells the right key from others, and does not reveal it.
func (s seal) keyCheck() (check [16]byte) {
	s.apply(check[:], check[:], sections, 0)
	return check
}

// blockSum is the term in an entry's checksum for the block at an offset in a section.
func blockSum(stored []byte, k Section, offset int) uint64 {
	return xxh3.Hash(stored) * (uint64(k)<<56 | uint64(offset) | 1)
}
