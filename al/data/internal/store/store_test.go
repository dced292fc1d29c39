package store

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func newFolder(t *testing.T) string {
	t.Setenv("QUERIST_CACHE", t.TempDir())
	folder, _ := Folder("tables")
	return folder
}

// put stores a text for a new file.
func put(t *testing.T, text string) Slot {
	t.Helper()
	slot := Slot{Path: filepath.Join(t.TempDir(), "table.csv")}
	err := os.WriteFile(slot.Path, nil, 0o600)
	if slot.File, _ = os.Stat(slot.Path); err != nil {
		t.Fatal(err)
	}
	Put(slot, Hash{9}, map[Section]Source{Numbers: Bytes([]byte(text))})
	return slot
}

func has(slot Slot) bool {
	_, found := Open(slot, Hash{9})
	return found
}

func TestTheFolderIsBounded(t *testing.T) {
	folder := newFolder(t)
	defer func(old int64) { bound = old }(bound)
	bound = 30_000
	var slots []Slot
	for k := range 2 {
		slots = append(slots, put(t, strings.Repeat("a", 10_000)))
		_ = os.Chtimes(filepath.Join(folder, slots[k].name()), time.Time{}, time.Now().Add(time.Duration(k-4)*time.Hour))
	}
	has(slots[0]) // now the other is the least recently used
	slots = append(slots, put(t, strings.Repeat("c", 10_000)), put(t, strings.Repeat("d", 40_000)))
	for k, want := range []bool{true, false, true, false} {
		if kept := has(slots[k]); kept != want {
			t.Errorf("entry %d kept: %t", k, kept)
		}
	}
}

func TestASweepLeavesOnlyWhatIsInUse(t *testing.T) {
	folder := newFolder(t)
	released, err := os.ReadFile("testdata/version1.table")
	if err != nil {
		t.Fatal(err)
	}
	kept, gone, changed := put(t, "a"), put(t, "b"), put(t, "c")
	_ = os.Remove(gone.Path)
	for _, path := range []string{changed.Path, folder + "/00.table", folder + "/draft-1.table", folder + "/notes.txt"} {
		_ = os.WriteFile(path, released, 0o600)
	}
	writing, _ := newDraft()
	defer writing.Close()
	claim(writing)
	Sweep()
	left, _ := filepath.Glob(folder + "/*")
	if len(left) != 3 || !has(kept) || left[2] != folder+"/notes.txt" || !strings.Contains(fmt.Sprint(left), writing.Name()) {
		t.Errorf("the folder holds %v", left)
	}
}

func TestAScratchFileHasNoName(t *testing.T) {
	folder := newFolder(t)
	scratch, err := NewScratch()
	if err != nil {
		t.Fatal(err)
	}
	defer scratch.Close()
	fmt.Fprint(scratch, "secret")
	text, _ := scratch.Text()
	if left, _ := os.ReadDir(folder); len(left) > 0 || string(text) != "secret" {
		t.Errorf("the text is %q, and the folder holds %v", text, left)
	}
}

func TestOnlyTheSameContentOpensAnEntry(t *testing.T) {
	newFolder(t)
	if _, found := Open(put(t, "a"), Hash{8}); found {
		t.Error("the entry served other content")
	}
}

func TestATextInPlaceIsAsItWasOrAnError(t *testing.T) {
	source := rand.NewChaCha8([32]byte{})
	content, random := make([]byte, block+77), rand.New(source)
	_, _ = source.Read(content)
	slot := Slot{Path: filepath.Join(t.TempDir(), "table.csv")}
	_ = os.WriteFile(slot.Path, content, 0o600)
	slot.File, _ = os.Stat(slot.Path)
	inPlace, _, err := Map(slot, 3)
	if err != nil {
		t.Fatal(err)
	}
	inPlace.Unmap()
	text := content[3:]
	want := func(from, to int, want []byte, wantErr error) {
		t.Helper()
		got := make([]byte, to-from)
		if n, err := inPlace.ReadAt(got, int64(from)); !bytes.Equal(got[:n], want) || !errors.Is(err, wantErr) {
			t.Fatalf("bytes %d to %d differ, or the error is %v", from, to, err)
		}
	}
	for range 500 {
		from := random.IntN(len(text))
		to := min(len(text), from+random.IntN(50_000))
		want(from, to, text[from:to], nil)
	}
	want(0, len(text), text, nil)
	inPlace.windows = sync.Pool{}
	content[page+9]++
	_ = os.WriteFile(slot.Path, content[:3*page], 0o600)
	want(0, 2, text[:2], nil)
	want(page, page+2, nil, ErrChanged)
	want(block, block+2, nil, ErrChanged)
}
