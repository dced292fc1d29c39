package journal

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"hash/crc32"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The header names the format, and each line's first cell is its version.
const (
	header     = "querist_journal,time,action,row,id,class,chance,by,entry,detail,check\n"
	version    = "2"
	timeLayout = "2006-01-02T15:04:05.000000Z07:00"
	// edited takes the place of the checksum on a line that a person has changed.
	edited = "edited"
)

// Action is what an entry records.
type Action string

// The actions that are about one row.
const (
	Label    Action = "label"   // the row has Class, which may be a number
	Skip     Action = "skip"    // the row is not to be suggested again
	Unlabel  Action = "unlabel" // the row has no answer
	Undo     Action = "undo"    // the answer that it Undoes is taken back; Class is what the row has now
	Audit    Action = "audit"   // the row was drawn with probability Chance while the model predicted Class
	Out      Action = "out"     // the row went out on a sheet, in File
	Seen     Action = "seen"    // the row has a new Fingerprint
	Moved    Action = "moved"   // the same, since its cells have changed
	SetAside Action = "aside"   // the row is known to be missing from the table
)

// The other actions.
const (
	AddClass Action = "class"   // Class exists
	Columns  Action = "columns" // fingerprints rest on the columns that Class lists, as a JSON array
	Table    Action = "table"   // they are up to date with a table of this Hash, which has Row rows
	Export   Action = "export"  // a File with this Hash was written
	Hold     Action = "hold"    // Rows are kept for a person; if there are none, all of theirs, or of their File, are free
	Keys     Action = "keys"    // the classes that Class lists, as a JSON array, have the next numbers
	Torn     Action = "torn"    // Text was an unfinished last line
)

func (a Action) hasRow() bool {
	return slices.Contains([]Action{Label, Skip, Unlabel, Undo, Audit, Out, Seen, Moved, SetAside}, a)
}

func (a Action) known() bool {
	return a.hasRow() || slices.Contains([]Action{AddClass, Columns, Table, Export, Hold, Keys, Torn}, a)
}

// IsAnswer reports whether the action is one that [Undo] can take back.
func (a Action) IsAnswer() bool { return a == Label || a == Skip || a == Unlabel }

// ID names a row for good. When it was given, the row was the Copy-th, from 0,
// with this Key, unless another row had taken that name before.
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
	Time   time.Time // later than that of every entry that its writer had read
	Action Action
	Row    int // where the row was at the time; only ID finds it again
	ID     ID
	Class  string // holds no line break
	Chance float64
	By     string // who answered, if they gave a name
	Name   string // the entry's own
	Detail
}

// Detail is what only some entries have.
type Detail struct {
	Fingerprint string // of the row
	Over        string // for a label, the row's cell in the table's label column, as a hash
	Look        string // for a label, SecondLook if it was given in a review
	Undoes      string // an entry's Name
	Draw        string // the name that the rows of one audit share
	Import      string // the name that the labels of one import share
	Rows        string // numbers, with spaces between
	File, Hash  string
	Text        string
	Version     string // "1" if the entry was written by that version
}

// SecondLook is the Look of a label that confirms or corrects an earlier one.
const SecondLook = "second"

// field is one of a detail's, with its key in the file.
type field struct {
	key   string
	value *string
}

func (d *Detail) fields() []field {
	return []field{
		{"print", &d.Fingerprint}, {"over", &d.Over}, {"look", &d.Look}, {"undoes", &d.Undoes}, {"draw", &d.Draw}, {"import", &d.Import},
		{"rows", &d.Rows}, {"file", &d.File}, {"hash", &d.Hash}, {"text", &d.Text}, {"v", &d.Version},
	}
}

// appendLine appends the entry's line, which ends with a checksum of its cells.
func (e Entry) appendLine(dst []byte) []byte {
	var row, id, chance string
	if e.Action.hasRow() || e.Action == Table {
		row = strconv.Itoa(e.Row)
	}
	if e.Action.hasRow() {
		id = e.ID.String()
	}
	if e.Action == Audit {
		chance = strconv.FormatFloat(e.Chance, 'g', -1, 64)
	}
	detail := url.Values{}
	for _, f := range e.fields() {
		if *f.value != "" {
			detail.Set(f.key, *f.value)
		}
	}
	cells := []string{version, e.Time.UTC().Format(timeLayout), string(e.Action), row, id, e.Class, chance, e.By, e.Name, detail.Encode()}
	for _, cell := range cells {
		if strings.ContainsAny(cell, ",\"\r\n") { // a csv.Writer would take a new buffer for every answer
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		dst = append(append(dst, cell...), ',')
	}
	return append(append(dst, checksum(strings.Join(cells, ","))...), '\n')
}

func checksum(text string) string { return fmt.Sprintf("x%08x", crc32.ChecksumIEEE([]byte(text))) }

var (
	errUnfinished = errors.New("it is not a whole entry; restore the line, or delete it and give that answer again")
	errChecksum   = errors.New(`it does not match its checksum; if you changed it on purpose, write "` + edited + `" as its last cell, and otherwise restore or delete it`)
)

// parseLine reads a line of either version, without its line ending. One of
// version 1 has no Name.
func parseLine(line string) (e Entry, err error) {
	cells := strings.Split(line, ",")
	if strings.ContainsAny(line, "\"\r\n") { // a csv.Reader for every line would be a third of opening a campaign
		if cells, err = csv.NewReader(strings.NewReader(line)).Read(); err != nil {
			return e, errUnfinished
		}
	}
	last := len(cells) - 1
	covered, columns := strings.Join(cells[:last], ","), header
	switch v, _ := strconv.Atoi(cells[0]); {
	case v == 1:
		covered, columns = line[:max(0, strings.LastIndexByte(line, ','))], header1
	case v > 2 && last > 0:
		return e, fmt.Errorf("it has format version %d, and this Querist reads up to version %s; upgrade Querist", v, version)
	}
	switch check := checksum(covered); {
	case last < strings.Count(columns, ","), len(cells[last]) < len(check) && strings.HasPrefix(check, cells[last]):
		return e, errUnfinished
	case cells[last] != check && cells[last] != edited:
		return e, errChecksum
	case last > strings.Count(columns, ",") || !Action(cells[2]).known():
		return e, errors.New("it is not a journal entry")
	}
	e.Action, e.Class = Action(cells[2]), strings.TrimSpace(cells[5])
	var errs [6]error
	e.Time, errs[0] = time.Parse(time.RFC3339, cells[1])
	if e.Action.hasRow() || e.Action == Table {
		e.Row, errs[1] = strconv.Atoi(cells[3])
	}
	if e.Action.hasRow() {
		e.ID, errs[2] = ParseID(cells[4])
	}
	if e.Action == Audit {
		if e.Chance, errs[3] = strconv.ParseFloat(cells[6], 64); errs[3] == nil && !(1e-12 < e.Chance && e.Chance <= 1) {
			errs[3] = fmt.Errorf("%s is not a chance of being drawn", cells[6])
		}
	}
	if e.Action == Label && e.Class == "" {
		errs[4] = errors.New("the label has no class")
	}
	if columns == header {
		var detail url.Values
		detail, errs[5] = url.ParseQuery(cells[9])
		e.By, e.Name = cells[7], cmp.Or(cells[8], edited)
		for _, f := range e.fields() {
			*f.value = detail.Get(f.key)
		}
	}
	return e, errors.Join(errs[:]...)
}
