package labels

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/querist-al/querist/al/data"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// open returns a person's store of eight rows, of which the last has a label.
func open(path, annotator string) *Store {
	rows := [][]string{{"0.5", ""}, {"1.5", ""}, {"2.5", ""}, {"3.5", ""}, {"4.5", ""}, {"5.5", ""}, {"6.5", ""}, {"7.5", "spam"}}
	s := must(Open(path, must(data.With(data.Records([]string{"x", "y"}, rows), data.Label("y")).Load()), nil, Team{Annotator: annotator}))
	return must(s, s.Refresh())
}

func (s *Store) firstFree(k int, except []int) ([]int, error) { return s.Free(except...)[:k], nil }

func TestOnlyTheRowsOfOneImportShareATurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // whose clock stands still
		path := t.TempDir() + "/job"
		s := open(path, "")
		importTwo := func() error {
			must(s.WriteSheet(path+".csv", 2, s.firstFree))
			filled := strings.ReplaceAll(string(must(os.ReadFile(path+".csv"))), "\n,", "\nham,")
			must(0, os.WriteFile(path+".csv", []byte(filled), 0o600))
			_, err := s.ImportSheet(path + ".csv")
			return err
		}
		must(0, cmp.Or(s.Label(6, "ham"), s.Label(5, "ham"), importTwo(), importTwo(), s.Label(4, "spam"), s.Label(0, "spam")))
		if rows, turns := open(path, "").Turns(); !slices.Equal(rows, []int{7, 6, 5, 0, 1, 2, 3, 4}) || !slices.Equal(turns, []int{-1, 0, 1, 2, 2, 4, 4, 6}) {
			t.Errorf("rows %v have the turns %v", rows, turns)
		}
	})
}

func TestSpellingsOfANameAreOnePerson(t *testing.T) {
	path := t.TempDir() + "/job"
	first, second := open(path, "Ann Lee"), open(path, "ann  LEE ")
	if held := must(first.Suggest(2, first.firstFree)); second.Refresh() != nil || !slices.Equal(must(second.Suggest(2, second.firstFree)), held) {
		t.Error("her rows were kept from her")
	}
	must(0, cmp.Or(first.Label(0, "ham"), second.Label(0, "spam"), first.Label(1, "ham")))
	if row := must(second.Undo()); row != 1 || strings.Contains(string(must(os.ReadFile(path))), "LEE") {
		t.Errorf("Undo took back row %d, and the journal is\n%s", row, must(os.ReadFile(path)))
	}
	// A merge of two journals can hold both spellings.
	must(0, open(path+"2", "ANN LEE").Label(0, "eggs"))
	must(0, os.WriteFile(path, append(must(os.ReadFile(path)), must(os.ReadFile(path+"2"))...), 0o600))
	s := open(path, "ann lee")
	if recent, _ := s.Recent(5); !maps.Equal(s.Poll().Answers, map[string]int{"Ann Lee": 1}) || s.Labels()[0] != "eggs" || !slices.Equal(recent, []int{0}) {
		t.Errorf("the people are %v, the labels %v, and her rows %v", s.Poll().Answers, s.Labels(), recent)
	}
}
