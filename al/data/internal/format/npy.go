package format

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/querist-al/querist/al/data/internal/huge"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/parallel"
)

var (
	npyType    = regexp.MustCompile(`['"]descr['"]:\s*['"]([<>|=])([fiub])([1248])['"]`)
	npyShape   = regexp.MustCompile(`['"]shape['"]:\s*\((\d{1,12})L?,\s*(\d{0,12})L?,?\s*\)`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]:\s*True`)

	errNPYShort = errors.New("the NumPy file is cut short; save or copy it again")
)

// readNPY reads a one- or two-dimensional array of numbers, in any version of NumPy's format.
func readNPY(file *io.SectionReader) (*sheet.Sheet, error) {
	var lead [12]byte
	if _, err := file.ReadAt(lead[:], 0); err != nil {
		return nil, errNPYShort
	}
	start, length := int64(10), int64(binary.LittleEndian.Uint16(lead[8:]))
	if lead[6] > 1 {
		start, length = 12, int64(binary.LittleEndian.Uint32(lead[8:]))
	}
	header := make([]byte, min(length, headSize))
	if _, err := file.ReadAt(header, start); err != nil {
		return nil, errNPYShort
	}
	kind, shape := npyType.FindSubmatch(header), npyShape.FindSubmatch(header)
	if kind == nil || string(kind[2])+string(kind[3]) == "f1" {
		return nil, errors.New(`the NumPy array does not hold plain numbers; save array.astype("float32")`)
	}
	if shape == nil {
		return nil, errors.New("the NumPy array must have one or two dimensions; save array.reshape(len(array), -1)")
	}
	rows, _ := strconv.Atoi(string(shape[1]))
	columns, err := strconv.Atoi(string(shape[2]))
	if err != nil {
		columns = 1
	}
	if rows == 0 || columns == 0 {
		return nil, sheet.ErrEmpty
	}
	if err := sheet.CheckSize(rows, columns); err != nil {
		return nil, err
	}
	size := int(kind[3][0] - '0')
	if start += length; file.Size()-start < int64(rows*columns)*int64(size) {
		return nil, errNPYShort
	}

	if err := sheet.ForCells.Check(rows, columns, file.Size()); err != nil {
		return nil, err
	}

	const block = 1 << 15
	values, failures := huge.Unset(rows*columns), make([]error, rows*columns/block+1)
	fortran := npyFortran.Match(header)
	parallel.Workers(len(values), block, func() func(lo, hi int) {
		raw, column := make([]byte, block*size+8), make([]float64, block)
		return func(lo, hi int) {
			_, failures[lo/block] = file.ReadAt(raw[:(hi-lo)*size], start+int64(lo)*int64(size))
			if kind[1][0] == '>' {
				for item := range slices.Chunk(raw[:(hi-lo)*size], size) {
					slices.Reverse(item)
				}
			}
			if !fortran {
				decodeNPY(values[lo:hi], raw, kind[2][0], size)
				return
			}
			decodeNPY(column[:hi-lo], raw, kind[2][0], size)
			for k := lo; k < hi; k++ {
				values[k%rows*columns+k/rows] = column[k-lo]
			}
		}
	})
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	s, err := sheet.FromNumbers(values, rows, columns, columns)
	if err == nil {
		s.FileSize = file.Size()
		s.Notes = []string{"The file is a NumPy array, so the columns are c1, c2, …."}
	}
	return s, err
}

// decodeNPY reads little-endian items from raw, which has eight bytes to spare.
func decodeNPY(dst []float64, raw []byte, kind byte, size int) {
	spare := uint(64 - 8*size)
	for k := range dst {
		bits := binary.LittleEndian.Uint64(raw[k*size:])
		switch {
		case kind == 'f' && size == 4:
			dst[k] = float64(math.Float32frombits(uint32(bits)))
		case kind == 'f' && size == 8:
			dst[k] = math.Float64frombits(bits)
		case kind == 'f':
			dst[k] = Float16(uint16(bits))
		case kind == 'i':
			dst[k] = float64(int64(bits<<spare) >> spare)
		default:
			dst[k] = float64(bits << spare >> spare)
		}
	}
}

// Float16 widens a half-precision number by moving its fields into a float64's and mending the bias.
func Float16(h uint16) float64 {
	bits := uint64(h&0x8000)<<48 | uint64(h&0x7fff)<<42
	if h&0x7c00 == 0x7c00 {
		return math.Float64frombits(bits | 0x7ff<<52)
	}
	return math.Float64frombits(bits) * 0x1p1008
}
