// Package name words the parts of legends and messages: learners, strategies, lists and figures.
package name

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Of returns v's String, or the bare name of its type if it has none.
func Of(v any) string {
	if s, ok := v.(fmt.Stringer); ok {
		return s.String()
	}
	typeName := fmt.Sprintf("%T", v)
	return typeName[strings.LastIndex(typeName, ".")+1:]
}

// With returns base, followed in brackets by those notes that are not empty.
func With(base string, notes ...string) string {
	notes = slices.DeleteFunc(slices.Clone(notes), func(note string) bool { return note == "" })
	if len(notes) == 0 {
		return base
	}
	return base + " (" + strings.Join(notes, ", ") + ")"
}

// If returns a note for [With], formatted as by [fmt.Sprintf], or "" if it does not apply.
func If(applies bool, format string, args ...any) string {
	if !applies {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

// Set hands out names that differ from each other.
type Set map[string]bool

// Claim returns base, or the first of "base (2)", "base (3)", … that is still free.
func (s Set) Claim(base string) string {
	name := base
	for n := 2; s[name]; n++ {
		name = fmt.Sprintf("%s (%d)", base, n)
	}
	s[name] = true
	return name
}

// List names the first ten items, and counts the rest.
func List[T any](items []T, name func(T) string) string {
	const most = 10
	var names []string
	for _, item := range items[:min(most, len(items))] {
		names = append(names, name(item))
	}
	if len(items) > most {
		names = append(names, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(names, ", ")
}

// Number writes a label with all its digits.
func Number(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// And joins clauses as "a, b and c".
func And(clauses []string) string {
	last := len(clauses) - 1
	if last < 1 {
		return strings.Join(clauses, "")
	}
	return strings.Join(clauses[:last], ", ") + " and " + clauses[last]
}
