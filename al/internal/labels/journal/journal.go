// Package journal keeps a campaign's answers in an append-only CSV file.
//
// An append is on disk when it returns. Each line carries a checksum, which tells
// a last line torn by a crash, and so never acknowledged, from a whole one. Each
// has a name and a time, so its meaning does not depend on its place, and merged
// files can be read. A file lock orders the processes that share a journal.
//
// # Format
//
// The file is UTF-8, with a header and these columns:
//
//	querist_journal  the format's version, 2
//	time             UTC, in RFC 3339; it orders the entries
//	action           an Action
//	row              where the row was at the time
//	id               the row's ID: r, its key in 16 hexadecimal digits, - and its copy
//	class            the answer
//	chance           for an audit, the probability of being drawn
//	by               who answered, or blank
//	entry            the line's own name
//	detail           the Detail as a URL query, with the keys print, over, look, undoes,
//	                 draw, import, rows, file, hash, text and v
//	check            x and the CRC-32 (IEEE) of the other cells, joined by commas
//
// Package data defines a row's key, and package identity its fingerprint. In pandas, one
// person's current labels are:
//
//	log = pandas.read_csv(path, dtype=str, keep_default_na=False).sort_values("time")
//	answers = log[log.action.isin(["label", "skip", "unlabel", "undo"])].drop_duplicates("id", keep="last")
//	labels = answers[answers["class"] != ""]
//
// A byte-order mark, line ends, blank lines and git's conflict markers do not matter. A changed
// line is an error until its last cell is the word edited. A journal of version 1 opens as it
// is. The first write replaces it by version 2 in one step, and keeps the original as NAME.v1;
// only from then on can its labels follow changed cells.
package journal

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// Journal follows one file. It is not safe for concurrent use.
type Journal struct {
	path string
	contents
	seen fs.FileInfo // the file as it was last read or written; nil if there was none
	read reading
}

// New returns the journal at path. The file is created by the first append.
func New(path string) *Journal { return &Journal{path: path, contents: contents{ended: true}} }

// Entries returns the entries in order, as of the last read. They must not be modified.
func (j *Journal) Entries() []Entry { return j.entries }

// Unfinished returns the last line if it is not a whole entry, and so does not count.
func (j *Journal) Unfinished() string { return j.torn }

// Read brings the entries up to date, and reports whether anything but this
// journal's own appends has changed the file.
func (j *Journal) Read() (changed bool, err error) {
	f, info, err := j.open(os.O_RDONLY, unix.LOCK_SH)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(j.path)); err != nil {
			return false, j.unwritable(err) // before anyone spends time on an answer
		}
		changed, *j = j.seen != nil, *New(j.path)
		return changed, nil
	}
	if err != nil {
		return false, err
	}
	defer f.Close()
	return j.catchUp(f, info)
}

// open opens the file and locks it until it is closed, unless a reader has nothing new
// to read. Network file systems need the lock to be on the descriptor that is used,
// and show others' changes only to one who opens the file.
func (j *Journal) open(flag, lock int) (*os.File, fs.FileInfo, error) {
	if j.seen == nil { // opening a pipe could wait for ever
		if info, err := os.Stat(j.path); err == nil && !info.Mode().IsRegular() {
			return nil, nil, j.foreign()
		}
	}
	for {
		// os.OpenFile would spend five more system calls on finding that a file cannot be polled.
		fd, err := unix.Open(j.path, flag|unix.O_CLOEXEC, 0o666)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return nil, nil, &fs.PathError{Op: "open", Path: j.path, Err: err}
		}
		f := os.NewFile(uintptr(fd), j.path)
		if lock == unix.LOCK_SH {
			if info, err := f.Stat(); err == nil && j.hasSeen(info) {
				return f, info, nil
			}
		}
		var locked fs.FileInfo
		if err = unix.Flock(fd, lock); err == nil {
			locked, err = f.Stat()
		}
		if err != nil && !errors.Is(err, unix.EINTR) {
			return nil, nil, errors.Join(fmt.Errorf("locking %s: %w", j.path, err), f.Close())
		}
		// A migration or an editor may have replaced the file during the wait.
		if named, namedErr := os.Stat(j.path); err == nil && namedErr == nil && os.SameFile(locked, named) {
			return f, locked, nil
		}
		f.Close()
	}
}

func (j *Journal) hasSeen(info fs.FileInfo) bool {
	return j.seen != nil && os.SameFile(info, j.seen) && info.Size() == j.seen.Size() && info.ModTime().Equal(j.seen.ModTime())
}

func (j *Journal) foreign() error {
	return fmt.Errorf("%s is not a Querist label journal, and was left untouched; give the campaign a path of its own", j.path)
}

func (j *Journal) unwritable(err error) error {
	return fmt.Errorf("the labels cannot be saved in %s: %w; name a file in a folder that exists and that you may write to", j.path, err)
}

// catchUp reads f again if it has changed. After an error the journal is as it was.
func (j *Journal) catchUp(f *os.File, info fs.FileInfo) (changed bool, err error) {
	if j.hasSeen(info) {
		return false, nil
	}
	var c contents
	for _, limit := range []int64{1 << 10, info.Size()} { // its start shows a table that was named by mistake
		text, readErr := io.ReadAll(io.NewSectionReader(f, 0, limit))
		if readErr != nil {
			return false, readErr
		}
		if c, err = j.read.parse(string(text)); errors.Is(err, errForeign) {
			return false, j.foreign()
		}
	}
	if err != nil {
		return false, fmt.Errorf("%s, %w", j.path, err)
	}
	j.contents, j.seen = c, info
	return true, nil
}

// Append locks the file, reads it, and appends the entries that decide returns,
// which is told what [Journal.Read] would report. It gives each a name and a time,
// and returns them once they are on disk. If it fails, no entry has changed.
func (j *Journal) Append(decide func(changed bool) ([]Entry, error)) ([]Entry, error) {
	f, info, err := j.open(os.O_RDWR|os.O_CREATE, unix.LOCK_EX)
	if err != nil {
		return nil, j.unwritable(err)
	}
	defer f.Close()
	changed, err := j.catchUp(f, info)
	if err != nil {
		return nil, err
	}
	entries, err := decide(changed)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		// The answer is there already, but its writer may have died before syncing.
		return nil, f.Sync()
	}
	if j.torn != "" { // it may have been typed, so it is kept
		entries = append([]Entry{{Action: Torn, Detail: Detail{Text: j.torn}}}, entries...)
	}
	j.stamp(entries)
	write := j.extend
	if j.older {
		write = j.migrate
	}
	if err := write(f, entries); err != nil {
		j.seen = nil
		return nil, fmt.Errorf("the answer was not saved, and earlier ones are safe: %w; make room on the disk, and give it again", err)
	}
	j.contents = contents{entries: append(j.entries, entries...), end: int(j.seen.Size()), ended: true, headed: true}
	return entries, nil
}

// stamp puts entries after all others, whatever the clocks of their writers say.
func (j *Journal) stamp(entries []Entry) {
	now := time.Now().UTC().Truncate(time.Microsecond)
	if n := len(j.entries); n > 0 && !now.After(j.entries[n-1].Time) {
		now = j.entries[n-1].Time.Add(time.Microsecond)
	}
	for i := range entries {
		entries[i].Time, entries[i].Name = now.Add(time.Duration(i)*time.Microsecond), fmt.Sprintf("e%010x", rand.Uint64()>>24)
	}
}

func lines(text []byte, entries []Entry) []byte {
	for _, e := range entries {
		text = e.appendLine(text)
	}
	return text
}

// extend puts the entries after the last whole line.
func (j *Journal) extend(f *os.File, entries []Entry) (err error) {
	var text []byte
	if !j.ended {
		text = append(text, '\n')
	}
	if !j.headed {
		text = append(text, header...)
	}
	text = lines(text, entries)
	end := int64(j.end)
	if j.seen.Size() > end {
		if err := f.Truncate(end); err != nil {
			return err
		}
	}
	if _, err = f.WriteAt(text, end); err == nil {
		err = f.Sync()
	}
	if err != nil {
		_ = f.Truncate(end) // failing that, what is left reads as a torn line
		_, _ = f.WriteAt([]byte(j.torn), end)
		return err
	}
	if !j.headed {
		syncFolder(j.path)
	}
	j.seen, err = f.Stat()
	return err
}

// syncFolder makes a new file's name durable, on the file systems that can.
func syncFolder(path string) {
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
}
