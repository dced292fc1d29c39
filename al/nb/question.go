package nb

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
)

// question is a row to label, with all that is shown around it.
type question struct {
	layout *layout
	topic
	classes    []string // by key, from 1; "" where one is gone
	fixed      bool     // no class can be added
	numeric    bool
	verb       string
	done, goal int
	notice     string // what became of the last answer
	refused    bool   // it was not saved
	recent     al.Batch
}

// topic is a row to ask about.
type topic struct {
	row    int // or −1 for none
	remark string
	again  bool // it has been answered, and skipping leaves it as it is
}

var noTopic = topic{row: -1}

// answer is what the labeller did. card.js sends the same words.
type answer struct {
	Action action
	Text   string
	Row    int
}

type action string

const (
	choose  action = "label"   // Text is the class or the number
	typed   action = "typed"   // Text is yet to be interpreted
	unclear action = "unclear" // Text says why
	revisit action = "revisit" // Row is to be shown again
	skip    action = "skip"
	undo    action = "undo"
	stop    action = "stop"
)

func (q question) heading() string {
	if q.row < 0 {
		return "That was the last row. The card closes in a moment."
	}
	return fmt.Sprintf("%s %d of %d: row %d of %s", q.verb, min(q.done+1, q.goal), q.goal, q.row, q.layout.table.Name())
}

// numbered reports whether classes can be typed by number. They cannot if some
// name is a number, for then "1" could mean two classes.
func (q question) numbered() bool {
	return !slices.ContainsFunc(q.classes, func(class string) bool {
		_, err := strconv.ParseFloat(class, 64)
		return err == nil
	})
}

func (q question) choices() []choice {
	choices, numbered := []choice{}, q.numbered()
	for i, class := range q.classes {
		switch {
		case class == "":
		case numbered:
			choices = append(choices, choice{class, strconv.Itoa(i + 1)})
		default:
			choices = append(choices, choice{Name: class})
		}
	}
	return choices
}

// interpret reads a typed answer. An unknown word is more often a slip than a
// new class, so only the very first class can be given without "new".
func (q question) interpret(text string) answer {
	text = strings.TrimSpace(text)
	var names []string
	choices := q.choices()
	for _, c := range choices {
		names = append(names, c.Name)
	}
	if i := data.FindClass(names, text); i >= 0 {
		return answer{Action: choose, Text: names[i]}
	}
	if i := slices.IndexFunc(choices, func(c choice) bool { return c.Key == text }); i >= 0 && text != "" {
		return answer{Action: choose, Text: names[i]}
	}
	// "New York" is a name, and so may "new york" be where other names begin that way.
	adding := "new"
	if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(strings.ToLower(name), "new ") }) {
		adding = "/new"
	}
	refuse := func(format string, args ...any) answer {
		return answer{Action: unclear, Text: fmt.Sprintf(format, args...)}
	}
	word, rest, _ := strings.Cut(text, " ")
	switch command := action(strings.ToLower(strings.TrimPrefix(text, "/"))); {
	case command == skip || command == undo || command == stop:
		return answer{Action: command}
	case text == "":
		return refuse("type an answer, or skip, undo or stop")
	case !q.numeric && (word == adding || strings.EqualFold(word, "/new")):
		return answer{Action: choose, Text: strings.TrimSpace(rest)}
	case len(names) == 0:
		return answer{Action: choose, Text: text}
	case q.fixed:
		return refuse("“%s” is not one of the classes; check the spelling", text)
	}
	return refuse("“%s” is not a class yet; to add it, type “%s %[1]s”", text, adding)
}
