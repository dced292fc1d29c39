package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
)

// withDefault are the tables on which the default method is recorded too. It is slower.
var withDefault = []string{"churn", "juice", "loans", "phoneme", "vehicle", "wdbc"}

// record saves long comparisons on each table in dir, unless they are there already.
func record(dir string, tables []string) error {
	for _, path := range tables {
		table := strings.TrimSuffix(filepath.Base(path), ".csv")
		plans := map[string]al.Plan{"logistic": {Labels: 400, Repeats: 20, Methods: []al.Method{{Learner: learner.Logistic{}}}}}
		if slices.Contains(withDefault, table) {
			plans["default"] = al.Plan{Labels: 200, Repeats: 14, Methods: []al.Method{{}}}
		}
		for method, plan := range plans {
			file := filepath.Join(dir, table+"-"+method+".json")
			if _, err := os.Stat(file); err == nil {
				continue
			}
			plan.Batch, plan.Rows, plan.OtherMetrics = 5, 3000, []al.Metric{metric.ROCAUC}
			c, err := al.Compare(data.File(path, data.Label("label")), plan)
			if err != nil {
				return err
			}
			if err := c.Save(file); err != nil {
				return err
			}
			fmt.Println("recorded", file)
		}
	}
	return nil
}
