package nb

import (
	"context"
	_ "embed" // for the card's scripts and styles
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/comms"

	"github.com/querist-al/querist/al/internal/markup"
)

var (
	//go:embed socket.js
	socketJS string
	//go:embed link.js
	linkJS string
	//go:embed card.js
	cardJS string
	//go:embed card.css
	cardCSS string
)

const (
	// Within a second of the page's last message, GoNB sends without first testing its socket.
	pingInterval = 700 * time.Millisecond
	// A page that is silent for this long is taken to be gone, which frees the kernel.
	longestSilence = 15 * time.Second
	// The last answer of a call can be taken back for this long.
	lastChance = 4 * time.Second
)

var errPageGone = errors.New("the card's page is gone")

// card asks with buttons. Its output holds only the words of a closed card, which
// is what a saved notebook shows: rows go to the page through GoNB's socket.
type card struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	id      string // of the card's element, and the address of messages both ways
	view    view
	sent    atomic.Value // the view as JSON, for a page that has reconnected
	heard   chan struct{}
	replies chan reply
}

// reply is a message from the page: an answer to the view of that serial number,
// or one of link.js's own.
type reply struct {
	answer
	Serial int
}

func newCard(ctx context.Context) *card {
	c := &card{id: "querist-" + gonbui.UniqueId(), heard: make(chan struct{}, 1), replies: make(chan reply, 16)}
	c.ctx, c.cancel = context.WithCancelCause(ctx)
	c.sent.Store("{}")
	return c
}

// open shows the card, and reports whether the page has reached the kernel.
func (c *card) open() bool {
	script := c.id + "-script"
	defer gonbui.UpdateHTML(script, "")
	gonbui.UpdateHTML(c.id, c.html())
	gonbui.UpdateHTML(script, fmt.Sprintf("<script>(%s)();(%s)(%q,%s)</script>", markup.Compact(socketJS), markup.Compact(linkJS), c.id, markup.Compact(cardJS)))
	comms.Subscribe(c.id, func(_, message string) { c.receive(message) })
	// On a busy machine GoNB's first try at opening its socket can time out.
	for try := 0; try < 3 && c.ctx.Err() == nil; try++ {
		if try > 0 {
			comms.Start()
		}
		gonbui.Sync() // which waits until GoNB has opened its socket or given up
		if c.hear(2 * time.Second) {
			go c.watch()
			return true
		}
	}
	c.cancel(nil)
	gonbui.UpdateHTML(c.id, "")
	return false
}

func (c *card) html() string {
	return "<style>" + markup.Compact(cardCSS) + "</style>" + markup.Output("querist", `<div class="querist-label querist-dead" id="`+c.id+
		`"><div class="querist-closed">This labelling card is closed. Its answers are saved; run the cell again to go on.</div></div>`)
}

func (c *card) receive(message string) {
	var r reply
	if json.Unmarshal([]byte(message), &r) != nil || c.ctx.Err() != nil {
		return
	}
	select {
	case c.heard <- struct{}{}:
	default:
	}
	switch r.Action {
	case "pong":
	case "hello":
		comms.Send(c.id, c.sent.Load().(string))
	case "gone":
		c.cancel(errPageGone)
	default:
		c.replies <- r
	}
}

// hear reports whether any message comes from the page in time.
func (c *card) hear(wait time.Duration) bool {
	select {
	case <-c.heard:
		return true
	case <-time.After(wait):
	case <-c.ctx.Done():
	}
	return false
}

// watch tells the page that the program is alive, and ends the card once the page is not.
func (c *card) watch() {
	defer c.cancel(errPageGone)
	for alive := true; alive; alive = c.hear(longestSilence) {
		if time.Sleep(pingInterval); c.ctx.Err() == nil {
			comms.Send(c.id, "ping")
		}
	}
}

func (c *card) draw(v view) {
	v.Serial = c.view.Serial + 1
	text, _ := json.Marshal(v) // strings and numbers cannot fail
	c.view = v
	c.sent.Store(string(text))
	comms.Send(c.id, string(text))
}

func (c *card) ask(q question) (answer, error) {
	c.draw(q.view())
	var timeout <-chan time.Time
	if q.row < 0 {
		timeout = time.After(lastChance)
	}
	for {
		select {
		case r := <-c.replies:
			if r.Serial == c.view.Serial { // else a second click on a row already answered
				return r.answer, nil
			}
		case <-timeout:
			return answer{Action: stop}, nil
		case <-c.ctx.Done():
			return answer{Action: stop}, nil
		}
	}
}

// leave closes the card, which keeps the last answers in view and the keyboard's focus.
func (c *card) leave() string {
	if c.cancel(nil); errors.Is(context.Cause(c.ctx), errPageGone) {
		return " The card was closed, reloaded or replaced by another, so labelling stopped. Run the cell again to go on."
	}
	c.draw(view{
		Closed: true, Row: -1, Heading: "Closed. Run the cell again to go on, or to change these answers.",
		Done: c.view.Done, Goal: c.view.Goal, Classes: []choice{}, Recent: c.view.Recent,
	})
	return ""
}
