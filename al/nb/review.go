package nb

import (
	"errors"
	"fmt"
	"slices"

	"github.com/querist-al/querist/al"
)

// Review shows the labels that need a second look, on the card of [Label] and with
// its options: first the rows on which people disagree, with ties leading, and then
// [al.Status.Suspects]. An answer confirms or corrects the label, which is then no
// longer suspect. Skipping a row leaves it for the next review. In a campaign without an
// [al.Annotator], an answer is the owner's ruling.
func Review(job *al.Campaign, opts ...Option) {
	attend(opts, func(o options, find func() labeller) (string, error) { return review(job, o, find) })
}

func review(job *al.Campaign, o options, find func() labeller) (string, error) {
	if job == nil {
		return "", errors.New("nb.Review needs a campaign, as in nb.Review(job)")
	}
	topics, err := toReview(job, o.guess)
	if err != nil || len(topics) == 0 {
		return "No label needs a second look.", err
	}
	s, err := newSession(job, o, "Review", len(topics), func(turn) bool { return true })
	if err != nil {
		return "", err
	}
	remark, err := s.run(find(), func([]int) (topic, error) {
		for _, t := range topics {
			if !slices.ContainsFunc(s.turns, func(given turn) bool { return given.row == t.row }) {
				return t, nil
			}
		}
		return noTopic, nil
	})
	saved := s.count(func(given turn) bool { return given.recorded })
	return fmt.Sprintf("Reviewed %d of %d rows, and saved %d answers.%s", s.count(s.counts), len(topics), saved, remark), err
}

// toReview returns the rows to review, each with the reason.
func toReview(job *al.Campaign, guess bool) (topics []topic, _ error) {
	status, err := job.Status()
	if err != nil {
		return nil, err
	}
	if status.Agreement != nil {
		for _, d := range status.Agreement.Disagreements {
			topics = append(topics, topic{d.Row, d.String(), true})
		}
	}
	for _, suspect := range status.Suspects {
		remark := fmt.Sprintf("Labelled “%s”, which the other labels make unlikely.", suspect.Given)
		if guess && (status.Audit == nil || status.Audit.Outstanding == 0) {
			remark += fmt.Sprintf(" The model guesses “%s”.", suspect.Predicted)
		}
		if !slices.ContainsFunc(topics, func(t topic) bool { return t.row == suspect.Row }) {
			topics = append(topics, topic{suspect.Row, remark, true})
		}
	}
	return topics, nil
}
