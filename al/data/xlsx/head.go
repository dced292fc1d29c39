package xlsx

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
)

// firstRows returns a copy of a workbook in which each worksheet ends after so many rows.
func firstRows(file *io.SectionReader, rows int) (*io.SectionReader, error) {
	book, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, err
	}
	var short bytes.Buffer
	to := zip.NewWriter(&short)
	for _, part := range book.File {
		if strings.HasPrefix(part.Name, "xl/worksheets/") {
			err = copyRows(to, part, rows)
		} else {
			err = to.Copy(part)
		}
		if err != nil {
			return nil, err
		}
	}
	err = to.Close()
	return io.NewSectionReader(bytes.NewReader(short.Bytes()), 0, int64(short.Len())), err
}

func copyRows(to *zip.Writer, part *zip.File, rows int) error {
	from, err := part.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	var text []byte
	for tags := bufio.NewReader(from); rows > 0 && err == nil; {
		var tag []byte
		tag, err = tags.ReadBytes('>')
		if text = append(text, tag...); bytes.HasSuffix(tag, []byte("</row>")) {
			rows--
		}
	}
	if err == nil {
		text = append(text, "</sheetData></worksheet>"...)
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	w, err := to.CreateHeader(&zip.FileHeader{Name: part.Name, Method: zip.Store})
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}
