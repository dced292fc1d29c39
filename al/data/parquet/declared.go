package parquet

import (
	"encoding/json"

	pq "github.com/parquet-go/parquet-go"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// declarations is what a file's writer says of its columns, by name.
type declarations struct {
	roles   map[string]sheet.Declared
	classes map[string][]string // the names that a column's codes stand for
}

// declarationsOf reads the metadata of pandas and of Hugging Face's datasets.
// What does not have their form declares nothing.
func declarationsOf(file *pq.File) declarations {
	d := declarations{map[string]sheet.Declared{}, map[string][]string{}}
	var pandas struct {
		Index   []any `json:"index_columns"` // names, or objects for ranges that are not stored
		Columns []struct {
			Field    string `json:"field_name"`
			Type     string `json:"pandas_type"`
			Metadata struct {
				Categories int `json:"num_categories"`
			}
		}
	}
	if text, _ := file.Lookup("pandas"); json.Unmarshal([]byte(text), &pandas) == nil {
		for _, c := range pandas.Columns {
			if c.Metadata.Categories > sheet.MaxLevels { // perhaps IDs, and in any case no quantities
				d.roles[c.Field] = sheet.FreeText
			} else if c.Type == "categorical" {
				d.roles[c.Field] = sheet.Literal
			}
		}
		for _, index := range pandas.Index {
			if name, stored := index.(string); stored {
				d.roles[name] = sheet.Index
			}
		}
	}
	var hub struct {
		Info struct{ Features map[string]any }
	}
	if text, _ := file.Lookup("huggingface"); json.Unmarshal([]byte(text), &hub) == nil {
		d.findClasses("", hub.Info.Features)
	}
	return d
}

// findClasses notes each ClassLabel among features, which may be nested.
func (d declarations) findClasses(prefix string, features map[string]any) {
	for name, value := range features {
		feature, _ := value.(map[string]any)
		if feature["_type"] != "ClassLabel" {
			d.findClasses(prefix+name+".", feature)
			continue
		}
		classes, _ := feature["names"].([]any)
		for _, class := range classes {
			text, _ := class.(string)
			d.classes[prefix+name] = append(d.classes[prefix+name], text)
		}
	}
}

func (d declarations) mark(s *sheet.Sheet) {
	for j, c := range s.Columns {
		if role, found := d.roles[c.Name]; found {
			s.Columns[j].Declared = role
		}
	}
}
