package nb

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/janpfeifer/gonb/gonbui"
)

// firstAnswerWait bounds the wait where a user is likely but not certain.
const firstAnswerWait = 5 * time.Minute

// typist asks in plain text, through the notebook's input box or a terminal.
type typist struct {
	ctx      context.Context
	in       *bufio.Scanner
	out      io.Writer
	patience time.Duration // for the first answer; 0 is no limit
	remark   string
}

// keyboard is shared by all calls, since a scanner reads ahead.
var keyboard = bufio.NewScanner(os.Stdin)

func newTypist(ctx context.Context) *typist {
	return &typist{ctx: ctx, in: keyboard, out: os.Stdout}
}

func (t *typist) ask(q question) (answer, error) {
	prompt := fmt.Sprintf("Answer for row %d: ", q.row)
	fmt.Fprint(t.out, q.text())
	if gonbui.IsNotebook {
		gonbui.RequestInput(prompt, false)
	} else {
		fmt.Fprint(t.out, prompt)
	}
	var timeout <-chan time.Time
	if t.patience > 0 {
		timeout, t.patience = time.After(t.patience), 0
	}
	answers := make(chan answer, 1)
	go func() {
		if t.in.Scan() {
			answers <- answer{Action: typed, Text: t.in.Text()}
		} else {
			answers <- answer{Action: stop}
		}
	}()
	select {
	case a := <-answers:
		return a, nil
	case <-timeout:
		t.remark = " Nobody answered, so labelling stopped. Run the cell again to go on."
	case <-t.ctx.Done():
	}
	return answer{Action: stop}, nil
}

func (t *typist) leave() string { return t.remark }

// text returns the question for a terminal, with the cells packed into lines.
func (q question) text() string {
	const width = 100
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n\n%s\n", q.notice, q.heading())
	used := 0
	for _, c := range q.layout.cells(q.row) {
		pair := "   " + c.Name + ": " + c.Text
		if used > 0 && used+len(pair) > width {
			out.WriteString("\n")
			used = 0
		}
		out.WriteString(pair)
		used += len(pair)
	}
	if q.remark != "" {
		out.WriteString("\n" + q.remark)
	}
	out.WriteString("\nType ")
	choices := q.choices()
	if q.numeric {
		out.WriteString("its number, ")
	} else if len(choices) == 0 {
		out.WriteString("its class, ")
	}
	for _, c := range choices {
		if c.Key != "" {
			out.WriteString(c.Key + " for ")
		}
		out.WriteString(c.Name + ", ")
	}
	if !q.fixed && len(choices) > 0 {
		out.WriteString("new NAME, ")
	}
	out.WriteString("skip, undo or stop.\n")
	// A cell's control characters could otherwise move the cursor or restyle the page.
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		}
		return r
	}, out.String())
}
