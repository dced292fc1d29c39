package format

import (
	"encoding/json"
	"slices"
	"sync"
	"unsafe"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/huge"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/data/internal/store"
	"github.com/querist-al/querist/al/internal/outlier"
	"github.com/querist-al/querist/al/internal/vec"
)

// cached is a sheet and its place in the cache. The entry waits for
// [sheet.Sheet.Cache], since the columns' roles decide what is encrypted.
type cached struct {
	sheet   *sheet.Sheet
	slot    store.Slot
	content store.Hash
	text    store.Source

	mutex   sync.Mutex
	plain   []bool // the columns that the entry has unencrypted; nil if there is no entry
	settled bool   // some table has said which columns it uses
}

// parse parses a private copy of the text, which then serves Record whatever becomes of the file.
func (r reading) parse(scratch *store.Scratch, slot store.Slot) (*sheet.Sheet, error) {
	plan, content, err := r.convert(scratch)
	if err != nil {
		return nil, err
	}
	text, err := scratch.Text()
	if err != nil {
		return nil, err
	}
	var done func([]byte)
	if len(text) > store.Large {
		done = store.Release
	}
	s, err := plan.parse(text, scratch, done)
	if err == nil && content != (store.Hash{}) && s.Plain() {
		s.OnCache = (&cached{sheet: s, slot: slot, content: content, text: scratch.Source()}).update
	}
	return s, err
}

// restore returns the sheet in a slot, or nil if there is none for the file as it is.
func (r reading) restore(slot store.Slot) *sheet.Sheet {
	e := store.Open(slot, r.hash)
	if e == nil {
		return nil
	}
	size := func(k store.Section) int { return len(e.Stored(k)) }
	s := &sheet.Sheet{Lend: e.Lend, Starts: recast[int64](huge.Floats(size(store.Starts) / 8))}
	layout, cells := make([]byte, size(store.Layout)), huge.Floats(size(store.Cells)/8)
	if e.Decrypt(layout, store.Layout); json.Unmarshal(layout, &s.Layout) != nil {
		return nil
	}
	e.Decrypt(recast[byte](s.Starts), store.Starts)
	e.Decrypt(recast[byte](cells), store.Cells)
	c := &cached{sheet: s, slot: slot, content: e.Content, plain: recast[bool](e.Stored(store.Mask))}
	c.text = store.Source{Size: size(store.Text), Read: func(buffer []byte, offset int) []byte {
		e.Lend(offset, offset+len(buffer), func(text []byte) { copy(buffer, text) })
		return buffer
	}}
	s.Split(c.plain, recast[float64](e.Stored(store.Numbers)), cells)
	s.OnCache = c.update
	return s
}

// update writes the entry unless it is as it should be. Only a used column without
// words stays unencrypted, since a dictionary would reverse the hash of a word.
func (c *cached) update(used func(j int) bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	plain := make([]bool, len(c.sheet.Columns))
	if used != nil {
		for j := range plain {
			// Tables that are made from one another only take columns away, so they never rewrite in turns.
			plain[j] = used(j) && c.sheet.Count(j, cell.Word) == 0 && (!c.settled || c.plain[j])
		}
		c.settled = true
		store.Restrict(c.slot, recast[byte](plain))
	} else if c.plain != nil {
		return
	}
	if slices.Equal(plain, c.plain) {
		return
	}
	c.plain = plain
	if layout, err := json.Marshal(c.layout()); err == nil {
		store.Put(c.slot, c.content, map[store.Section]store.Source{
			store.Numbers: c.cells(true), store.Mask: store.Bytes(recast[byte](plain)), store.Text: c.text,
			store.Cells: c.cells(false), store.Starts: store.Bytes(recast[byte](c.sheet.Starts)), store.Layout: store.Bytes(layout),
		})
	}
}

// layout returns the sheet's layout with the extremes of its numbers, which spare
// every later read a pass over them.
func (c *cached) layout() sheet.Layout {
	s, layout := c.sheet, c.sheet.Layout
	if s.Stride == 0 {
		return layout
	}
	layout.Columns = slices.Clone(layout.Columns)
	low, high := outlier.Extremes(vec.Wrap(s.Values[:s.Rows*s.Stride], s.Rows, s.Stride))
	for j := range layout.Columns {
		if s.InValues(j) && s.Count(j, cell.Number) == s.Rows {
			layout.Columns[j].Extremes = []float64{low[s.Position(j)], high[s.Position(j)]}
		}
	}
	return layout
}

// cells returns the cells of the unencrypted columns, or of the others.
func (c *cached) cells(plain bool) store.Source {
	var columns []int
	for j := range c.plain {
		if c.plain[j] == plain {
			columns = append(columns, j)
		}
	}
	read := c.sheet.Matrix(columns)
	return store.Source{Size: 8 * c.sheet.Rows * len(columns), Read: func(buffer []byte, offset int) []byte {
		return recast[byte](read(recast[float64](buffer), offset/8))
	}}
}

// recast views the memory of a slice as another type.
func recast[To, From bool | byte | int64 | float64](s []From) []To {
	size := len(s) * int(unsafe.Sizeof(*new(From))) / int(unsafe.Sizeof(*new(To)))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), size)
}
