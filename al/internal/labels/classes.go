package labels

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/labels/journal"
)

const maxClasses = 1000

// declare returns the names that the user gave, trimmed. They are distinct however alike they look.
func declare(names []string) (classes []string, err error) {
	for _, name := range names {
		if name, err = className(name); err != nil {
			return nil, err
		}
		if slices.Contains(classes, name) {
			return nil, fmt.Errorf("%q is named twice; remove or rename one", name)
		}
		classes = append(classes, name)
	}
	return classes, nil
}

func className(name string) (string, error) {
	switch name = strings.TrimSpace(name); {
	case name == "":
		return "", errors.New("a class needs a name; use Skip to pass over a row, and Unlabel to take a label back")
	case !isOneLine(name):
		return "", fmt.Errorf("the class %q must be one line of UTF-8 text; remove tabs, line breaks and other control characters", name)
	}
	return name, nil
}

func isOneLine(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// spell returns the class that a name stands for among some, or else the name.
func spell(classes []string, name string) string {
	if i := data.FindClass(classes, name); i >= 0 {
		return classes[i]
	}
	return name
}

// classOf returns the class that an entry's stands for.
func (s *Store) classOf(e journal.Entry) string {
	if e.Version == "1" && !slices.Contains(s.known, e.Class) {
		// Version 1 took all names with one key for one class, and wrote 1.10 as 1.1.
		key := data.ClassKey(e.Class)
		if alike := slices.DeleteFunc(slices.Clone(s.known), func(class string) bool { return data.ClassKey(class) != key }); len(alike) == 1 {
			return alike[0]
		}
	}
	return spell(s.known, e.Class)
}

// listKnown works out the classes that the table, the options and AddClass name.
func (s *Store) listKnown() {
	for _, name := range s.table.Classes() {
		s.inTable = append(s.inTable, spell(s.declared, name))
	}
	if s.known = s.declared; len(s.known) == 0 {
		s.known = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.inTable, s.added))))
	}
}

// listClasses works out the classes. One that only a withdrawn label had, such
// as a slip, is no longer among them.
func (s *Store) listClasses() {
	classes := s.declared
	if len(classes) == 0 && !s.Numeric() {
		classes = slices.AppendSeq(slices.Clone(s.known), maps.Keys(s.counts))
		for row := range s.tied { // so that either side can be chosen
			for _, v := range s.item(row).Votes {
				classes = append(classes, v.Label)
			}
		}
		slices.Sort(classes)
		classes = slices.Compact(classes)
	}
	if !slices.Equal(classes, s.classes) {
		s.classes, s.onlyAnswered = classes, false
	}
}

// accept returns the class to record for what the user gave, once the known
// classes are the given ones.
func (s *Store) accept(name string, known []string) (string, error) {
	if s.Numeric() {
		return s.table.ParseTarget(name)
	}
	name, err := className(name)
	if err != nil {
		return "", err
	}
	return s.admit(spell(known, name), known)
}

// admit returns an error if a class is new, and no new one can be added.
func (s *Store) admit(class string, known []string) (string, error) {
	switch {
	case s.Numeric():
		return "", fmt.Errorf("the labels of %s are numbers, so there is no class to add", s.table.Name())
	case slices.Contains(known, class):
	case len(s.declared) > 0:
		return "", fmt.Errorf("%q is not one of the classes %q; check the spelling, or add it to al.Classes", class, s.declared)
	case len(known) >= maxClasses:
		return "", fmt.Errorf("%q would be a new class, and the limit is %d; if the answers are numbers, add al.Numbers() to the campaign", class, maxClasses)
	}
	return class, nil
}

// checkClasses returns an error if a label is not one of the declared classes.
func (s *Store) checkClasses() error {
	if s.Numeric() {
		return s.checkNumbers()
	}
	for _, class := range slices.Sorted(maps.Keys(s.counts)) {
		if len(s.declared) > 0 && !slices.Contains(s.declared, class) {
			rows := slices.DeleteFunc(slices.Collect(maps.Keys(s.labels)), func(row int) bool { return s.labels[row] != class })
			return fmt.Errorf("row %d of %s already has the label %q, which is not one of the classes %q; add it to al.Classes, and relabel the row if it was a slip",
				slices.Min(rows), s.table.Name(), class, s.declared)
		}
	}
	return nil
}
