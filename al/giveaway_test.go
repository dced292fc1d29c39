package al_test

import (
	"path/filepath"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
)

func TestStatusFindsARecodedCopyAmongChosenLabels(t *testing.T) {
	lines := points(300)
	for i := range lines {
		lines[i] += []string{",0", ",1"}[i%2]
	}
	d := newDesk(t, nil)
	d.write("x,y,flag", lines)
	job := d.open()
	for n := 1; n <= 40; n++ {
		row := must(job.Suggest(1)).Rows[0]
		check(t, job.Label(row, []string{"ham", "spam"}[row%2]))
		if n == 10 && must(job.Status()).Giveaway != "" {
			t.Error("ten labels accuse a column")
		}
	}
	if s := must(job.Status()); s.Giveaway != "flag" || s.Stop {
		t.Errorf("got\n%v", s)
	}
	if s := must(al.NewCampaign(d.journal, data.File(d.table, data.Trust("flag"))).Status()); s.Giveaway != "" {
		t.Errorf("the trusted column %q is still blamed", s.Giveaway)
	}
}

func TestFiveLabelsAccuseNoYesOrNoColumn(t *testing.T) {
	rows := [][]string{{"1.5", "yes"}, {"2.5", "no"}, {"3.5", "yes"}, {"4.5", "no"}, {"5.5", "yes"}, {"6.5", "no"}}
	job := al.NewCampaign(filepath.Join(t.TempDir(), "cars.labels"), data.Records([]string{"km", "has_car"}, rows))
	for row := range 5 {
		check(t, job.Label(row, rows[row][1]))
	}
	if s := must(job.Status()); s.Giveaway != "" {
		t.Errorf("got\n%v", s)
	}
}
