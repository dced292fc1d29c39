package nb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/internal/name"
)

const (
	// quickFit is how long the card waits for a row that takes the last answer into account.
	quickFit = 40 * time.Millisecond
	// headStart lets the page draw its row before a fit takes the processors.
	headStart = 80 * time.Millisecond
	// quickestAnswer sizes the reserve of rows, which must last through two fits.
	quickestAnswer                     = 400 * time.Millisecond
	fewestAhead, firstAhead, mostAhead = 3, 8, 64
	// shelfLife is well within the time for which a campaign keeps an annotator's rows from the others.
	shelfLife = 15 * time.Minute
)

var errStopped = errors.New("labelling was stopped")

// suggest returns a campaign's next k rows, with the model's guesses if they are wanted.
func suggest(job *al.Campaign, k int, guess bool) ([]topic, error) {
	batch, err := job.Suggest(k)
	topics := make([]topic, len(batch.Rows))
	for i, row := range batch.Rows {
		topics[i].row = row
	}
	// A guess would sway the very answers by which an audit judges it.
	if guess && batch.Audited == 0 && len(topics) > 0 {
		for i, text := range guesses(job, batch.Rows) {
			topics[i].remark = text
		}
	}
	return topics, err
}

// guesses returns a sentence for each row, or nil if there is no model yet.
func guesses(job *al.Campaign, rows []int) (texts []string) {
	table, _ := job.Table() // it has been read
	p, err := job.Predict(table.Subset(rows))
	if err != nil || len(p.Classes) == 1 {
		return nil
	}
	for i := range rows {
		if p.Mean != nil {
			texts = append(texts, fmt.Sprintf("The model guesses %.4g (%.4g to %.4g).", p.Mean[i], p.Lower[i], p.Upper[i]))
		} else {
			texts = append(texts, fmt.Sprintf("The model guesses “%s” (%s).", p.Class(i), name.Percent(slices.Max(p.Proba.RawRowView(i)))))
		}
	}
	return texts
}

// inStep is the agenda that fits the model after every answer.
func inStep(job *al.Campaign, guess bool) agenda {
	return func([]int) (topic, error) {
		topics, err := suggest(job, 1, guess)
		return append(topics, noTopic)[0], err
	}
}

// ahead is the agenda that fits the model while the person reads. A quick model's
// rows are those of [inStep]. A slow one's lack the answers that came during its fit.
type ahead struct {
	ctx     context.Context
	job     *al.Campaign // its own, so that a fit holds up no answer
	guess   bool
	plan    plan
	pending chan plan // nil unless one is being made
}

// plan is the rows that were suggested after some number of answers.
type plan struct {
	topics []topic
	after  int
	made   time.Time
	took   time.Duration
	err    error
}

// open returns the topics that have not been answered since the plan was begun.
func (p plan) open(answered []int) []topic {
	return slices.DeleteFunc(slices.Clone(p.topics), func(t topic) bool { return slices.Contains(answered[p.after:], t.row) })
}

func newAhead(ctx context.Context, job *al.Campaign, guess bool) *ahead {
	return &ahead{ctx: ctx, job: job.As(job.Annotator()), guess: guess, plan: plan{after: -1}}
}

func (a *ahead) next(answered []int) (topic, error) {
	if len(a.pending) > 0 {
		a.await(nil, answered)
	}
	if a.plan.took < quickFit {
		a.start(1, len(answered), 0)
		a.await(time.After(quickFit), answered)
	}
	if a.job.Annotator() != "" && time.Since(a.plan.made) > shelfLife {
		a.plan = plan{after: -1, took: a.plan.took}
	}
	for a.ctx.Err() == nil {
		reserve := min(fewestAhead+int(2*a.plan.took/quickestAnswer), mostAhead)
		if len(answered) < firstAhead { // a campaign's first rows need no model, and do not show what one costs
			reserve = max(reserve, firstAhead)
		}
		if open := a.plan.open(answered); len(open) > 0 {
			a.start(reserve, len(answered), headStart)
			return open[0], nil
		}
		if a.plan.after == len(answered) {
			return noTopic, a.plan.err
		}
		a.start(reserve, len(answered), 0)
		a.await(nil, answered)
	}
	return noTopic, errStopped
}

// start begins a plan of k rows, unless one is being made.
func (a *ahead) start(k, after int, delay time.Duration) {
	if a.pending != nil {
		return
	}
	pending := make(chan plan, 1)
	a.pending = pending
	go func() {
		time.Sleep(delay)
		p := plan{after: after, made: time.Now()}
		if a.ctx.Err() == nil {
			p.topics, p.err = suggest(a.job, k, a.guess)
		}
		p.took = time.Since(p.made)
		pending <- p
	}()
}

// await takes the pending plan if it comes before the timeout, which may be nil.
func (a *ahead) await(timeout <-chan time.Time, answered []int) {
	select {
	case p := <-a.pending:
		if len(p.topics) == 1 { // in case the model has turned slow, the last reserve stays behind it
			p.topics = append(p.topics, a.plan.open(answered)...)
		}
		a.plan, a.pending = p, nil
	case <-timeout:
	case <-a.ctx.Done():
	}
}
