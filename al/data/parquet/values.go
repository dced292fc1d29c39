package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	pq "github.com/parquet-go/parquet-go"
	pqformat "github.com/parquet-go/parquet-go/format"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/format"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

// encoder turns the values of one column into cells.
type encoder struct {
	annotated func(dst []byte, v pq.Value) []byte // writes a value that is no plain number; else nil
	number    func(v *pq.Value) float64           // if an annotated value is a number that needs no text
	time      func(v *pq.Value) time.Time         // likewise, if it is a time
	layout    string                              // of that time
	unit      time.Duration                       // of that time, if it is stored as an integer
	numeric   bool                                // a list of them may be spread over columns
	text      bool
	scratch   []byte
}

// annotation returns the logical type of t, or nil.
func annotation(t pq.Type) any {
	if logical := t.LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

// meaningEncoder returns the encoder for a type whose values [plainEncoder] leaves as they are stored.
func meaningEncoder(t pq.Type, inList bool) (_ encoder, found bool) {
	switch logical := annotation(t).(type) {
	case *pqformat.Float16Type:
		number := func(v *pq.Value) float64 { return format.Float16(binary.LittleEndian.Uint16(v.ByteArray())) }
		return encoder{numeric: true, number: number, annotated: func(dst []byte, v pq.Value) []byte {
			return append(dst, cell.Format(number(&v))...)
		}}, true
	case *pqformat.TimeType:
		unit := logical.Unit.Value.Duration()
		return encoder{annotated: func(dst []byte, v pq.Value) []byte {
			return time.Unix(0, unscaled(v).Int64()*int64(unit)).UTC().AppendFormat(dst, "15:04:05.999999")
		}}, !inList
	}
	return encoder{}, false
}

// plainEncoder returns the encoder on whose text row keys rest, so it must never change.
func plainEncoder(t pq.Type) encoder {
	switch logical := annotation(t).(type) {
	case *pqformat.DateType:
		return timeEncoder(time.DateOnly, secondsPerDay*time.Second, func(v *pq.Value) time.Time { return time.Unix(int64(v.Int32())*secondsPerDay, 0) })
	case *pqformat.TimestampType:
		switch logical.Unit.Value.Duration() {
		case time.Millisecond:
			return timeEncoder(instantLayout, time.Millisecond, func(v *pq.Value) time.Time { return time.UnixMilli(v.Int64()) })
		case time.Microsecond:
			return timeEncoder(instantLayout, time.Microsecond, func(v *pq.Value) time.Time { return time.UnixMicro(v.Int64()) })
		}
		return timeEncoder(instantLayout, time.Nanosecond, func(v *pq.Value) time.Time { return time.Unix(0, v.Int64()) })
	case *pqformat.DecimalType:
		const mostDecimals = 100 // writers allow 76, and a damaged footer may claim billions
		decimals := int(min(logical.Scale, mostDecimals))
		scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(decimals)), nil)
		return encoder{numeric: true, annotated: func(dst []byte, v pq.Value) []byte {
			return append(dst, new(big.Rat).SetFrac(unscaled(v), scale).FloatString(decimals)...)
		}}
	case *pqformat.IntType:
		if !logical.IsSigned && logical.BitWidth >= 32 {
			return encoder{numeric: true, annotated: func(dst []byte, v pq.Value) []byte {
				return strconv.AppendUint(dst, v.Uint64()&(1<<uint(logical.BitWidth)-1), 10)
			}}
		}
	}
	switch t.Kind() {
	case pq.Int96: // nanoseconds into a Julian day
		const epoch = 2440588 // the one on which 1970 began
		return timeEncoder(instantLayout, 0, func(v *pq.Value) time.Time {
			return time.Unix((int64(v.Int96()[2])-epoch)*secondsPerDay, v.Int96().Int64())
		})
	case pq.ByteArray, pq.FixedLenByteArray:
		return encoder{text: true, annotated: func(dst []byte, v pq.Value) []byte {
			if !utf8.Valid(v.ByteArray()) {
				return hex.AppendEncode(append(dst, "0x"...), v.ByteArray())
			}
			return append(dst, v.ByteArray()...)
		}}
	}
	return encoder{numeric: true}
}

const (
	instantLayout = "2006-01-02 15:04:05.999999"
	secondsPerDay = 24 * 60 * 60
)

func timeEncoder(layout string, unit time.Duration, timeOf func(v *pq.Value) time.Time) encoder {
	return encoder{time: timeOf, layout: layout, unit: unit, annotated: func(dst []byte, v pq.Value) []byte { return timeOf(&v).UTC().AppendFormat(dst, layout) }}
}

// unscaled returns the digits of a decimal, which is an integer or big-endian two's complement.
func unscaled(v pq.Value) *big.Int {
	switch v.Kind() {
	case pq.Int32:
		return big.NewInt(int64(v.Int32()))
	case pq.Int64:
		return big.NewInt(v.Int64())
	}
	b := v.ByteArray()
	n := new(big.Int).SetBytes(b)
	if len(b) > 0 && b[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	return n
}

// isExact reports whether a float64 holds v and its neighbours.
func isExact(v int64) bool { return -1<<53 < v && v < 1<<53 }

// cell returns a value as a number where that is exact, and otherwise reads its text.
func (e *encoder) cell(c *sheet.ColumnBuilder, row int, v *pq.Value) float64 {
	switch kind := v.Kind(); {
	case e.number != nil && !v.IsNull():
		return c.Number(row, e.number(v))
	case e.time != nil && !v.IsNull():
		return c.Time(row, e.time(v), e.layout)
	case e.text && utf8.Valid(v.ByteArray()): // which needs no copy
		return c.Text(row, v.ByteArray())
	case e.annotated != nil:
	case kind == pq.Double:
		return c.Number(row, v.Double())
	case kind == pq.Float:
		return c.Number(row, float64(v.Float()))
	case kind == pq.Int32:
		return float64(v.Int32())
	case kind == pq.Int64 && isExact(v.Int64()):
		return float64(v.Int64())
	}
	e.scratch = e.append(e.scratch[:0], *v)
	return c.Text(row, e.scratch)
}

func (e *encoder) append(dst []byte, v pq.Value) []byte {
	switch {
	case v.IsNull():
		return dst
	case e.annotated != nil:
		return e.annotated(dst, v)
	case v.Kind() == pq.Boolean:
		return strconv.AppendBool(dst, v.Boolean())
	case v.Kind() == pq.Int64:
		return strconv.AppendInt(dst, v.Int64(), 10)
	}
	return fmt.Append(dst, v.String())
}

// list returns the text of a list that is one cell, which is valid until e is used again.
func (e *encoder) list(items []pq.Value) []byte {
	if items == nil {
		return nil
	}
	e.scratch = append(e.scratch[:0], '[')
	for _, v := range items {
		e.scratch = append(e.append(e.scratch, v), ' ')
	}
	e.scratch[len(e.scratch)-1] = ']'
	return e.scratch
}
