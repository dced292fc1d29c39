package xlsx

import "bytes"

// tags walks over the tags of a worksheet without allocating, which is some ten
// times as quick as encoding/xml. It decodes nothing.
type tags struct {
	text       []byte
	start, end int // of the tag

	name           []byte // without a prefix
	closing, empty bool   // as in </a> and <a/>
	// The attributes r or ref, s and t.
	reference, style, kind []byte
}

// opens reports whether the tag begins an element of the given name.
func (t *tags) opens(name string) bool { return !t.closing && string(t.name) == name }

// next moves to the next tag, and reports whether there is one.
func (t *tags) next() bool {
	text, p := t.text, t.end
	for ; p+1 < len(text); p++ {
		if text[p] != '<' {
			continue
		}
		if text[p+1] != '!' && text[p+1] != '?' {
			return t.read(p)
		}
		end := ">"
		for _, ends := range [][2]string{{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}} {
			if bytes.HasPrefix(text[p:], []byte(ends[0])) {
				end = ends[1]
			}
		}
		skipped, _, _ := bytes.Cut(text[p:], []byte(end))
		p += len(skipped)
	}
	return false
}

// read takes in the tag at p, and reports whether it is whole.
func (t *tags) read(p int) bool {
	text := t.text
	t.start, t.closing, t.reference, t.style, t.kind = p, text[p+1] == '/', nil, nil, nil
	if p++; t.closing {
		p++
	}
	from := p
	for ; p < len(text) && text[p] > ' ' && text[p] != '>' && text[p] != '/'; p++ {
		if text[p] == ':' {
			from = p + 1
		}
	}
	t.name = text[from:p]
	for from = p; p < len(text); p++ {
		switch c := text[p]; c {
		case '>':
			t.empty, t.end = text[p-1] == '/', p+1
			return true
		case '"', '\'':
			opening := p
			for p++; p < len(text) && text[p] != c; {
				p++
			}
			t.set(text[from:opening], text[opening+1:p])
			from = p + 1
		}
	}
	return false
}

// set takes an attribute, whose key comes with the spaces and the equals sign around it.
func (t *tags) set(key, value []byte) {
	for len(key) > 0 && key[0] <= ' ' {
		key = key[1:]
	}
	for len(key) > 0 && key[len(key)-1] <= '=' {
		key = key[:len(key)-1]
	}
	switch string(key) {
	case "r", "ref":
		t.reference = value
	case "s":
		t.style = value
	case "t":
		t.kind = value
	}
}

// content moves to the end of the element that the tag opens, and returns the XML within.
func (t *tags) content() []byte {
	from := t.end
	if t.empty {
		return t.text[from:from]
	}
	for depth := 1; t.next(); {
		if t.closing {
			if depth--; depth == 0 {
				return t.text[from:t.start]
			}
		} else if !t.empty {
			depth++
		}
	}
	t.end = len(t.text)
	return t.text[from:from]
}
