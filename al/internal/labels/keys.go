package labels

import (
	"encoding/json"
	"slices"

	"github.com/querist-al/querist/al/internal/labels/journal"
)

// Keys returns every class that has had a number, in their order, with "" for one that
// is not among the present classes. Once there is an answer, it records the numbers that it gives out.
func (s *Store) Keys(classes []string) (keys []string, err error) {
	if len(s.withNewKeys(classes)) > len(s.keys) && len(s.lastAnswer) > 0 {
		err = s.write(func() ([]journal.Entry, error) {
			names, _ := json.Marshal(s.withNewKeys(classes)[len(s.keys):]) // strings cannot fail
			return []journal.Entry{{Action: journal.Keys, Class: string(names)}}, nil
		})
	}
	keys = s.withNewKeys(classes)
	for i, class := range keys {
		if !slices.Contains(classes, class) {
			keys[i] = ""
		}
	}
	return keys, err
}

// withNewKeys returns the recorded order, and then the other classes: first those that need no label.
func (s *Store) withNewKeys(classes []string) []string {
	unlabelled := slices.DeleteFunc(slices.Clone(classes), func(class string) bool { return s.counts[class] > 0 })
	return appendNew(slices.Clone(s.keys), slices.Concat(s.known, unlabelled, classes))
}

// appendNew appends the names that list lacks.
func appendNew(list, names []string) []string {
	for _, name := range names {
		if !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}
