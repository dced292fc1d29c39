package notebooks

import (
	"math"
	"slices"
	"strings"
)

// findings is what a tutorial says about its outputs.
type findings struct {
	answers []func(before, after output) bool // for each exercise in turn
	prose   map[string]func(output) bool      // by a part of the cell's statements
	// change is an edit to the reader's method, the cell that checks the method, and a later one in prose.
	change struct{ from, to, check, later string }
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

func agrees(o output) bool { return o.says("✓") && !strings.Contains(o.text, "✗") }

// meet reports whether the three values of the game are the given one.
func meet(o output, value float64) bool {
	return !slices.ContainsFunc([]string{"worst-case loss", "Largest entropy", "Smallest dual"}, func(row string) bool {
		return !near(o.after(row)[0], value, 0.0015)
	})
}

var expected = map[string]findings{
	"01": quickstart, "02": derivation, "03": ratios, "04": experiments, "05": streams, "06": whatIf,
	"07": labelling, "08": choosing, "09": search,
}

var quickstart = findings{answers: []func(before, after output) bool{
	func(before, o output) bool {
		lead := func(o output) float64 { return o.end("GP + random") - o.end("GP + information") }
		return lead(o) > max(0.02, lead(before))
	},
	func(_, o output) bool { return o.after("\nLogistic + margin")[0] > o.after("\nGP + information")[0] },
	func(_, o output) bool { return o.says("336 rows", "capitals", "Active learning on mail") },
}}

var derivation = findings{
	answers: []func(before, after output) bool{
		func(_, o output) bool { return slices.Equal(o.after("Logistic"), o.after("Minimax")) },
		func(_, o output) bool {
			return meet(o, 1) && o.says("[0.000 0.000]") && near(o.after("Zero")[1], -0.34, 0.005)
		},
		func(before, o output) bool {
			worst := o.after("Yours")[1]
			return worst < 0.7*before.after("Yours")[1] && worst > o.after("Smallest dual")[0]
		},
		func(_, o output) bool { return o.end("True loss") > 3 && o.end("Entropy") < 0.2 },
		func(_, o output) bool { return o.after("\nLogistic")[2] < o.after("\nRBA")[2] },
	},
	prose: map[string]func(output) bool{
		"trap(standard, 202)": func(o output) bool { return near(o.after("\nLogistic")[2], 6.38, 0.01) && o.after("\nRBA")[1] < 0.01 },
		"best reply": func(o output) bool {
			truth, adversary := o.from("drawn from").after("Truth"), o.from("drawn from").after("Adversary")
			return near(truth[0], adversary[0], 0.0015) && near(truth[1], adversary[1], 0.0015) && adversary[2] > 2
		},
		`NewTable("Search"`: func(o output) bool { return slices.Equal(o.after("Minimax"), o.after("Maximum entropy")) },
		"values(0)":         func(o output) bool { return meet(o, 0.839) },
		"fd.Gradient":       func(o output) bool { return slices.Equal(o.after("on the pool"), o.after("model − truth")) },
		"values(0.05)":      func(o output) bool { return meet(o, 0.917) && o.says("[0.000 ") },
		"check(kernel":      agrees,
		"True means": func(o output) bool {
			v := o.after("True means")
			return v[2] == v[3] && near(v[2], 0.294, 0.002)
		},
		"hoeffding": func(o output) bool { return near(o.end("Entropy ≥ true loss"), 1, 0.001) },
		`history("Logistic"`: func(o output) bool {
			return o.end("True loss") > 5 && o.end("Entropy") < 0.1 && o.from("RBA").end("Entropy") > o.from("RBA").end("True loss")
		},
		`"setosa"`: func(o output) bool { return o.after("Logistic: holds")[0] < 85 && o.after("RBA: holds")[0] > 90 },
		`"versicolor"`: func(o output) bool {
			held := o.after("RBA: holds")[0]
			return held > o.after("Logistic: holds")[0] && near(held, 50, 10)
		},
	},
	change: struct{ from, to, check, later string }{"return r * floats.Dot", "return floats.Dot", "check(kernel", "values(0)"},
}

var ratios = findings{
	answers: []func(before, after output) bool{
		func(before, o output) bool { return o.after("Lowest")[0] < -0.5 && before.after("Lowest")[0] > -0.4 },
		func(before, o output) bool {
			price := func(o output) float64 { return o.after("(RBA)")[2] - o.after("No ratio")[2] }
			return price(o) < min(0.1, price(before)/2)
		},
		func(_, o output) bool {
			truth, got := o.after("\nTrue"), o.after("\nEstimated")
			return got[0] > truth[0] && got[1] < 0.85*truth[1]
		},
		func(_, o output) bool { return o.says("The tables differ", "moved: links") },
	},
	prose: map[string]func(output) bool{
		`Check("The ratio"`:     agrees,
		`Check("The bandwidth"`: agrees,
		`Check("The quotient"`:  agrees,
		"ratios.Weights": func(o output) bool {
			scores := o.from("Method")
			return scores.after("(RBA)")[2] > max(scores.after("No ratio")[2], scores.after("Weight 1/r")[2])
		},
		"second moment":  func(o output) bool { return near(o.end("Mean of w² in 100 source rows"), o.end("Exact"), 0.03) },
		"estimates(1.2)": func(o output) bool { return near(o.end("σ = 1.2"), 1, 0.02) && o.end("σ = 0.5") < 0.9 },
		"Always 1": func(o output) bool {
			return min(o.end("KDE"), o.end("uLSIF"), o.end("KLIEP"), o.end("classifier")) > o.end("Always 1")*2/3
		},
		"collapse(": func(o output) bool {
			return near(o.end("Two factors, PCA"), 1, 0.2) && o.end("Two factors, all axes")+o.end("Independent columns, PCA") == 0
		},
	},
	change: struct{ from, to, check, later string }{"/mean, k.least)", "/mean, 1)", `Check("The ratio"`, "collapse("},
}

var experiments = findings{answers: []func(before, after output) bool{
	func(before, o output) bool {
		moved := func(method string) float64 { return math.Abs(o.after(method)[0] - before.after(method)[0]) }
		return moved("active standard") > 5*moved("active robust") && o.after("active robust")[0] < o.after("active standard")[0]/2
	},
	func(before, o output) bool { return o.end("active robust") > before.end("active robust") },
	func(_, o output) bool {
		loss := func(method string) float64 { return o.after(method)[0] }
		return loss("active robust") > 1.5*loss("modern, random") && loss("practical robust") >= loss("practical standard")
	},
}}

const (
	usual = "\nERM (c = 0.5)"
	bold  = "\nERM (c = 0.1)"
)

var streams = findings{
	answers: []func(before, after output) bool{
		func(before, o output) bool {
			a := math.Log(1000*257/0.05) / 1000
			return o.after(usual)[0] == 0 && o.after(usual)[1] > 3*before.after(usual)[1] && o.after(bold)[0] > 10 &&
				near(o.end("Shape of the bound"), a+math.Sqrt(0.35*a), 0.001)
		},
		func(_, o output) bool { return o.says("h*: 0 of 257 below", "the model stays in Hₙ") },
		func(before, o output) bool {
			table := o.from("Failures")
			return o.says("the model stays in Hₙ") && table.after("(c = 5)")[0] == 0 && table.after(usual)[0] == 0 &&
				table.after(usual)[1] > 6*before.from("Failures").after(usual)[1]
		},
		func(before, o output) bool { return o.after("asked for")[0] > 3*before.after("asked for")[0] },
		func(_, o output) bool {
			return o.after("\nNewton  ")[0] > 50 && o.after("\nNewton  ")[1] <= 50 && o.after("(all labels)")[0] == 50
		},
	},
	prose: map[string]func(output) bool{
		`check("Gaps"`:   agrees,
		"gaps(run, 300)": func(o output) bool { return near(o.after("asked for")[0], 500, 50) },
		"erm.Lemma1":     func(o output) bool { return o.says("h*: 0 of 257 below") },
		"trace(rash)":    func(o output) bool { return o.says("(c = 0.5): the model stays in", "(c = 0.05): the model leaves") },
		"failures(100": func(o output) bool {
			paper, rash := o.after("(c = 5)"), o.after("(c = 0.05)")
			return paper[0]+o.after(usual)[0] == 0 && near(paper[1]/o.after(usual)[1], 15, 1) && rash[0] > 20 && rash[2] > 0.11
		},
		"theorem1(usual, rash)": func(o output) bool {
			return o.end("ERM (c = 0.5)") == o.end("All labels") && o.end("ERM (c = 0.05)") > 0.03
		},
		"theory.Theta": func(o output) bool {
			table := o.from("Hypotheses")
			return table.after("at 0.5")[1] == 2 && table.after("width 0.25")[1] == 4 && table.after("Empty interval")[1] == 100
		},
		"erm.Growth": func(o output) bool {
			return near(o.end("No noise"), 1500, 100) && near(o.end("20% flips")/o.end("No noise"), 2.2, 0.2)
		},
		"Class: discs":     func(o output) bool { return o.says("hypothesis 30.") },
		"erm.VersionSpace": func(o output) bool { return o.says("h* leaves the version space") },
	},
	change: struct{ from, to, check, later string }{"return r.c * (l +", "return 2 * r.c * (l +", `check("Gaps"`, "gaps(run, 300)"},
}

var whatIf = findings{answers: []func(before, after output) bool{
	func(before, o output) bool {
		return near(o.end("GP + information"), before.end("GP + information"), 0.015)
	},
	func(before, o output) bool {
		return o.end("GP + information") < min(0.03, before.end("GP + information")/2)
	},
	// Only the latest rows of the file depend on its second column.
	func(_, o output) bool { return o.end("GP + information") > 0.2 },
	func(before, o output) bool { return before.says("fewer labels") && o.says("fewer labels") },
}}

var labelling = findings{answers: []func(before, after output) bool{
	func(before, o output) bool {
		return o.from("second look").says("\n7 ") && !strings.Contains(before.text, "\n7 ")
	},
	func(before, o output) bool {
		return !strings.Contains(o.text, strings.Split(before.from("petal_width").text, "\n")[1])
	},
	func(before, o output) bool { return before.says("label:\n31") && o.says("label:\n30") },
}}

var search = findings{answers: []func(before, after output) bool{
	func(before, o output) bool { return o.after("came after")[0] < before.after("came after")[0]-200 },
	func(before, o output) bool {
		return strings.Count(o.text, "\nhazard") > strings.Count(before.text, "\nhazard")
	},
}}

var choosing = findings{answers: []func(before, after output) bool{
	func(before, o output) bool { return o.end("GP + random") < before.end("Logistic + Rarest") },
	func(_, o output) bool { return o.says("GP + error reduction", "GP + information density") },
	func(_, o output) bool { return o.says("It passes every check.", "Logistic + margin has the lowest") },
	func(_, o output) bool { return o.says("Recommendation", "\nmail") },
}}
