package main

import "testing"

func TestLinksToNotebooksBecomeLinksToPages(t *testing.T) {
	for link, want := range map[string]string{
		`<a href="02-rba.ipynb">02-rba.ipynb</a>`: `<a href="02-rba.html">02-rba.ipynb</a>`,
		`<a href="../a/my%20work.ipynb#Step-1">`:  `<a href="my%20work.html#Step-1">`,
		`<a href="https://example.com/a.ipynb">`:  "",
		`<a href="//example.com/a.ipynb">`:        "",
		`<a href="a.ipynb.txt">`:                  "",
		`&lt;a href="a.ipynb"&gt;`:                "",
	} {
		if want == "" {
			want = link
		}
		if got := string(linkPages([]byte(link))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
