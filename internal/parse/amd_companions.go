package parse

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// amdCompanion is a file that a Ryzen AI profiling run leaves beside its traces.
type amdCompanion struct {
	what  string
	sniff func(in *input) bool
}

// xrtSettings tells XRT's summary from a table of times under the same title.
var xrtSettings = newPattern(`XRT build|Flow mode|Guidance Parameters|Msec since Epoch`)

var amdCompanions = []amdCompanion{
	{"AMD's map of layer names, which holds no times", func(in *input) bool {
		return in.hasKey("events") && (in.hasMember("start", "true") || in.hasMember("start", "false")) &&
			in.hasValue("type", "layer", "pdi_graph", "subgraph")
	}},
	{"XRT's summary of its settings, not AI Analyzer's table, and holds no layer times", func(in *input) bool {
		return bytes.HasPrefix(bytes.TrimLeft(in.head, jsonSpace+`"`), []byte("Profile Summary")) && xrtSettings().Match(in.head)
	}},
	{"one of AMD's host-side timers, which overlap one another and hold no layer times", func(in *input) bool {
		return in.hasKey("CPU Tensor Map Setup") || in.hasKey("CPU Op Execution") || in.hasKey("context_init") && in.hasKey("execution") ||
			in.hasKey("sections") && bytes.Contains(in.head, []byte(`"ExecuteRunner `)) || in.isJSONNamed("record_timer_vaip_")
	}},
	{"AMD's description of the run or of the graph, which holds no times", func(in *input) bool {
		return in.isJSONNamed("xrt.run_summary") || in.isJSONNamed("fused_viz")
	}},
}

// isJSONNamed serves companions whose content has no mark of its own.
func (in *input) isJSONNamed(prefix string) bool {
	return strings.HasPrefix(filepath.Base(in.path), prefix) && in.isJSON()
}

func (in *input) amdCompanion() int {
	return slices.IndexFunc(amdCompanions, func(c amdCompanion) bool { return c.sniff(in) })
}

func sniffAMDCompanion(in *input) bool { return in.amdCompanion() >= 0 }

func explainAMDCompanion(in *input) ([]*trace.Run, error) {
	return nil, in.notATrace("this is "+amdCompanions[in.amdCompanion()].what,
		"give the record_timer_ts.json or the onnxruntime_profile_*.json of the same run")
}
