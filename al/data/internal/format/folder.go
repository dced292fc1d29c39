package format

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// Part is one of the files that hold a Parquet table.
type Part struct {
	Path    string // below the folder, with slashes; empty for a file on its own
	Content *io.SectionReader
}

// readFolder reads the Parquet files in a folder and below it as one table.
func readFolder(folder string, o Options) (*sheet.Sheet, error) {
	if Parquet == nil {
		return nil, fmt.Errorf("%w if it holds Parquet files, and otherwise give the path of a file", needsPackage("a folder", "parquet"))
	}
	paths, err := listParts(folder)
	if err != nil {
		return nil, err
	}
	var parts []Part
	for _, path := range paths {
		name := filepath.Join(folder, path)
		info, err := os.Stat(name)
		if err != nil {
			return nil, err
		}
		content := io.NewSectionReader(strings.NewReader(""), 0, 0)
		if info.Mode().IsRegular() {
			file, err := os.Open(name)
			if err != nil {
				return nil, err
			}
			defer file.Close()
			content = io.NewSectionReader(file, 0, info.Size())
		}
		var magic [4]byte
		if _, _ = content.ReadAt(magic[:], 0); !strings.HasPrefix(parquetMagic, string(magic[:])) {
			return nil, fmt.Errorf("%s in this folder is not a Parquet file; move it away, or give the path of one file", path)
		}
		parts = append(parts, Part{path, content})
	}
	if parts == nil {
		return nil, errors.New("this folder has no Parquet files; give the path of a file")
	}
	return Parquet(parts, o)
}

var digits = regexp.MustCompile(`\d+`)

// listParts returns the files below a folder, with part.2 before part.10. As for
// Spark and Arrow, names that begin with a dot or an underscore are not data.
func listParts(folder string) (paths []string, err error) {
	order := map[string]string{}
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		name := entry.Name()
		switch hidden := name[0] == '.' || name[0] == '_' && !strings.Contains(name, "="); {
		case name == "_delta_log" || name == ".hoodie":
			return errors.New("this is a Delta Lake or Hudi table, whose files also hold deleted rows; export it as plain Parquet")
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir():
			paths = append(paths, path)
			order[path] = digits.ReplaceAllStringFunc(path, func(n string) string { return fmt.Sprintf("%040s", n) })
		}
		return nil
	})
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Compare(order[a], order[b]) })
	return paths, err
}
