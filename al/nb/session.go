package nb

import (
	"errors"
	"fmt"
	"slices"

	"github.com/querist-al/querist/al"
)

// labeller is where answers come from.
type labeller interface {
	ask(q question) (answer, error)
	// leave clears away the last question, and returns what the summary should add.
	leave() string
}

// agenda returns the row to ask about after those that have been answered, or noTopic.
type agenda func(answered []int) (topic, error)

// recentShown is how many of the last answers the card keeps in view.
const recentShown = 5

// session is one call of Label or Review.
type session struct {
	job       *al.Campaign
	question  question
	counts    func(turn) bool // whether a turn brings the goal nearer
	answered  []int           // every row that got an answer, in order
	turns     []turn          // those answers that still stand
	revisited bool            // the row on show was called back from the recent ones
	exhausted bool
}

// turn is an answer that was given in a session.
type turn struct {
	topic
	action    action
	revisited bool
	recorded  bool // false if it left the journal as it was
}

func newSession(job *al.Campaign, o options, verb string, goal int, counts func(turn) bool) (*session, error) {
	table, err := job.Table()
	if err != nil {
		return nil, err
	}
	q := question{topic: noTopic, verb: verb, goal: goal, numeric: table.NumericTarget()}
	q.layout, err = newLayout(table, o.columns)
	return &session{job: job, question: q, counts: counts}, err
}

// run asks until the goal is met, no row is left or the labeller stops. It returns
// the labeller's remark for the summary.
func (s *session) run(who labeller, next agenda) (remark string, err error) {
	defer func() { remark = who.leave() }()
	_, onCard := who.(*card)
	for q := &s.question; ; {
		if err := s.advance(next); err != nil || q.row < 0 && (!onCard || len(s.answered) == 0) {
			return "", err
		}
		a, err := who.ask(*q)
		if a.Action == typed {
			a = q.interpret(a.Text)
		}
		if err != nil || a.Action == stop {
			return "", err
		}
		q.notice, err = s.apply(a)
		if q.refused = err != nil; q.refused {
			if _, scripted := who.(*script); scripted {
				return "", err
			}
			q.notice = "Not saved: " + err.Error() + "."
		}
	}
}

// advance brings the question up to date, with a new row if the last was answered.
func (s *session) advance(next agenda) (err error) {
	q := &s.question
	if q.classes, err = s.job.ClassKeys(); err != nil {
		return err
	}
	if _, q.fixed, err = s.job.Classes(); err != nil {
		return err
	}
	if q.recent, err = s.job.Recent(recentShown); err != nil {
		return err
	}
	if q.done = s.count(s.counts); q.row < 0 && q.done < q.goal {
		q.topic, err = next(s.answered)
		s.exhausted = q.row < 0
	}
	if errors.Is(err, errStopped) {
		err, s.exhausted = nil, false
	}
	return err
}

// apply carries out an answer, and returns a sentence that confirms it.
func (s *session) apply(a answer) (notice string, err error) {
	q := &s.question
	switch {
	case a.Action == unclear:
		return "", errors.New(a.Text)
	case a.Action == undo:
		return s.undo()
	case a.Action == revisit:
		q.topic, s.revisited = topic{row: a.Row, remark: "You have answered this row. Another answer replaces that one.", again: true}, true
		return "", nil
	case q.row < 0:
		return "", errors.New("there is no further row")
	case a.Action == skip && q.again:
		notice = fmt.Sprintf("Left row %d as it was.", q.row)
	case a.Action == skip:
		notice, err = fmt.Sprintf("Skipped row %d.", q.row), s.job.Skip(q.row)
	default:
		notice, err = s.label(a.Text)
	}
	if err != nil {
		return "", err
	}
	latest, err := s.job.Recent(recentShown)
	recorded := q.again && a.Action != skip || !slices.Equal(latest.Rows, q.recent.Rows) || !slices.Equal(latest.Labels, q.recent.Labels)
	s.turns, s.answered = append(s.turns, turn{q.topic, a.Action, s.revisited, recorded}), append(s.answered, q.row)
	q.topic, s.revisited = noTopic, false
	return notice, err
}

func (s *session) label(text string) (notice string, err error) {
	row := s.question.row
	before, err := s.job.Rows(row)
	if err != nil {
		return "", err
	}
	record := s.job.Label
	if s.question.again {
		record = s.job.Confirm
	}
	if err := record(row, text); err != nil {
		return "", err
	}
	if s.question.numeric { // show how it was read
		text, _ = s.question.layout.table.ParseTarget(text)
	}
	// What a colleague answered is not told, since it would sway later answers.
	if was := before.Labels[0]; was != "" && was != text && s.job.Annotator() == "" {
		return fmt.Sprintf("Saved row %d as “%s”, in place of “%s”.", row, text, was), nil
	}
	return fmt.Sprintf("Saved row %d as “%s”.", row, text), nil
}

// undo takes back the last answer, which may be of an earlier call, and shows its row again.
func (s *session) undo() (notice string, err error) {
	last := turn{topic: noTopic, recorded: true}
	if n := len(s.turns); n > 0 {
		last = s.turns[n-1]
	}
	row := last.row
	if last.recorded {
		if row, err = s.job.Undo(); err != nil {
			return "", err
		}
	}
	if row == last.row {
		s.turns = s.turns[:len(s.turns)-1]
	} else {
		last = turn{topic: topic{row: row}}
	}
	s.question.topic, s.revisited = last.topic, last.revisited
	return fmt.Sprintf("Took back the answer for row %d.", row), nil
}

// count returns how many turns pass a test, other than changes to recent answers.
func (s *session) count(test func(turn) bool) (n int) {
	for _, given := range s.turns {
		if !given.revisited && test(given) {
			n++
		}
	}
	return n
}
