package plot

import (
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/querist-al/querist/al/report"
)

func TestStillPanelsFitANarrowPageUnshrunk(t *testing.T) {
	one := XY{Title: "Panel", Lines: []report.Curve{report.Line("Rising", []float64{0, 1}, []float64{0, 1})}}
	page, err := Still(Panels{Title: "Both", Figures: []Figure{one, one}})
	if err != nil {
		t.Fatal(err)
	}
	pictures := regexp.MustCompile(`svg\+xml;base64,([^"]*)`).FindAllStringSubmatch(page, -1)
	texts := []string{"Both", "Panel", "Panel", "Rising"}
	if len(pictures) != len(texts) {
		t.Fatalf("there are %d pictures, want %d", len(pictures), len(texts))
	}
	for i, match := range pictures {
		picture, _ := base64.StdEncoding.DecodeString(match[1])
		width, _ := strconv.Atoi(string(regexp.MustCompile(`width="(\d+)"`).FindSubmatch(picture)[1]))
		if width > 450 || !strings.Contains(string(picture), ">"+texts[i]+"<") {
			t.Errorf("picture %d is %d pixels wide, and should say %q", i, width, texts[i])
		}
	}
}
