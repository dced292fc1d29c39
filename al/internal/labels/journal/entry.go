package journal

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The header names the format, and each line's first cell is its version.
const (
	header  = "querist_journal,time,action,row,id,class,chance,check\n"
	version = "1"
)

// Action is what an entry records.
type Action string

// The actions. All but AddClass and Columns are about one row.
const (
	Label    Action = "label"   // the row has Class
	Skip     Action = "skip"    // the row is not to be suggested again
	Unlabel  Action = "unlabel" // the row has no answer
	Undo     Action = "undo"    // the latest answer, which is this row's, is taken back; Class is what the row has now
	AddClass Action = "class"   // Class exists
	Audit    Action = "audit"   // the row was drawn with probability Chance while the model predicted Class
	SetAside Action = "aside"   // the user knows that the row is missing from the table
	Columns  Action = "columns" // keys rest on the columns that Class lists, as a JSON array
)

var actions = []Action{Label, Skip, Unlabel, Undo, AddClass, Audit, SetAside, Columns}

func (a Action) hasRow() bool { return a != AddClass && a != Columns }

// ID names a row by its content: the Copy-th row, from 0, that has this Key.
type ID struct {
	Key  uint64
	Copy int
}

// String returns the ID in a form that no spreadsheet takes for a number.
func (id ID) String() string { return fmt.Sprintf("r%016x-%d", id.Key, id.Copy) }

// ParseID is the inverse of [ID.String].
func ParseID(text string) (ID, error) {
	key, nth, _ := strings.Cut(strings.TrimPrefix(text, "r"), "-")
	k, keyErr := strconv.ParseUint(key, 16, 64)
	n, copyErr := strconv.ParseUint(nth, 10, 31)
	if len(key) != 16 || keyErr != nil || copyErr != nil {
		return ID{}, fmt.Errorf("%q is not a row's id", text)
	}
	return ID{k, int(n)}, nil
}

// Entry is one line of the journal.
type Entry struct {
	Time   time.Time
	Action Action
	Row    int // where the row was at the time; only ID finds it again
	ID     ID
	Class  string // holds no line break
	Chance float64
}

// appendLine appends the entry's line, which ends with a checksum of the rest.
func (e Entry) appendLine(dst []byte) []byte {
	cells := []string{version, e.Time.UTC().Format(time.RFC3339), string(e.Action), "", "", e.Class, ""}
	if e.Action.hasRow() {
		cells[3], cells[4] = strconv.Itoa(e.Row), e.ID.String()
	}
	if e.Action == Audit {
		cells[6] = strconv.FormatFloat(e.Chance, 'g', -1, 64)
	}
	var line bytes.Buffer
	_ = csv.NewWriter(&line).WriteAll([][]string{cells}) // a bytes.Buffer cannot fail
	body := bytes.TrimSuffix(line.Bytes(), []byte("\n"))
	return fmt.Appendf(dst, "%s%s\n", body, checksum(body))
}

func checksum(body []byte) string { return fmt.Sprintf(",x%08x", crc32.ChecksumIEEE(body)) }

var errChecksum = errors.New("it does not match its checksum, so it was edited or damaged; restore the line, or delete it and give that answer again")

// parseLine reads a line without its line ending.
func parseLine(line []byte) (e Entry, err error) {
	cut := max(0, bytes.LastIndexByte(line, ','))
	if string(line[cut:]) != checksum(line[:cut]) {
		return e, errChecksum
	}
	cells, err := csv.NewReader(bytes.NewReader(line)).Read()
	switch {
	case err != nil:
		return e, err
	case cells[0] != version:
		return e, fmt.Errorf("it has format version %s, and this Querist reads version %s; upgrade Querist", cells[0], version)
	case len(cells) != strings.Count(header, ",")+1 || !slices.Contains(actions, Action(cells[2])):
		return e, errors.New("it is not a journal entry")
	}
	e.Action, e.Class = Action(cells[2]), cells[5]
	var errs [4]error
	e.Time, errs[0] = time.Parse(time.RFC3339, cells[1])
	if e.Action.hasRow() {
		e.Row, errs[1] = strconv.Atoi(cells[3])
		e.ID, errs[2] = ParseID(cells[4])
	}
	if e.Action == Audit {
		e.Chance, errs[3] = strconv.ParseFloat(cells[6], 64)
	}
	return e, errors.Join(errs[:]...)
}
