package data

import (
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/output"
)

// ExportHeader is like [Table.Header] for a file that is to read back as t was
// read. A column that had no name has none. If the cells alone would give some
// columns other roles, as they would the label, there is one more name, for an
// empty column: querist_roles: and then a query such as ignored=kind&category=zip.
func (t *Table) ExportHeader() []string {
	header := t.Header()
	for j, c := range t.sheet.Columns {
		if c.Unnamed {
			header[j] = ""
		} else if strings.HasPrefix(c.Name, output.RolesPrefix) {
			header[j] = output.Prefix // it is out of date
		}
	}
	if roles := t.roles(); len(roles) > 0 {
		header = append(header, output.RolesPrefix+roles.Encode())
	}
	return header
}

var kindNames = map[kind]string{number: "number", date: "date", category: "category", freeText: "freetext", label: "ignored", dropped: "ignored"}

// roles returns what options and declarations have said of a table, and a guess would not.
func (t *Table) roles() url.Values {
	if t.recipe.like != nil { // its roles are another table's
		return nil
	}
	roles := url.Values{}
	for j := range t.columns {
		c := &t.columns[j]
		switch {
		case isAdded(c.name) || c.kind == label && t.recipe.hidden:
		case c == t.id:
			roles.Add("id", c.name)
		case !t.guessable(c):
			roles.Add(kindNames[c.kind], c.name)
			if c.kind == category && c.spelling() != "" {
				roles.Add(c.spelling(), c.name)
			}
		}
	}
	for _, value := range t.recipe.missing {
		roles.Add("missing", value)
	}
	if first := t.recipe.dayFirst; first != nil {
		roles.Add("dayfirst", strconv.FormatBool(*first))
	}
	return roles
}

// spelling names the way in which a column's spellings are read, if it is not the usual one.
func (c *column) spelling() string {
	switch {
	case c.rule == allMerge:
		return "merged"
	case c.rule == noneMerge || c.declared == sheet.Literal:
		return "exact"
	case c.declared == sheet.Text:
		return "text"
	}
	return ""
}

// guessable reports whether the table's rows alone would give a column its role.
func (t *Table) guessable(c *column) bool {
	if c.kind == label { // which must not be left to a guess
		return t.sheet.Count(c.index, cell.Missing) == t.sheet.Rows && !t.sheet.Columns[c.index].Markers
	}
	if t.rows.chosen != nil && t.sheet.Count(c.index, cell.Missing) < t.sheet.Rows { // fewer rows may look otherwise, unless they have fractions
		return c.kind == number && !c.wanted && !t.allWhole(c.index)
	}
	guess := column{name: c.name, index: c.index, cells: t.sheet.Cells(c.index)}
	if t.infer(&guess) != nil {
		return false
	}
	if guess.why == whyCounter && len(t.features) == 1 && c.kind == number {
		return true
	}
	return kindNames[guess.kind] == kindNames[c.kind] && (c.kind != category || slices.Equal(levelNames(guess.levels), levelNames(c.levels)))
}

// applyExportedRoles gives an export's columns the roles that they had in its
// table. Options come later, and so override them.
func (t *Table) applyExportedRoles() error {
	at := slices.IndexFunc(t.columns, func(c column) bool { return strings.HasPrefix(c.name, output.RolesPrefix) })
	if at < 0 {
		return nil
	}
	roles, err := url.ParseQuery(strings.TrimPrefix(t.columns[at].name, output.RolesPrefix))
	if err != nil {
		return t.sheet.Errorf(0, at, "the name of this column has been changed (%w); restore it, or remove the column", err)
	}
	each := func(role string, mark func(*column)) {
		for _, name := range roles[role] {
			if j, found := t.names.lookUp(name); found {
				mark(&t.columns[j])
			}
		}
	}
	for _, k := range []kind{number, date, category, freeText} {
		each(kindNames[k], func(c *column) { c.kind, c.wanted = k, true })
	}
	each("ignored", func(c *column) { c.leaveOut("it was no feature of the exported table") })
	each("merged", func(c *column) { c.rule = allMerge })
	each("exact", func(c *column) { c.rule = noneMerge })
	each("text", func(c *column) { c.declared = sheet.Text })
	r := &t.recipe
	if each("id", func(c *column) { c.leaveOut(whyID) }); r.id == "" {
		each("id", func(c *column) { r.id = c.name })
	}
	for _, value := range roles["missing"] {
		if !slices.Contains(r.missing, value) {
			r.missing = more(r.missing, value)
		}
	}
	if first, err := strconv.ParseBool(roles.Get("dayfirst")); err == nil && r.dayFirst == nil {
		r.dayFirst = &first
	}
	return nil
}

// isAdded reports whether a column is one that Querist adds to the files that it writes.
func isAdded(name string) bool { return strings.HasPrefix(name, output.Prefix) }

// isOurs reports whether a sheet is that of an export or of a sheet for labelling.
func isOurs(s *sheet.Sheet) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(s.Columns, func(c sheet.Column) bool { return strings.EqualFold(c.Name, name) })
	}
	return has(output.LabelColumn) && (has(output.SourceColumn) || has(output.IDColumn))
}

// unescaped undoes [output.Text] in a file that Querist wrote.
func unescaped(s *sheet.Sheet) *sheet.Sheet {
	if !isOurs(s) {
		return s
	}
	header, renamed := s.Header(), false
	for j, c := range s.Columns {
		if c.Apostrophe {
			s = s.Rewritten(j, func(_ int, text string) string { return output.Untext(text) })
		}
		if header[j] = output.Untext(c.Name); c.Unnamed {
			header[j] = ""
		} else if header[j] != c.Name {
			renamed = true
		}
	}
	if renamed {
		return s.Renamed(header)
	}
	return s
}

// exportsLabel reports whether the label is the one that an export added.
func (t *Table) exportsLabel() bool { return t.label.name == output.LabelColumn && isOurs(t.sheet) }

// exportedClasses returns the classes of an export's label, and the columns of their probabilities.
func (t *Table) exportedClasses() (classes []string, proba []sheet.Cells) {
	if !t.exportsLabel() {
		return nil, nil
	}
	for j, c := range t.sheet.Columns {
		if class, found := strings.CutPrefix(c.Name, output.ProbaPrefix); found && class != "" {
			classes, proba = append(classes, class), append(proba, t.sheet.Cells(j))
		}
	}
	return classes, proba
}

// recogniseExported notes which of an export's classes each spelling stands for. A
// program that saved the file again may have written 71 for 071, or True for TRUE.
func (c *column) recogniseExported(spellings []spelling, classes []string) {
	known := newVocabulary(classes)
	for i, s := range spellings {
		k := known.find(s.Text, c.rule)
		if k == unknown && s.Cell.Kind() != cell.Word {
			sameCell := func(class string) bool { return cell.Read([]byte(class), '.') == s.Cell }
			if first := slices.IndexFunc(classes, sameCell); first >= 0 && !slices.ContainsFunc(classes[first+1:], sameCell) {
				k = first
			}
		}
		if k != unknown {
			spellings[i].known, spellings[i].exported = classes[k], k+1
		}
	}
}

// likeliestAt returns a row's likeliest class, or unknown, its probability, and what all classes leave of 1.
func likeliestAt(proba []sheet.Cells, row int) (class int, most, rest float64) {
	class, rest = unknown, 1
	for k, column := range proba {
		p := column.At(row).Float()
		if rest -= p; p > most {
			class, most = k, p
		}
	}
	return class, most, rest
}

// restoreBlanked gives a class such as NA back to the rows of an export that pandas
// has saved without it. The signs are that no row has the class, and that a row
// where it is the likeliest has lost its label. It must be the only class of its kind.
func (t *Table) restoreBlanked(classes []string, proba []sheet.Cells) error {
	c := t.label
	j, found := t.names.lookUp(output.SourceColumn)
	lost := slices.DeleteFunc(slices.Clone(classes), func(class string) bool {
		v := cell.Read([]byte(class), '.')
		return v != cell.Blank && !slices.Contains(blanked(), v) || class == "?" ||
			v == cell.Blank && t.sheet.Columns[c.index].Markers || v != cell.Blank && t.firstIn(c.cells, func(w cell.Cell) bool { return w == v }) >= 0
	})
	for i := 0; found && len(lost) > 0 && i < t.sheet.Rows; i++ {
		if k, _, _ := likeliestAt(proba, i); c.cells.At(i) != cell.Blank || k == unknown || !slices.Contains(lost, classes[k]) {
			continue
		}
		if len(lost) > 1 {
			return t.sheet.Errorf(i, c.index, "the classes %s have become blank; edit the export with this column as text, which is keep_default_na=False in pandas", list(lost))
		}
		sources, given := t.sheet.Cells(j), cell.Read([]byte(output.Given), '.')
		t.sheet = t.sheet.Rewritten(c.index, func(row int, text string) string {
			if text == "" && sources.At(row) == given {
				return lost[0]
			}
			return text
		})
		break
	}
	return nil
}

// predictedRows returns the test for the rows of the sheet that an export marks as
// predicted, or nil if the label is no export's. It leaves the marks out of the features.
func (t *Table) predictedRows() func(row int) bool {
	j, found := t.names.lookUp(output.SourceColumn)
	if !found || t.label.name != output.LabelColumn || t.columns[j].why == whyDropped {
		return nil
	}
	t.columns[j].leaveOut("rows that it calls predicted are unlabelled unless corrected; drop it to count them")
	sources, predicted := t.sheet.Cells(j), cell.Read([]byte(output.Predicted), '.')
	return func(row int) bool { return sources.At(row) == predicted }
}

// forgetPredictions unlabels the rows that an export marks as predicted, so that
// a model's guesses never pass for the truth. A row whose class is not the likeliest
// has been corrected by a person, and keeps it.
func (t *Table) forgetPredictions() error {
	predicted := t.predictedRows()
	if predicted == nil {
		return nil
	}
	classes, proba := t.exportedClasses()
	own, present := map[cell.Cell]int{}, map[int]bool{}
	for _, l := range t.label.levels {
		for _, s := range l.spellings {
			own[s.Code], present[s.exported-1] = s.exported, true
		}
	}
	for i := range t.class {
		if !predicted(i) || t.class[i] < 0 {
			continue
		}
		likeliest, most, rest := likeliestAt(proba, i)
		v, chance := t.label.cells.At(i), rest // which is what a class without a column can have
		if k := own[v] - 1; k != unknown {
			chance = proba[k].At(i).Float()
		}
		switch written := t.sheet.Cells(t.label.index).At(i); {
		case likeliest == unknown || math.IsNaN(chance) || chance >= most:
			t.class[i] = unlabelled
		case !present[likeliest] && cell.Read([]byte(classes[likeliest]), '.') == written:
			return t.sheet.Errorf(i, t.label.index, "the class %q has become %q, as happens when a program takes it for a number; edit the export with this column as text, which is dtype=str in pandas",
				classes[likeliest], t.sheet.Cell(i, t.label.index))
		}
	}
	return nil
}
