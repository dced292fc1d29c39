package data

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/data/internal/cell"
)

// The functions here return, for each row of the left sheet of a join, its
// partner's row in the right sheet, or else noPartner.
const noPartner = -1

func pairByPosition(left, right side) ([]int32, error) {
	partners := slices.Repeat([]int32{noPartner}, left.sheet.Rows)
	sameLength := left.sheet.Rows == right.sheet.Rows
	switch bothCut := left.rows.chosen != nil && right.rows.chosen != nil; {
	case left.Len() == right.Len() && (!bothCut || !sameLength):
		for k := range left.Len() {
			i := left.rows.at(k)
			if partners[i] != noPartner {
				return nil, left.sheet.Errorf(i, -1, "a subset has this row twice; join the whole table, and then take the subset")
			}
			partners[i] = int32(right.rows.at(k))
		}
	case sameLength:
		for k := range right.Len() {
			partners[right.rows.at(k)] = int32(right.rows.at(k))
		}
	default:
		return nil, fmt.Errorf("it has %s and %s has %d, so they cannot be joined by position; give data.Join the column of an ID, or make the two from the same rows",
			count(left.Len(), "row"), right.Name(), right.Len())
	}
	return partners, nil
}

func pairByID(left, right side) ([]int32, error) {
	rows := make(map[string]int32, right.Len())
	for k := range right.Len() {
		i := right.rows.at(k)
		key, err := right.idKey(i)
		if err != nil {
			return nil, right.recipe.place(err)
		}
		if first, repeated := rows[key]; repeated {
			return nil, right.recipe.place(right.sheet.Errorf(i, right.ids[0], "the ID %.60q is also that of row %d; keep one row for each, or join on more columns", right.idText(i), first))
		}
		rows[key] = int32(i)
	}
	for i := 0; i < right.sheet.Rows && right.rows.chosen != nil; i++ {
		key, _ := right.idKey(i) // a row that options removed needs none
		if _, kept := rows[key]; !kept {
			rows[key] = noPartner
		}
	}
	partners := slices.Repeat([]int32{noPartner}, left.sheet.Rows)
	var lacking []string
	firstLacking := 0
	for k := range left.Len() {
		i := left.rows.at(k)
		key, err := left.idKey(i)
		if err != nil {
			return nil, err
		}
		partner, found := rows[key]
		if partners[i] = partner; !found {
			if lacking = append(lacking, left.idText(i)); len(lacking) == 1 {
				firstLacking = i
			}
		}
	}
	if lacking != nil {
		return nil, left.sheet.Errorf(firstLacking, left.ids[0], "%s lacks the IDs of %s: %s; add them there, or leave these rows out of the first table with data.Where",
			right.Name(), count(len(lacking), "row"), list(lacking))
	}
	return partners, nil
}

// idKey returns the form in which a row's ID is compared: as it is spelt, but for
// the way in which programs write numbers, booleans and dates.
func (s side) idKey(row int) (string, error) {
	var key []byte
	for _, j := range s.ids {
		v, text := s.sheet.Cells(j).At(row), ""
		if v.Kind() == cell.Number || v.Kind() == cell.Missing {
			if text = plainName(v, s.sheet.Cell(row, j)); text == "" {
				return "", s.sheet.Errorf(row, j, "the row has no ID to join on; give it one, or leave it out of its table with data.Where")
			}
		}
		key = append(append(binary.LittleEndian.AppendUint64(key, uint64(v.Canonical(s.columns[j].order == cell.DayFirst))), text...), 0)
	}
	return string(key), nil
}

func (s side) idText(row int) string {
	parts := make([]string, len(s.ids))
	for k, j := range s.ids {
		parts[k] = s.sheet.Cell(row, j)
	}
	return strings.Join(parts, " / ")
}

// keepPaired makes r keep the rows of left that have a partner, and learn from them
// alone if the others have missing values in its place.
func keepPaired(r *recipe, left side, partners []int32) error {
	if r.rows = left.rows.chosen; !slices.Contains(partners, noPartner) {
		return nil
	}
	r.rows = nil
	for k := range left.Len() {
		if i := left.rows.at(k); partners[i] != noPartner {
			r.rows = append(r.rows, int32(i))
		}
	}
	if r.rows == nil {
		return errors.New("no row is left in both tables; loosen data.Where or the choice of classes")
	}
	if r.like == nil {
		r.learnFrom = r.rows
	}
	return nil
}
