package output

import (
	"bufio"
	"bytes"
	"os"

	"github.com/zeebo/xxh3"
)

const sealPrefix = "querist-seal-"

// Seal is the text that content must hold for [ReplaceSealed], which puts a hash in it.
const Seal = sealPrefix + "h0000000000000000"

// maxSealed is more than any chart or comparison takes.
const maxSealed = 1 << 31

// ReplaceSealed is like [Replace] for a result that no journal keeps track of. It
// replaces only a file that it wrote for the same owner, such as a table's name, and
// that nobody has changed. kind says what that file would be.
func ReplaceSealed(path, owner, kind string, content Content) error {
	if Exists(path) && !sealed(path, owner) {
		return Occupied(path, kind+" as it was written")
	}
	return WriteSealed(path, owner, content)
}

// WriteSealed is like [ReplaceSealed], whatever is at path.
func WriteSealed(path, owner string, content Content) error {
	var text bytes.Buffer
	buffered := bufio.NewWriter(&text)
	if err := content(buffered); err != nil {
		return err
	}
	_ = buffered.Flush() // a bytes.Buffer cannot fail
	reseal(text.Bytes(), owner)
	return Replace(path, func(w *bufio.Writer) error {
		_, err := text.WriteTo(w)
		return err
	}, nil)
}

// reseal puts the hash of text and its owner in its last seal, and reports whether it was there already.
func reseal(text []byte, owner string) bool {
	at := bytes.LastIndex(text, []byte(sealPrefix))
	if at < 0 || at+len(Seal) > len(text) {
		return false
	}
	was := string(text[at:][:len(Seal)])
	copy(text[at:], Seal)
	seal := sealPrefix + hashText(xxh3.HashSeed(text, xxh3.HashString(owner)))
	copy(text[at:], seal)
	return was == seal
}

func sealed(path, owner string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSealed {
		return false
	}
	text, err := os.ReadFile(path)
	return err == nil && reseal(text, owner)
}
