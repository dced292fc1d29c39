package al_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
)

func TestAnAuditIsUnbiasedAndCovers(t *testing.T) {
	const audits = 100
	table := must(data.Blobs{Rows: 300, Spread: 1.3}.Load())
	var errs []float64
	covered := 0
	for seed := range uint64(audits) {
		job, answer := hidden(t, table, al.Using(logistic), al.Seed(seed))
		answer(6)
		labels, p := must(job.Labels()), must(job.Predict(nil))
		accuracy := 0.0
		for row := range 300 {
			if _, ok := labels[row]; !ok && p.Class(row) == truth(table, row) {
				accuracy += 1.0 / 294
			}
		}
		answer(len(must(job.Audit(15)).Rows))
		a := must(job.Status()).Audit
		if a.Labels != 6 || a.Population != 294 || a.Right+a.Wrong != 15 {
			t.Fatalf("got %+v", *a)
		}
		if errs = append(errs, a.Accuracy.Mean-accuracy); !a.Accuracy.Excludes(accuracy) {
			covered++
		}
	}
	if bias, sd := stat.MeanStdDev(errs, nil); math.Abs(bias) > 3*sd/math.Sqrt(audits) || covered < 0.93*audits {
		t.Errorf("bias %.4f (sd %.3f), and %d of %d intervals cover", bias, sd, covered, audits)
	}
}

func TestAnAuditMeasuresARareClass(t *testing.T) {
	const audits = 10
	table, missed := must(scattered(5000, 0.01, 4).Load()), 0
	for seed := range uint64(audits) {
		if !auditCoversRareClass(t, table, seed) {
			missed++
		}
	}
	if missed > 1 { // one may, by the chance that a 95% interval allows
		t.Errorf("%d of %d audits missed the truth", missed, audits)
	}
}

func auditCoversRareClass(t *testing.T, table *data.Table, seed uint64) bool {
	t.Helper()
	job, answer := hidden(t, table, al.Seed(seed))
	answer(60)
	labels, p := must(job.Labels()), must(job.Predict(nil))
	var rows, predicted, hits float64
	for row := range table.Len() {
		if _, labelled := labels[row]; labelled {
			continue
		}
		if truth(table, row) == "yes" {
			rows++
		}
		if p.Class(row) == "yes" {
			if predicted++; truth(table, row) == "yes" {
				hits++
			}
		}
	}
	answer(len(must(job.Audit(100)).Rows))
	a := must(job.Status()).Audit
	wantText(t, a.String(), `says little about class "yes"`)
	c := a.Classes[1]
	return !c.Count.Excludes(rows) && !c.Recall.Excludes(hits/rows) && (predicted == 0 || !c.Precision.Excludes(hits/predicted))
}

func TestAnAuditIsDrawnOnceAndStaysInSight(t *testing.T) {
	job, answer := hidden(t, data.Blobs{Rows: 200, Classes: 2, Spread: 0.1})
	answer(6)
	rows := must(job.Audit(10)).Rows
	if again, next := must(job.Audit(10)).Rows, must(job.Suggest(12)).Rows; !slices.Equal(again, rows) || !slices.Equal(next[:10], rows) {
		t.Errorf("drew %v, then %v, and suggested %v", rows, again, next)
	}
	check(t, job.Skip(rows[0]))
	answer(10) // as a cell does that asks for as many labels as the audit has rows
	again := must(job.Audit(10))
	wantText(t, again.String(), "The audit is finished")
	first := must(job.Status()).Audit
	if a := first.Accuracy; len(again.Rows) > 0 || first.Right != 9 || first.LabelsSince != 1 || a.Mean != 1 || a.High != 1 || a.Low > 0.6 {
		t.Errorf("drew %v after %+v", again.Rows, first)
	}
	answer(1)
	summary := must(job.Status()).Audit.String()
	wantText(t, summary, "today's has 17 labels")
	for range 2 { // the second time, an audit with no label lies between
		fresh := must(job.Audit(12)).Rows
		s := must(job.Status())
		if len(fresh) != 12 || s.Audit.Outstanding != 12 || s.Audit.Previous.Accuracy != first.Accuracy {
			t.Errorf("a newer model got the audit %v, and\n%v", fresh, s)
		}
		wantText(t, s.String(), "right on 9 of 9")
		for _, row := range fresh {
			check(t, job.Skip(row))
		}
		answer(13)
	}
}
