package format

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"
	"unsafe"

	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/data/internal/store"
)

// rules is part of each cache slot. Raise it with any change to how a file becomes a sheet.
const rules = 14

// cached is a sheet and its place in the cache. The entry waits for
// [sheet.Sheet.Cache], since the columns' roles decide what it may hold.
type cached struct {
	slot    store.Slot
	content store.Hash
	memo    *sheet.Memo // what the entry held; nil if there was none for this content
	sheet   *sheet.Sheet
	plan    *Plan             // of the conversion, if a [sheet.Head] could spare most of it
	file    *io.SectionReader // that was converted

	mutex   sync.Mutex
	kept    []bool // the columns that the entry has; nil if there is none
	settled bool   // some table has said which columns it uses
}

// lookUp returns the place in the cache of a file that has the given bytes.
func (r reading) lookUp(file text) *cached {
	c := &cached{slot: r.slot}
	if c.slot.Options = fmt.Sprintf("%d %+v", rules, r.options); file.inPlace != nil {
		c.content = file.inPlace.Hash()
	} else {
		c.content = store.HashOf(file.bytes)
	}
	e, found := store.Open(c.slot, c.content)
	m := &sheet.Memo{
		Starts: recast[int64](e[store.Starts]), RowSums: recast[uint32](e[store.RowSums]), Lines: recast[int64](e[store.Lines]),
		Numbers: recast[float64](e[store.Numbers]), Coded: recast[float64](e[store.Coded]),
	}
	if found && json.Unmarshal(e[store.Summaries], m) == nil {
		c.memo, c.kept = m, recast[bool](e[store.Mask])
	}
	return c
}

// update writes the entry unless it is as it should be.
func (c *cached) update(used func(j int) bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	// Tables that are made from one another only take columns away, so they never rewrite in turns.
	m := c.sheet.Memo(func(j int) bool { return used(j) && (!c.settled || c.kept[j]) })
	kept := make([]bool, len(m.Columns))
	for j, summary := range m.Columns {
		kept[j] = summary != nil
	}
	store.Restrict(c.slot, recast[byte](kept))
	if c.settled = true; slices.Equal(kept, c.kept) {
		return
	}
	if c.kept = kept; c.plan != nil {
		m.AddHead(c.sheet, io.NewSectionReader(c.file, 0, c.file.Size()), c.plan.Pickers, c.plan.Options, c.plan.way())
	}
	if summaries, err := json.Marshal(m); err == nil && c.sheet.Err() == nil {
		numbers, coded, _ := m.Split()
		store.Put(c.slot, c.content, map[store.Section]store.Source{
			store.Numbers: c.matrix(numbers), store.Coded: c.matrix(coded), store.Starts: store.Bytes(recast[byte](m.Starts)),
			store.RowSums: store.Bytes(recast[byte](m.RowSums)), store.Lines: store.Bytes(recast[byte](m.Lines)),
			store.Summaries: store.Bytes(summaries), store.Mask: store.Bytes(recast[byte](kept)),
		})
	}
}

func (c *cached) matrix(columns []int) store.Source {
	read := c.sheet.Matrix(columns)
	return store.Source{Size: 8 * c.sheet.Rows * len(columns), Read: func(buffer []byte, offset int) []byte {
		return recast[byte](read(recast[float64](buffer), offset/8))
	}}
}

// recast views the memory of a slice as another type.
func recast[To, From bool | byte | uint32 | int64 | float64](s []From) []To {
	size := len(s) * int(unsafe.Sizeof(*new(From))) / int(unsafe.Sizeof(*new(To)))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), size)
}
