package nb

import (
	"slices"
	"strings"
	"unicode"
)

// view is a question as card.js draws it.
type view struct {
	Serial  int       `json:"serial"`
	Heading string    `json:"heading"`
	Done    int       `json:"done"`
	Goal    int       `json:"goal"`
	Row     int       `json:"row"` // −1 if there is none to ask about
	Cells   []cell    `json:"cells"`
	Remark  string    `json:"remark"`
	Again   bool      `json:"again"`
	Classes []choice  `json:"classes"`
	Instant bool      `json:"instant"` // a class's key answers without Enter
	Open    bool      `json:"open"`    // a class can be added
	Numeric bool      `json:"numeric"`
	Hint    string    `json:"hint"`
	Notice  string    `json:"notice"`
	Refused bool      `json:"refused"`
	Recent  []earlier `json:"recent"`
	Closed  bool      `json:"closed"`
}

// choice is a class, and the number that stands for it.
type choice struct {
	Name string `json:"name"`
	Key  string `json:"key,omitempty"`
}

// earlier is one of the last answers.
type earlier struct {
	Row   int    `json:"row"`
	Label string `json:"label"` // "" for a skip
	Gist  string `json:"gist"`
}

func (q question) view() view {
	v := view{
		Heading: q.heading(), Done: q.done, Goal: q.goal, Row: q.row, Again: q.again,
		Classes: q.choices(), Open: !q.fixed && !q.numeric, Numeric: q.numeric, Notice: q.notice, Refused: q.refused,
	}
	// A digit could otherwise be the start of a longer key, or of a name.
	v.Instant = len(v.Classes) > 0 && len(q.classes) <= 9 && q.numbered() &&
		!slices.ContainsFunc(v.Classes, func(c choice) bool { return unicode.IsDigit([]rune(c.Name)[0]) })
	switch {
	case q.row < 0:
		v.Hint = "Enter finishes"
	case q.numeric:
		v.Hint = "Type the number, then Enter"
	case len(v.Classes) == 0:
		v.Hint = "Type the class, then Enter"
	case v.Instant:
		v.Hint = "Press a number, or type a class and Enter"
	default:
		v.Hint = "Type to find a class, then Enter"
	}
	if q.row >= 0 {
		v.Cells = q.layout.withPictures(q.layout.cells(q.row))
		v.Remark = strings.TrimSpace(q.remark + " " + q.layout.remark)
	}
	for i, row := range q.recent.Rows {
		v.Recent = append(v.Recent, earlier{row, q.recent.Labels[i], q.layout.gist(row)})
	}
	return v
}
