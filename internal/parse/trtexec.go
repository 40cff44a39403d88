package parse

import (
	"fmt"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/classify"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// trtexecItem is the first item, which has only the count of inferences, or a layer.
type trtexecItem struct {
	Count   detail   `json:"count"`
	Name    string   `json:"name"`
	Average *float64 `json:"averageMs"`
	Median  detail   `json:"medianMs"`
	Percent detail   `json:"percentage"`
}

// trtexecPosition is the place of a compiled kernel in its graph, which an earlier edit shifts.
var trtexecPosition = newPattern(`_myl\d+_\d+$`)

func sniffTrtexec(in *input) bool { return in.isJSONArray() && in.hasKey("averageMs") }

func readTrtexec(in *input) ([]*trace.Run, error) {
	var items []trtexecItem
	if err := in.decodeJSON(&items); err != nil {
		return nil, err
	}
	run := &trace.Run{Warm: true}
	var sum float64
	var percent detail
	for i, item := range items {
		switch {
		case item.Name == "" && item.Average == nil && i == 0:
			run.Inferences = item.Count.count()
			continue
		case item.Name == "":
			return nil, in.lacks(fmt.Sprintf("item %d", i+1), "name")
		case item.Average == nil:
			return nil, in.lacks("layer "+diag.Quote(item.Name), "averageMs")
		}
		run.Rows = append(run.Rows, item.row(run.Inferences))
		sum, percent = sum+*item.Average, percent+item.Percent
	}
	warnOfMissingShare(run, percent)
	run.Rows = append(run.Rows, timed(trace.Total, classify.LayerSum, meanOf(1000*sum, run.Inferences)))
	return []*trace.Run{run}, nil
}

func (item *trtexecItem) row(inferences int) *trace.Row {
	time := meanOf(*item.Average, inferences)
	if item.Median > 0 {
		time.Summary.Median = new(float64(item.Median))
	}
	row := timed(trace.Operator, item.Name, time.Scale(1000))
	if key := trtexecPosition().ReplaceAllString(row.Name, ""); key != row.Name {
		row.Key = key
	}
	if strings.HasPrefix(row.Name, "Reformatting CopyNode") {
		row.Type = "Reformat"
	}
	return row
}
