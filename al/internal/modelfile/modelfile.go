// Package modelfile reads and writes saved models.
//
// A file is the line "querist model 1", then [Contents] as one encoding/gob value of at most 1 GiB,
// then that value's CRC-32 in four little-endian bytes. Reading checks the version, the
// checksum and every shape, and runs no code from the file.
package modelfile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/codec"
	"github.com/querist-al/querist/al/internal/guard"
	"github.com/querist-al/querist/al/internal/output"
	"github.com/querist-al/querist/al/learner"
)

const (
	magic   = "querist model "
	version = 1
	// maxSize is the most that gob takes in one message on any processor.
	maxSize = 1 << 30
)

// Contents is what a model file holds. Its fields are part of the format.
type Contents struct {
	Table   string // the name of the one that it was fitted on
	Learner string
	Labels  int
	Classes []string
	Encoder *data.Encoder
	Model   learner.Model
	Numbers learner.NumberModel // in place of the Model and the Classes, for a numeric target
}

// Valid implements codec.Decoded. It ends with a trial prediction, which shows
// that the encoder, the model and the classes belong together.
func (c *Contents) Valid() bool {
	var model any = c.Model
	if c.Model == nil {
		model = c.Numbers
	}
	if decoded, checks := model.(codec.Decoded); c.Encoder == nil || (c.Model == nil) == (c.Numbers == nil) || checks && !decoded.Valid() {
		return false
	}
	trial := mat.NewDense(1, len(c.Encoder.Features()), nil)
	if c.Numbers != nil {
		_, err := learner.Estimates(c.Numbers, trial)
		return err == nil && len(c.Classes) == 0
	}
	if len(c.Classes) == 0 || slices.Contains(c.Classes, "") || len(slices.Compact(slices.Sorted(slices.Values(c.Classes)))) < len(c.Classes) {
		return false
	}
	if len(c.Classes) == 1 {
		return true
	}
	p, err := learner.Proba(c.Model, trial)
	return err == nil && p.RawMatrix().Cols == len(c.Classes)
}

// Write puts the contents at path in one step, having checked that they read
// back. It replaces an earlier model of the same table, and refuses any other file.
func Write(path string, c Contents) error {
	if output.Exists(path) {
		if old, err := Read(path); err != nil || old.Table != c.Table {
			return output.Occupied(path, "a saved model of "+c.Table)
		}
	}
	body, err := guard.Call(func() ([]byte, error) { return codec.Marshal(c) })
	if err == nil && len(body) > maxSize {
		err = fmt.Errorf("it takes more than the limit of %d GiB", maxSize>>30)
	}
	if err == nil {
		_, err = decode(body)
	}
	if err != nil {
		return fmt.Errorf("the model of %s cannot be saved: %w; a model or ratio of your own needs exported fields and a call of gob.Register", c.Learner, err)
	}
	return output.Replace(path, func(w *bufio.Writer) error {
		fmt.Fprintf(w, "%s%d\n", magic, version) // the writer keeps its first error
		_, _ = w.Write(body)
		return binary.Write(w, binary.LittleEndian, crc32.ChecksumIEEE(body))
	}, nil)
}

// Read returns the contents of the model file at path.
func Read(path string) (*Contents, error) {
	f, rest, err := open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	errDamaged := fmt.Errorf("%s is damaged or cut short, as it does not match its checksum; copy it or save the model again", path)
	if rest < crc32.Size || rest > maxSize+crc32.Size {
		return nil, errDamaged
	}
	body := make([]byte, rest)
	if _, err := io.ReadFull(f, body); err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	body, sum := body[:rest-crc32.Size], body[rest-crc32.Size:]
	if crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(sum) {
		return nil, errDamaged
	}
	c, err := decode(body)
	if err != nil {
		return nil, fmt.Errorf("%s holds no model that this program can use: %w; if it is of a learner of your own, call gob.Register for it first", path, err)
	}
	return c, nil
}

func decode(body []byte) (*Contents, error) {
	return guard.Call(func() (*Contents, error) {
		c := new(Contents)
		return c, codec.Unmarshal(body, c)
	})
}

// open returns a model file of a known version, read past its first line, and how many bytes follow.
func open(path string) (f *os.File, rest int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, fmt.Errorf("%w; check the name, or write the model with SaveModel first", err)
	}
	errForeign := fmt.Errorf("%s is not a Querist model; give the path of a file from SaveModel", path)
	if !info.Mode().IsRegular() {
		return nil, 0, errForeign
	}
	if f, err = os.Open(path); err != nil {
		return nil, 0, err
	}
	line, _ := bufio.NewReader(io.LimitReader(f, 32)).ReadString('\n') // a failed read leaves no first line
	number, marked := strings.CutPrefix(line, magic)
	switch v, err := strconv.Atoi(strings.TrimSuffix(number, "\n")); {
	case !marked || err != nil || v < 1:
		return nil, 0, errors.Join(errForeign, f.Close())
	case v > version:
		return nil, 0, errors.Join(fmt.Errorf("%s has format version %d, and this Querist reads up to version %d; upgrade Querist", path, v, version), f.Close())
	}
	if _, err := f.Seek(int64(len(line)), io.SeekStart); err != nil {
		return nil, 0, errors.Join(err, f.Close())
	}
	return f, info.Size() - int64(len(line)), nil
}
