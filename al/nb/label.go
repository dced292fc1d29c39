package nb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"

	"github.com/janpfeifer/gonb/gonbui"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/progress"
)

// Option changes how [Label] gets its answers.
type Option func(*options)

type options struct {
	script  data.Source
	typed   bool
	guess   bool
	columns []string
}

// Answers gives [Label] the same table with its classes, to answer from when
// there is no browser, as in a test. With a browser it is not used.
func Answers(labelled data.Source) Option { return func(o *options) { o.script = labelled } }

// Typed makes [Label] ask through the notebook's input box, without buttons,
// even if it sees no sign of a browser.
func Typed() Option { return func(o *options) { o.typed = true } }

// Columns shows just these columns, in this order after any prose and pictures. The
// default is all but the label and an embedding.
func Columns(names ...string) Option {
	names = slices.Clone(names)
	return func(o *options) { o.columns = names }
}

// ShowGuess shows the model's guess with each row, except during an audit. It is
// hidden by default, since it sways the answer.
func ShowGuess() Option { return func(o *options) { o.guess = true } }

// Label asks for up to n labels, one row at a time, and saves each answer before
// it shows the next row. It shows the row as it is in the file, with the pictures
// that its cells name in the table's folder. The model is fitted while the row is
// read, so a slow one's rows lag an answer or a few behind [al.Campaign.Suggest].
// An error fails the cell as in [Show].
//
// Answer with a button, or type one of these and press Enter:
//
//	spam       a class, by name
//	2          a class, by its number in the list, unless class names are numbers
//	12,5       a number, if the labels are numbers
//	new eggs   a new class, for this row
//	skip       leave the row out for good; it does not count towards n
//	undo       take back the last answer, even one from an earlier call
//	stop       end the call, as interrupting the cell does
//
// A class named like a command wins, and /skip, /undo, /stop and /new always work.
//
// On the card, any part of a name will do, and a double click counts once. The card keeps the keys
// from Jupyter until Escape. It closes, and the call ends, if the page is reloaded, another card
// opens in it, or it is silent for 15 seconds. A row's pictures may take up to 10 MB.
//
// Where buttons cannot work (as in VS Code) Label takes typed
// answers, and outside a notebook it reads standard input. Where a notebook runs
// without a browser it uses [Answers], or else returns at once and says why.
func Label(job *al.Campaign, n int, opts ...Option) {
	attend(opts, func(o options, find func() labeller) (string, error) { return label(job, n, o, find) })
}

// attend runs a session that an interrupt ends, and shows its summary.
func attend(opts []Option, run func(o options, find func() labeller) (string, error)) {
	defer progress.Busy("")() // the card says when it waits
	ctx, release := signal.NotifyContext(context.Background(), os.Interrupt)
	defer release()
	var o options
	for _, opt := range opts {
		opt(&o)
	}
	Show(run(o, func() labeller { return o.labeller(ctx) }))
}

func (o options) labeller(ctx context.Context) labeller {
	switch {
	case o.typed && os.Getenv("QUERIST_HEADLESS") == "":
		return newTypist(ctx)
	case gonbui.IsNotebook && attended():
		if c := newCard(ctx); served() && c.open() {
			return c
		}
		t := newTypist(ctx)
		t.patience = firstAnswerWait
		return t
	case o.script != nil:
		return &script{source: o.script}
	case gonbui.IsNotebook:
		return &nobody{}
	}
	return newTypist(ctx)
}

// attended reports whether a program with a user in front of it started the
// kernel. VS Code gives its extensions a variable that its terminals lack.
func attended() bool {
	return os.Getenv("QUERIST_HEADLESS") == "" && (served() || os.Getenv("VSCODE_CWD") != "")
}

// served reports whether a Jupyter server started the kernel: only one tells GoNB the kernel's id.
func served() bool { return os.Getenv("GONB_JUPYTER_KERNEL_ID") != "" }

// label runs a session and returns its summary.
func label(job *al.Campaign, n int, o options, find func() labeller) (string, error) {
	if job == nil || n < 0 {
		return "", errors.New("nb.Label needs a campaign and a count that is not negative, as in nb.Label(job, 20)")
	}
	s, err := newSession(job, o, "Label", n, func(given turn) bool { return given.action == choose })
	if err != nil {
		return "", err
	}
	var remark string
	if n > 0 {
		who, next := find(), inStep(job, o.guess)
		if c, ok := who.(*card); ok {
			next = newAhead(c.ctx, job, o.guess).next
		}
		if remark, err = s.run(who, next); err == nil {
			err = job.Release()
		}
		if err != nil {
			return "", err
		}
	}
	if s.exhausted {
		remark += " No row is left to label."
	}
	text := fmt.Sprintf("Saved %d of %d labels", s.count(s.counts), n)
	if skipped := s.count(func(given turn) bool { return given.action == skip }); skipped > 0 {
		text += fmt.Sprintf(" and skipped %d", skipped)
	}
	labels, err := job.Labels()
	table := s.question.layout.table
	return text + fmt.Sprintf(". In all, %d of the %d rows of %s are labelled.", len(labels), table.Len(), table.Name()) + remark, err
}
