package browser

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/querist-al/querist/notebooks/internal/rig"
)

// inView is true if each part of the card is on top at its corners, and nothing is scrolled out of it.
const inView = `[...document.querySelectorAll("` + liveCard + ` :is(.querist-heading, .querist-row small, .querist-prose, img, .querist-class, .querist-answer, .querist-notice, .querist-earlier)")].every(e => {
	const {left, top, right, bottom} = e.getBoundingClientRect();
	return e.contains(document.elementFromPoint(left + 4, top + 4)) && e.contains(document.elementFromPoint(right - 4, bottom - 4));
})`

// writeTickets writes a table with a text, a picture and 60 numbers in each row.
func writeTickets(t *testing.T, u *rig.User) {
	rng := rand.New(rand.NewPCG(1, 1))
	var table strings.Builder
	table.WriteString("photo")
	for j := range 60 {
		fmt.Fprint(&table, ",reading_", j)
	}
	table.WriteString(",message\n")
	for i := range 40 {
		name := fmt.Sprint("photos/", i, ".svg")
		rig.Write(t, u.Path(name), fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3"><path d="M0 0h4v3H0z" fill="#cde"/><circle cx="2" cy="1.5" r="1" fill="hsl(%d 60%% 50%%)"/></svg>`, 9*i))
		table.WriteString(name)
		for range 60 {
			fmt.Fprintf(&table, ",%.1f", 100*rng.Float64())
		}
		fmt.Fprintf(&table, ",\"I was charged twice for order %d, and the parcel has still not come. <b>Please</b> refund one payment, or tell me whom to ask.\"\n", 4000+i)
	}
	rig.Write(t, u.Path("tickets.csv"), table.String())
}

// With -artifacts, the test keeps a picture of each card in both themes.
func TestTheCardFitsALaptopsScreen(t *testing.T) {
	u, page := rig.NewUser(t), newTab(t)
	writeTickets(t, u)
	var classes []string
	for _, team := range []string{"Billing and payments", "Delivery and returns", "Accounts and security", "Products and stock", "Contracts and notices"} {
		for _, kind := range []string{"a question before ordering", "a complaint about a delay", "a request for a refund", "a report of a mistake", "a change of details", "anything else"} {
			classes = append(classes, team+": "+kind)
		}
	}
	u.Notebook("n.ipynb", rig.Imports("al", "al/data", "al/nb")+fmt.Sprintf(`
		func job(name string, opts ...al.Option) *al.Campaign { return al.NewCampaign(name, data.File("tickets.csv"), opts...) }
		var few, many = al.Classes("billing", "delivery", "other"), al.Classes(%#v...)`, classes), `%%
		nb.Label(job("classes", many), 9, nb.Columns("message", "reading_0", "reading_1"))
		nb.Label(job("columns", few), 9, nb.Columns(nb.Must(job("columns").Table()).Header()[1:]...))
		nb.Label(job("pictures", few), 9, nb.Columns("photo", "message"))
		nb.Label(job("number", al.Numbers()), 9, nb.Columns("message"))
		team := job("team", few)
		nb.Show(team.As("ann").Label(3, "billing"), team.As("bob").Label(3, "delivery"), team.As("ann").Label(4, "billing"), team.As("bob").Label(4, "other"))
		nb.Review(team, nb.Columns("message", "reading_0", "reading_1"))`)
	page.open(startLab(t, u))
	page.runAll()
	photograph := func(name string) {
		for _, theme := range []string{"Dark", "Light"} {
			if !strings.Contains(t.ArtifactDir(), "_artifacts") {
				return
			}
			page.MustEval(`theme => jupyterapp.commands.execute("apputils:change-theme", {theme})`, "JupyterLab "+theme)
			page.until(`document.body.dataset.jpThemeName.endsWith("` + theme + `") && !document.getElementById("jupyterlab-splash")`)
			page.MustScreenshot(filepath.Join(t.ArtifactDir(), name+theme+".png"))
		}
	}
	for _, c := range []struct{ name, keys, saved string }{
		{"classes", "refund deliv\r", classes[8]}, {"columns", "1", "billing"}, {"pictures", "del\r", "delivery"}, {"number", "12,5\r", "12.5"}, {"review", "1", "billing"},
	} {
		page.press(c.keys)
		page.until(fmt.Sprintf(`document.querySelector(%q).innerText.includes("as “%s”")`, liveCard+" .querist-notice", c.saved))
		if page.until(inView); page.MustHas(".querist-row b") {
			t.Error("a cell's text has become markup")
		}
		photograph(c.name)
		if c.name == "number" {
			page.press("lots\r")
			page.until(`document.querySelector(".querist-refused") && document.activeElement.value === "lots"`)
		}
		if c.name != "review" {
			page.click(".querist-stop", ".")
		}
	}
	page.MustEval(`() => { ` + kernel + `.shutdown() }`)
	page.until(`document.querySelector(".querist-dead, .querist-ended:has([title^='Row 3:'])")`)
	photograph("dead")
}
