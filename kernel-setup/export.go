package main

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

//go:embed page.html.j2
var pageTemplate []byte

const (
	scriptsMarker = "<!--querist-scripts-->"
	// These are JupyterLab's delimiters. The menu would load more scripts.
	mathjaxConfig = `window.MathJax = {
  tex: {inlineMath: [["$", "$"], ["\\(", "\\)"]], processEscapes: true},
  options: {enableMenu: false}
};`
)

// notebookLink matches a link to a notebook by a relative path.
var notebookLink = regexp.MustCompile(`(<a href=")(?:[^"/:#?]+/)*([^"/:#?]+)\.ipynb([#"])`)

// linkPages points links to notebooks at their pages, which all share one folder.
func linkPages(page []byte) []byte { return notebookLink.ReplaceAll(page, []byte("$1$2.html$3")) }

// export returns an executed notebook as one page that needs no network.
func (s *session) export(ctx context.Context, nb notebook, title string) ([]byte, error) {
	template := filepath.Join(s.dir, "page.html.j2")
	if err := os.WriteFile(template, pageTemplate, 0o644); err != nil {
		return nil, err
	}
	if metadata, ok := nb["metadata"].(object); ok && metadata["title"] == nil {
		metadata["title"] = title
	}
	page, err := s.convert(ctx, nb, s.dir, "--to=html", "--template-file="+template)
	if err != nil {
		return nil, err
	}
	if !bytes.Contains(page, []byte(scriptsMarker)) {
		return nil, errors.New("this nbconvert lays pages out in an unknown way; install nbconvert 7")
	}

	var head bytes.Buffer
	scripts := []script{echarts}
	if nb.hasFormulas() {
		fmt.Fprintf(&head, "<script>%s</script>\n", mathjaxConfig)
		scripts = append(scripts, mathjax)
	}
	for _, script := range scripts {
		text, err := script.load(script.file(s.home))
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&head, "<script>%s</script>\n", text)
	}
	return bytes.Replace(linkPages(page), []byte(scriptsMarker), head.Bytes(), 1), nil
}
