package journal

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// contents is a journal file, read.
type contents struct {
	entries []Entry // by time
	end     int     // the length of the text before any unfinished last line
	ended   bool    // that text is empty, or ends a line
	torn    string  // the unfinished line
	headed  bool
	older   bool // some line is of version 1
}

var (
	errForeign = errors.New("it is not a Querist label journal")
	// Both sides of a conflict that git has marked are answers that someone gave.
	conflictMarker = regexp.MustCompile(`^(<{7}|={7}|>{7}|\|{7})( |$)`)
)

// parse reads a journal of either version, or a merge of several.
func parse(text string) (c contents, err error) {
	var (
		old    version1
		lines  = map[Entry]bool{}
		number int
	)
	c.ended = true
	for line := range strings.Lines(text) {
		number++
		content, ended := strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")), strings.HasSuffix(line, "\n")
		switch heading := strings.ReplaceAll(content, `"`, "") + "\n"; {
		case content == "" || conflictMarker.MatchString(content):
		case !c.headed && !ended && (strings.HasPrefix(header, content) || strings.HasPrefix(header1, content)):
			return c, nil // all that a crash left of the first answer
		case heading == header || heading == header1:
			c.headed, c.older = true, c.older || heading == header1
		case !c.headed && !strings.HasPrefix(heading, "querist_journal,"):
			return contents{}, errForeign
		case !c.headed:
			return contents{}, errors.New("line 1: the header is not that of a version which this Querist reads; restore it, or upgrade Querist")
		default:
			e, err := parseLine(content)
			if errors.Is(err, errUnfinished) && !ended {
				c.torn = strings.Trim(content, "\x00")
				return c.sorted(), nil
			}
			if err != nil {
				return contents{}, fmt.Errorf("line %d: %w", number, err)
			}
			if e.Name == "" {
				e, c.older = old.migrate(e), true
			}
			if !lines[e] {
				lines[e], c.entries = true, append(c.entries, e)
			}
		}
		c.end, c.ended = c.end+len(line), ended
	}
	return c.sorted(), nil
}

// reading is the last text that was parsed whole. Colleagues append all the time, and
// only their new lines need parsing.
type reading struct {
	text    string
	entries []Entry
}

// parse is like the function [parse], and quicker if text only adds later entries to the last.
func (r *reading) parse(text string) (c contents, err error) {
	added, extends := strings.CutPrefix(text, r.text)
	if extends = extends && len(r.entries) > 0; extends {
		c, err = parse(header + added)
		extends = err == nil && !c.older && len(c.entries) > 0 && c.entries[0].Time.After(r.entries[len(r.entries)-1].Time)
	}
	if extends {
		c.entries, c.end = slices.Concat(r.entries, c.entries), c.end-len(header)+len(r.text)
	} else if c, err = parse(text); err != nil {
		return c, err
	}
	if c.ended && c.end == len(text) && !c.older && len(text) > len(r.text) {
		r.text, r.entries = text, c.entries
	}
	return c, nil
}

// sorted puts the entries in an order that does not depend on how branches were merged.
func (c contents) sorted() contents {
	slices.SortStableFunc(c.entries, func(a, b Entry) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Name, b.Name)) })
	return c
}
