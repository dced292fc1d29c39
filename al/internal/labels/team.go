package labels

import (
	"cmp"
	"fmt"

	"github.com/querist-al/querist/al/data"
)

// Team is who uses a store, and how rows are shared.
type Team struct {
	Annotator string  // "" for the owner
	Overlap   float64 // the share of rows that go to several People
	People    int
}

func (t Team) check() error {
	switch {
	case !isOneLine(t.Annotator):
		return fmt.Errorf("al.Annotator: the name %q must be one line of UTF-8 text", t.Annotator)
	case !(0 <= t.Overlap && t.Overlap <= 1) || t.Overlap > 0 && t.People < 2:
		return fmt.Errorf("al.Overlap(%v, %d): give a share from 0 to 1 and at least two people, as in al.Overlap(0.2, 2)", t.Overlap, t.People)
	}
	return nil
}

// personOf returns what the spellings of a name share, whatever their case and spaces.
// That is the author of an entry from when it is played until it is written.
func personOf(name string) string {
	if name == "" { // the owner's are most entries
		return ""
	}
	return data.ClassKey(name)
}

// signature returns the name to write for a person, who is the annotator or has written before.
func (s *Store) signature(person string) string {
	if person == "" {
		return ""
	}
	return cmp.Or(s.names[person], s.team.Annotator)
}

// HasAnnotators reports whether anyone in the journal has a name.
func (s *Store) HasAnnotators() bool { return len(s.names) > 0 }
