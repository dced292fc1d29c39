package vec

import (
	"encoding/binary"
	"errors"
	"math"
)

// maxEmptySide bounds the other side of a matrix without elements, which no
// length of data vouches for.
const maxEmptySide = 1 << 16

// MarshalBinary returns the numbers of rows and columns as little-endian uint32,
// and then the elements by row as little-endian float64.
func (m Mat) MarshalBinary() ([]byte, error) {
	data := make([]byte, 0, 8+8*m.rows*m.cols)
	data = binary.LittleEndian.AppendUint32(data, uint32(m.rows))
	data = binary.LittleEndian.AppendUint32(data, uint32(m.cols))
	for i := range m.rows {
		for j := range m.cols {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(m.At(i, j)))
		}
	}
	return data, nil
}

// UnmarshalBinary is the inverse of [Mat.MarshalBinary].
func (m *Mat) UnmarshalBinary(data []byte) error {
	errShape := errors.New("a matrix does not have the shape that it states")
	if len(data) < 8 || len(data)%8 != 0 {
		return errShape
	}
	rows, cols, data := uint64(binary.LittleEndian.Uint32(data)), uint64(binary.LittleEndian.Uint32(data[4:])), data[8:]
	if rows*cols != uint64(len(data)/8) || len(data) == 0 && max(rows, cols) > maxEmptySide {
		return errShape
	}
	*m = New(int(rows), int(cols))
	for i := range m.data {
		m.data[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
	}
	return nil
}

// Is reports whether m has the given shape.
func (m Mat) Is(rows, cols int) bool { return m.rows == rows && m.cols == cols }
