// Package journal keeps a campaign's answers in an append-only CSV file.
//
// An append is on disk when it returns. Each line carries a checksum, which
// tells a last line torn by a crash, never acknowledged and so safe to drop,
// from a whole one. A file lock orders the processes that share a journal.
// docs/labelling.md defines the format.
package journal

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Journal follows one file. It is not safe for concurrent use.
type Journal struct {
	path  string
	end   int64  // the length of the part that has been read and is whole
	lines int    // the lines in that part
	last  []byte // its last line, by which a replaced file is noticed
}

// New returns the journal at path. The file is created by the first append.
func New(path string) *Journal { return &Journal{path: path} }

// News is what has been written since the journal was last read.
type News struct {
	Entries []Entry
	// Restart says that the file was replaced or removed: earlier news no longer holds.
	Restart bool
}

// Read returns the entries that no earlier call has returned or appended.
func (j *Journal) Read() (News, error) {
	f, err := os.Open(j.path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(j.path)); err != nil {
			return News{}, j.unwritable(err) // before anyone spends time on an answer
		}
		news := News{Restart: j.end > 0}
		*j = Journal{path: j.path}
		return news, nil
	}
	if err != nil {
		return News{}, err
	}
	defer f.Close()
	lock := flock.New(j.path, flock.SetFlag(os.O_RDONLY))
	if err := lock.RLock(); err != nil {
		return News{}, fmt.Errorf("locking %s: %w", j.path, err)
	}
	defer lock.Close()
	news, _, err := j.catchUp(f)
	return news, err
}

// Append locks the file, passes the news to decide, and appends the entries that
// decide returns. It stamps them with the time, and returns them once they are
// on disk. If it fails, the file holds what it held before.
func (j *Journal) Append(decide func(News) ([]Entry, error)) ([]Entry, error) {
	f, err := os.OpenFile(j.path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, j.unwritable(err)
	}
	defer f.Close()
	lock := flock.New(j.path, flock.SetFlag(os.O_RDWR))
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("locking %s: %w", j.path, err)
	}
	defer lock.Close()
	news, size, err := j.catchUp(f)
	if err != nil {
		return nil, err
	}
	entries, err := decide(news)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		// The answer is there already, but its writer may have died before syncing.
		return nil, f.Sync()
	}
	if err := j.write(f, size, entries); err != nil {
		_ = f.Truncate(j.end) // failing that, what is left reads as a torn line
		return nil, fmt.Errorf("the answer was not saved, and earlier ones are safe: %w; make room on the disk, and give it again", err)
	}
	return entries, nil
}

func (j *Journal) unwritable(err error) error {
	return fmt.Errorf("the labels cannot be saved in %s: %w; name a file in a folder that exists and that you may write to", j.path, err)
}

// write puts the entries after the whole part of a file of the given size.
func (j *Journal) write(f *os.File, size int64, entries []Entry) error {
	var text []byte
	switch {
	case j.end == 0:
		text = []byte(header)
	case !bytes.HasSuffix(j.last, []byte("\n")):
		text = []byte("\n")
	}
	now, lastLine := time.Now().Truncate(time.Second), 0
	for i := range entries {
		entries[i].Time, lastLine = now, len(text)
		text = entries[i].appendLine(text)
	}
	if size > j.end {
		if err := f.Truncate(j.end); err != nil {
			return err
		}
	}
	if _, err := f.WriteAt(text, j.end); err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return err
	}
	if j.end == 0 {
		syncFolder(filepath.Dir(j.path))
	}
	j.end += int64(len(text))
	j.lines += bytes.Count(text, []byte("\n"))
	j.last = text[lastLine:]
	return nil
}

// syncFolder makes a new file's name durable, on the file systems that can.
func syncFolder(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
}

// catchUp reads f from where the journal left off, and returns f's size too.
// After an error the journal is as it was.
func (j *Journal) catchUp(f *os.File) (news News, size int64, err error) {
	info, err := f.Stat()
	if err != nil {
		return News{}, 0, err
	}
	at := *j
	last := make([]byte, len(j.last))
	if _, err := f.ReadAt(last, j.end-int64(len(last))); err != nil || !bytes.Equal(last, j.last) {
		at, news.Restart = Journal{path: j.path}, true
	}
	if at.end == 0 && (!info.Mode().IsRegular() || !beginsWithHeader(f)) {
		return News{}, 0, fmt.Errorf("%s is not a Querist label journal, and was left untouched; give the campaign a path of its own", j.path)
	}
	text, err := io.ReadAll(io.NewSectionReader(f, at.end, info.Size()-at.end))
	if err != nil {
		return News{}, 0, err
	}
	if news.Entries, err = at.parse(text); err != nil {
		return News{}, 0, err
	}
	*j = at
	return news, info.Size(), nil
}

// beginsWithHeader reports whether f starts with the header, or is no more than
// the piece of it that a crash left.
func beginsWithHeader(f *os.File) bool {
	start := make([]byte, len(header)-1)
	n, _ := f.ReadAt(start, 0)
	return strings.HasPrefix(header, string(start[:n]))
}

// parse moves the journal past the whole lines of text and returns their entries.
func (j *Journal) parse(text []byte) (entries []Entry, err error) {
	for line := range bytes.Lines(text) {
		ended := bytes.HasSuffix(line, []byte("\n"))
		switch content := bytes.TrimRight(line, "\r\n"); {
		case j.end == 0 && !ended:
			return nil, nil
		case j.end > 0 && len(content) > 0:
			e, err := parseLine(content)
			if errors.Is(err, errChecksum) && !ended {
				return entries, nil
			}
			if err != nil {
				return nil, fmt.Errorf("%s, line %d: %w", j.path, j.lines+1, err)
			}
			entries = append(entries, e)
		}
		j.end += int64(len(line))
		j.last = line
		if ended {
			j.lines++
		}
	}
	return entries, nil
}
