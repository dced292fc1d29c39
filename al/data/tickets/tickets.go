// Package tickets generates the support tickets of a shop that does not exist, for the
// tutorial on text and search. They are put together at random from stock phrases.
package tickets

import (
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/querist-al/querist/al/data"
)

const (
	rows        = 1500
	hazardShare = 0.04
	asideShare  = 0.3 // of the tickets, which also touch on another team's subject
)

// Teams returns 1,500 tickets, labelled by the team that should answer: "billing",
// "delivery" or "product". The columns are channel, message and team.
func Teams() data.Source { return source("team") }

// Hazards returns the same tickets, labelled "hazard" if they report a danger, as
// about one in 25 does, and otherwise "safe". There are three kinds of danger.
func Hazards() data.Source { return source("risk") }

// A phrase offers {one|another|a third} choice of words.
var (
	teams    = []string{"billing", "delivery", "product"}
	subjects = map[string][]string{
		"billing": {
			"I was {charged|billed} {twice|too much|the old price} for the ITEM",
			"the {invoice|receipt|statement} for the ITEM {has the wrong amount|lacks the tax|shows another name}",
			"my {voucher|discount code|gift card} {was refused|has vanished|did not count} at the checkout",
			"the {refund|money|credit} for the ITEM {never reached|is not yet on|is missing from} my {account|card}",
			"can I pay {in instalments|by bank transfer|next month} for the ITEM",
			"my bank {blocked|declined|queried} the payment",
		},
		"delivery": {
			"the ITEM {has not arrived|is a week late|is still at the depot}",
			"the {courier|driver} left the {parcel|box} {in the rain|with a neighbour|at the wrong door}",
			"the tracking {page|number|link} {shows nothing|has not moved|says delivered}",
			"can you {send|ship|redirect} the ITEM to {my office|a locker|a new address}",
			"nobody {came|rang|knocked} during the time slot",
			"customs {are holding|sent back|opened} my parcel",
		},
		"product": {
			"the ITEM {will not switch on|stopped working|rattles} after {a day|two weeks|one use}",
			"the {manual|leaflet} for the ITEM is {missing|unclear|in the wrong language}",
			"the ITEM is {smaller|darker|flimsier} than in the photo",
			"the {battery|cable|plug} of the ITEM {is too short|does not fit|hardly lasts}",
			"the ITEM {never gets hot|has a scratch|has a smoke grey lid and not a red one}",
			"my {son|daughter|toddler} {cannot work|does not like|lost a piece of} the ITEM",
		},
	}
	hazards = []string{
		"{smoke|a burning smell|a flame} came {out of|from} the ITEM {while it was charging|overnight|at once}",
		"the {battery|cable|plug} of the ITEM {caught fire|melted|got so hot that it scorched the table}",
		"{a sharp edge|a splinter|broken glass} on the ITEM {cut my hand|drew blood|cut my finger}",
		"my {son|daughter|toddler} {nearly choked on|swallowed|almost swallowed} a {piece|part|magnet} of the ITEM",
	}
	items    = "{kettle|lamp|toaster|toy train|heater|blender|speaker|night light|scooter|hair dryer}"
	openings = "{||Hello, |Hi there, |Good morning, |Sorry to bother you, but |I am writing because |For the second time, }"
	closings = "{|| Please help.| Thanks.| What can you do?| I am not happy.| Please reply soon.| I have been a customer for years.| Who can I talk to?}"
)

func source(label string) data.Source {
	rng, choice := rand.New(rand.NewPCG(9, 9)), regexp.MustCompile(`\{.*?\}`)
	pick := func(among []string) string { return among[rng.IntN(len(among))] }
	var records [][]string
	for range rows {
		team, risk := pick(teams), "safe"
		message := pick(subjects[team])
		if rng.Float64() < hazardShare {
			team, risk, message = "product", "hazard", pick(hazards)
		}
		if rng.Float64() < asideShare {
			message += ", {and|also|and by the way} " + pick(subjects[pick(teams)])
		}
		message = choice.ReplaceAllStringFunc(openings+strings.ReplaceAll(message, "ITEM", items)+"."+closings, func(choices string) string {
			return pick(strings.Split(strings.Trim(choices, "{}"), "|"))
		})
		class := map[string]string{"team": team, "risk": risk}[label]
		records = append(records, []string{pick([]string{"email", "chat", "form"}), strings.ToUpper(message[:1]) + message[1:], class})
	}
	return data.With(data.Records([]string{"channel", "message", label}, records), data.Label(label), data.Name("tickets"))
}
