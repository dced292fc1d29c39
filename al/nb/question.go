package nb

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al/data"
)

// question is a row to label, with all that is shown around it.
type question struct {
	table      *data.Table
	row        int // or −1 once it is answered
	classes    []string
	fixed      bool // no class can be added
	done, goal int
	notice     string // what became of the last answer
}

// answer is what the labeller did. card.js sends the same words.
type answer struct {
	Action action
	Text   string
}

type action string

const (
	choose  action = "label"   // Text is the class
	typed   action = "typed"   // Text is yet to be interpreted
	unclear action = "unclear" // Text says why
	skip    action = "skip"
	undo    action = "undo"
	stop    action = "stop"
)

func (q question) heading() string {
	return fmt.Sprintf("Label %d of %d: row %d of %s", q.done+1, q.goal, q.row, q.table.Name())
}

// cells yields each column's name and the row's cell, other than the label's.
func (q question) cells() iter.Seq2[string, string] {
	return func(yield func(name, cell string) bool) {
		record := q.table.Record(q.row)
		for j, name := range q.table.Header() {
			if name != q.table.LabelColumn() && !yield(name, record[j]) {
				return
			}
		}
	}
}

// numbered reports whether classes can be typed by number. They cannot if some
// name is a number, for then "1" could mean two classes.
func (q question) numbered() bool {
	return !slices.ContainsFunc(q.classes, func(class string) bool {
		_, err := strconv.ParseFloat(class, 64)
		return err == nil
	})
}

// interpret reads a typed answer. An unknown word is more often a slip than a
// new class, so only the very first class can be given without "new".
func (q question) interpret(text string) answer {
	text = strings.TrimSpace(text)
	if i := data.FindClass(q.classes, text); i >= 0 {
		return answer{choose, q.classes[i]}
	}
	if i, err := strconv.Atoi(text); err == nil && q.numbered() && 1 <= i && i <= len(q.classes) {
		return answer{choose, q.classes[i-1]}
	}
	word, rest, _ := strings.Cut(strings.TrimPrefix(text, "/"), " ")
	switch command := action(strings.ToLower(word)); {
	case rest == "" && (command == skip || command == undo || command == stop):
		return answer{Action: command}
	case command == "new":
		return answer{choose, strings.TrimSpace(rest)}
	case text == "":
		return answer{unclear, "type a class, or skip, undo or stop"}
	case len(q.classes) == 0:
		return answer{choose, text}
	case q.fixed:
		return answer{unclear, fmt.Sprintf("“%s” is not one of the classes; check the spelling", text)}
	}
	return answer{unclear, fmt.Sprintf("“%s” is not a class yet; to add it, type “new %[1]s”", text)}
}
