package journal

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
)

const header1 = "querist_journal,time,action,row,id,class,chance,check\n"

// version1 gives the entries of version 1 what they lack. It depends on their
// lines alone, so two branches that migrate apart agree.
type version1 struct {
	last    time.Time
	answers map[ID][]Entry // those that stand
}

func (v *version1) migrate(e Entry) Entry {
	// Their order was that of their lines, and their times were in seconds.
	if !e.Time.After(v.last) {
		e.Time = v.last.Add(time.Microsecond)
	}
	v.last, e.Name = e.Time, "e"+checksum(fmt.Sprint(e.Time.UnixMicro(), e.Action, e.ID, e.Class))[1:]
	if e.Version = "1"; v.answers == nil {
		v.answers = map[ID][]Entry{}
	}
	switch answers := v.answers[e.ID]; {
	case e.Action.IsAnswer():
		v.answers[e.ID] = append(answers, e)
	case e.Action == Undo && len(answers) > 0:
		e.Undoes, v.answers[e.ID] = answers[len(answers)-1].Name, answers[:len(answers)-1]
	}
	return e
}

// migrate replaces a file of version 1, in one step, by its entries and the new
// ones in this version. It first keeps a copy beside it.
func (j *Journal) migrate(f *os.File, entries []Entry) error {
	original, readErr := io.ReadAll(io.NewSectionReader(f, 0, j.seen.Size()))
	path, linkErr := filepath.EvalSymlinks(j.path)
	if err := cmp.Or(readErr, linkErr); err != nil {
		return err
	}
	replace := func(path string, text []byte) (fs.FileInfo, error) {
		pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithStaticPermissions(j.seen.Mode().Perm()))
		if err != nil {
			return nil, err
		}
		defer func() { _ = pending.Cleanup() }()
		if _, err := pending.Write(text); err != nil {
			return nil, err
		}
		defer syncFolder(path)
		info, err := pending.Stat() // now, since another process may append as soon as it has its name
		if err != nil {
			return nil, err
		}
		return info, pending.CloseAtomicallyReplace()
	}
	backup := path + ".v1"
	for n := 2; ; n++ {
		if kept, err := os.ReadFile(backup); err != nil || bytes.Equal(kept, original) {
			break
		}
		backup = fmt.Sprint(path, ".v1-", n)
	}
	if _, err := replace(backup, original); err != nil {
		return err
	}
	info, err := replace(path, lines(lines([]byte(header), j.entries), entries))
	if err == nil {
		j.seen = info
	}
	return err
}
