package openvino

import (
	"fmt"
	"strconv"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// JSON is the same reports as -json_stats writes them.
var JSON = source.Format{Name: "openvino-json", Sniff: sniffJSON, Read: readJSON, Rank: rankReport}

type jsonReport struct {
	Average  *jsonBlock  `json:"avg_performance"` // also holds the Python tool's sorted report
	Detailed []jsonBlock `json:"detailed_performance"`
}

// jsonBlock has its times in milliseconds. The C++ tool writes them as numbers, and the Python tool as strings.
type jsonBlock struct {
	Nodes []jsonNode `json:"nodes"`
	Total any        `json:"total_real_time"`
}

type jsonNode struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Type   string `json:"node_type"`
	Kernel string `json:"exec_type"`
	Time   any    `json:"real_time"`
}

func sniffJSON(in *source.Input) bool {
	return (jsonscan.HasMember(in, "avg_performance", "{") || jsonscan.HasMember(in, "detailed_performance", "[")) && jsonscan.HasMember(in, "nodes", "[")
}

func readJSON(in *source.Input) ([]*trace.Run, error) {
	var report jsonReport
	if err := jsonscan.Decode(in, &report); err != nil {
		return nil, err
	}
	if len(report.Detailed) == 0 && report.Average != nil {
		report.Detailed = []jsonBlock{*report.Average}
	}
	b := newBuilder(in)
	for _, block := range report.Detailed {
		for i, node := range block.Nodes {
			if node.Name == "" {
				return nil, in.MissingField(fmt.Sprintf("layer %d", i+1), "name")
			}
			if err := node.addTo(b); err != nil {
				return nil, err
			}
		}
		total, ok := microseconds(block.Total)
		if !ok {
			return nil, in.MissingField("the list of layers", "total_real_time")
		}
		b.endBlock(total, 0)
	}
	return b.finish(), nil
}

func (node jsonNode) addTo(b *builder) error {
	executed, known := parseStatus(node.Status)
	time, ok := microseconds(node.Time)
	switch {
	case !known:
		return b.in.Fail(0, fmt.Sprintf("the status %s of layer %s %s", diag.Quote(node.Status), diag.Quote(node.Name), unknownStatus), checkComplete)
	case !executed:
		b.skipLayer()
		return nil
	case !ok:
		return b.in.MissingField("layer "+diag.Quote(node.Name), "real_time")
	}
	return b.addLayer(layer{name: node.Name, typ: node.Type, kernel: node.Kernel, time: time})
}

// microseconds converts a number or a string of milliseconds, and reports whether it is a measurement.
func microseconds(value any) (float64, bool) {
	milliseconds, err := strconv.ParseFloat(fmt.Sprint(value), 64)
	return 1000 * milliseconds, err == nil && milliseconds >= 0 && milliseconds <= trace.MaxValue
}
