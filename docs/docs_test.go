// Package docs_test compiles and runs the Go samples in the README and the docs.
//
// The samples of one page are the cells of one notebook, run in order in a copy
// of the folder testdata. A sample holds declarations, or statements after an
// optional %% line, or both. The imports listed below need no import line.
package docs_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/querist-al/querist"

var (
	sample      = regexp.MustCompile("(?ms)^```go\n(.*?)^```")
	importLine  = regexp.MustCompile(`(?ms)^import (\(.*?^\)|(_ )?"[^\n]*)$`)
	quoted      = regexp.MustCompile(`(_ )?"[^"]+"`)
	comment     = regexp.MustCompile(`//.*|"[^"\n]*"`)
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\w -]`)

	imports = []string{
		"context", "encoding/json", "errors", "fmt", "log", "math", "math/rand/v2", "os", "os/exec", "slices", "strings", "sync", "time",
		"gonum.org/v1/gonum/floats", "gonum.org/v1/gonum/mat", "gonum.org/v1/gonum/stat",
	}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func pages() []string { return append(must(filepath.Glob("*.md")), "../README.md") }

// program turns a page's samples into a package whose Run runs them.
func program(page string, known []string) string {
	var declarations, statements string
	needed := map[string]bool{}
	for _, match := range sample.FindAllStringSubmatch(page, -1) {
		code := importLine.ReplaceAllStringFunc(strings.TrimPrefix(match[1], "package main\n"), func(line string) string {
			for _, spec := range quoted.FindAllString(line, -1) {
				needed[spec] = true
			}
			return ""
		})
		above, below, marked := strings.Cut("\n"+code, "\n%%\n")
		if _, err := parser.ParseFile(token.NewFileSet(), "", "package p\n"+code, 0); err != nil && !marked {
			above, below = "", code
		}
		if strings.Contains(above, "\nfunc main() {") {
			below = "main()\n"
		}
		declarations, statements = declarations+above+"\n", statements+"func() {\n"+below+"}()\n"
	}
	code := declarations + "\nfunc Run() {\n" + statements + "}\n"
	for _, importPath := range known {
		name := path.Base(strings.TrimSuffix(importPath, "/v2"))
		if regexp.MustCompile(`[^\w.]` + name + `\.[A-Z]`).MatchString(comment.ReplaceAllString(code, "")) {
			needed[`"`+importPath+`"`] = true
		}
	}
	return "package page\nimport (\n" + strings.Join(slices.Sorted(maps.Keys(needed)), "\n") + "\n)\n" + code
}

func TestSamplesRun(t *testing.T) {
	library := strings.Fields(string(must(exec.Command("go", "list", "../al/...").Output())))
	known := append(slices.DeleteFunc(library, func(p string) bool {
		return strings.Contains(p, "/internal") || strings.Contains(p, "/bench") || strings.Contains(p, "/cmd")
	}), imports...)

	// An overlay puts the pages in the module without touching the tree, and one
	// command for all of them is linked once.
	folder, overlay := t.TempDir(), map[string]string{}
	add := func(name, code string) {
		file := filepath.Join(folder, strings.ReplaceAll(name, "/", "-"))
		if formatted, err := format.Source([]byte(code)); err == nil {
			code = string(formatted)
		}
		if err := os.WriteFile(file, []byte(code), 0o600); err != nil {
			t.Fatal(err)
		}
		overlay[must(filepath.Abs("samples/"+name))] = file
	}
	var head, body string
	for i, page := range pages() {
		name := strings.TrimSuffix(path.Base(page), ".md")
		add(name+"/page.go", program(string(must(os.ReadFile(page))), known))
		head += fmt.Sprintf("import page%d %q\n", i, module+"/docs/samples/"+name)
		body += fmt.Sprintf("case %q: page%d.Run()\n", page, i)
	}
	add("main.go", "package main\nimport \"os\"\n"+head+"func main() { switch os.Args[1] {\n"+body+"} }\n")
	add("overlay.json", string(must(json.Marshal(map[string]any{"Replace": overlay}))))
	binary := filepath.Join(folder, "samples")
	if out, err := exec.Command("go", "build", "-overlay", filepath.Join(folder, "overlay.json"), "-o", binary, "./samples").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	for _, page := range pages() {
		t.Run(path.Base(page), func(t *testing.T) {
			cmd := exec.Command(binary, page)
			cmd.Dir = t.TempDir()
			cmd.Env = append(os.Environ(), "QUERIST_DATA="+t.TempDir(), "XDG_CACHE_HOME="+t.TempDir())
			if page == "python.md" {
				python, _ := exec.LookPath(cmp.Or(os.Getenv("QUERIST_PYTHON"), "python3"))
				if exec.Command(python, "-c", "import sklearn").Run() != nil && os.Getenv("CI") == "" {
					t.Skip("needs a Python with scikit-learn; QUERIST_PYTHON names one")
				}
				cmd.Env = append(cmd.Env, "PATH="+filepath.Dir(python))
			}
			if err := os.CopyFS(cmd.Dir, os.DirFS("testdata")); err != nil {
				t.Fatal(err)
			}
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

// anchors returns the names by which a link reaches the headings of a page.
func anchors(page []byte) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(string(page), -1) {
		names = append(names, strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(match[1], "")), " ", "-"))
	}
	return names
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages() {
		prose := sample.ReplaceAllString(string(must(os.ReadFile(page))), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			target, anchor := filepath.Join(filepath.Dir(page), cmp.Or(match[1], path.Base(page))), match[2]
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(must(os.ReadFile(target))), anchor) {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
	}
}
