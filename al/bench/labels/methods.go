package main

import (
	"slices"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/kernel"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/strategy"
)

// methods is the default, the default less one part, and some baselines.
var methods = map[string]al.Method{
	"default":           {},
	"no-whitened":       without(kernel.Whitened),
	"no-clusters":       without(kernel.Clusters),
	"no-graph":          without(kernel.Graph),
	"no-radius":         without(kernel.Radius),
	"no-relevant":       without(kernel.Relevant),
	"fixed":             {Learner: learner.GP{Fixed: true}},
	"no-trees":          {Learner: learner.GP{NoTrees: true}},
	"independent":       {Strategy: strategy.Information{Independent: true}},
	"margin":            {Strategy: strategy.Margin{}},
	"random":            {Strategy: strategy.Random{}},
	"logistic+margin":   {Learner: learner.Logistic{}, Strategy: strategy.Margin{}},
	"rba+entropy":       {Learner: learner.RBA{}, Strategy: strategy.Entropy{}},
	"rba+margin":        {Learner: learner.RBA{}},
	"reweighted+margin": {Learner: learner.Reweighted{}},
	"forest+margin":     {Learner: learner.Forest{}},

	// These are for numbers, as are the default, fixed, no-trees and random.
	"variance":        {Strategy: strategy.Variance{}},
	"greedy":          {Strategy: strategy.Greedy{}},
	"forest+variance": {Learner: learner.Forest{}, Strategy: strategy.Variance{}},
	"forest+greedy":   {Learner: learner.Forest{}},
	"ridge+greedy":    {Learner: learner.Ridge{}},
	"ridge+committee": {Learner: learner.Ridge{}, Strategy: strategy.Committee{}},
}

func without(view kernel.View) al.Method {
	terms := slices.DeleteFunc(kernel.Default(), func(t kernel.Term) bool { return t.View == view })
	return al.Method{Learner: learner.GP{Kernel: terms}}
}
