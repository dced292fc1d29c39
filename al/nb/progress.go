package nb

import (
	"context"
	"fmt"
	"html"
	"os"
	"os/signal"
	"sync/atomic"
	"time"

	"github.com/janpfeifer/gonb/gonbui"

	"github.com/querist-al/querist/al/internal/markup"
	"github.com/querist-al/querist/al/internal/progress"
	"github.com/querist-al/querist/al/plot"
	"github.com/querist-al/querist/al/report"
)

func init() {
	if gonbui.IsNotebook {
		progress.Watch, progress.Wait = watch, wait
	}
}

// interrupted is done once the user has pressed stop, so that later jobs in the
// same cell do not start afresh.
var interrupted, interrupt = context.WithCancel(context.Background())

// bar shows the progress of one job. It is redrawn on a clock, so a quick job
// shows nothing and a job of many repeats cannot flood the notebook.
type bar struct {
	latest  atomic.Pointer[step]
	release context.CancelFunc
	erased  chan struct{}
}

// step is how far a job has come.
type step struct {
	done   int
	curves func() report.Curves
}

func watch(ctx context.Context, title string, total int) (context.Context, progress.Watcher) {
	ctx, cancel := context.WithCancel(ctx)
	if interrupted.Err() != nil {
		cancel()
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	b := &bar{release: cancel, erased: make(chan struct{})}
	b.Step(0, nil)
	go func() {
		defer close(b.erased)
		defer signal.Stop(signals)
		clock := time.NewTicker(400 * time.Millisecond)
		defer clock.Stop()
		var shown transient
		defer shown.erase()
		for drawn := (*step)(nil); ctx.Err() == nil; {
			select {
			case <-ctx.Done():
			case <-signals:
				interrupt()
				cancel()
			case <-clock.C:
				if now := b.latest.Load(); now != drawn {
					shown.update(barHTML(title, now.done, total) + now.picture())
					drawn = now
				}
			}
		}
	}()
	return ctx, b
}

func (b *bar) Step(done int, curves func() report.Curves) { b.latest.Store(&step{done, curves}) }

func (b *bar) Stop() {
	b.release()
	<-b.erased
}

func barHTML(title string, done, total int) string {
	return markup.Output("querist-progress", fmt.Sprintf(
		`<progress value="%d" max="%d" style="width:200px;vertical-align:middle"></progress> %s: %[1]d of %[2]d. `+
			`<span style="opacity:0.7">Stopping the cell keeps what has finished.</span>`, done, total, html.EscapeString(title)))
}

// picture returns the curves so far. An error in drawing them will show with the result.
func (s *step) picture() string {
	if s.curves == nil {
		return ""
	}
	still, _ := plot.Still(plot.Lines(s.curves()))
	return still
}

// patience is how long work may take before the cell says that it is going on.
const patience = 2 * time.Second

// wait shows the time that work has taken, once that is long.
func wait(title string) (stop func()) {
	stopped, erased, start := make(chan struct{}), make(chan struct{}), time.Now()
	go func() {
		defer close(erased)
		var shown transient
		defer shown.erase()
		for pause := patience; ; pause = time.Second {
			select {
			case <-stopped:
				return
			case <-time.After(pause):
				shown.update(markup.Output("querist-progress", fmt.Sprintf(
					`<progress style="width:200px;vertical-align:middle"></progress> %s: %.0f s`, html.EscapeString(title), time.Since(start).Seconds())))
			}
		}
	}()
	return func() {
		close(stopped)
		<-erased
	}
}

// transient is an output that is replaced in place, and that a notebook does not keep.
type transient struct{ id string }

func (t *transient) update(page string) {
	if t.id == "" {
		t.id = gonbui.UniqueId()
	}
	gonbui.UpdateHTML(t.id, page)
}

func (t *transient) erase() {
	if t.id != "" {
		t.update(markup.Output("querist-progress", ""))
		gonbui.Sync()
	}
}
