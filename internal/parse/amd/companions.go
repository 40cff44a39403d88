package amd

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Companion is any file without layer times that a profiling run leaves beside its traces.
var Companion = source.Format{Sniff: sniffCompanion, Read: explainCompanion}

// companion is a file that a Ryzen AI profiling run leaves beside its traces.
type companion struct {
	what  string
	sniff func(in *source.Input) bool
}

// xrtSettings distinguishes XRT's summary from a table of times with the same title.
var xrtSettings = lazy.Regexp(`XRT build|Flow mode|Guidance Parameters|Msec since Epoch`)

var companions = []companion{
	{"AMD's map of layer names, which holds no times", func(in *source.Input) bool {
		return jsonscan.HasKey(in, "events") && (jsonscan.HasMember(in, "start", "true") || jsonscan.HasMember(in, "start", "false")) &&
			jsonscan.HasValue(in, "type", "layer", "pdi_graph", "subgraph")
	}},
	{"XRT's summary of its settings, not AI Analyzer's table, and holds no layer times", func(in *source.Input) bool {
		return bytes.HasPrefix(bytes.TrimLeft(in.Head, " \t\r\n\""), []byte("Profile Summary")) && xrtSettings().Match(in.Head)
	}},
	{"one of AMD's host-side timers, which overlap one another and hold no layer times", func(in *source.Input) bool {
		return jsonscan.HasKey(in, "CPU Tensor Map Setup") || jsonscan.HasKey(in, "CPU Op Execution") || jsonscan.HasKey(in, "context_init") && jsonscan.HasKey(in, "execution") ||
			jsonscan.HasKey(in, "sections") && bytes.Contains(in.Head, []byte(`"ExecuteRunner `)) || isJSONNamed(in, "record_timer_vaip_")
	}},
	{"AMD's description of the run or of the graph, which holds no times", func(in *source.Input) bool {
		return isJSONNamed(in, "xrt.run_summary") || isJSONNamed(in, "fused_viz")
	}},
}

// isJSONNamed matches by file name, for companions that cannot be recognised by their content.
func isJSONNamed(in *source.Input, prefix string) bool {
	return strings.HasPrefix(filepath.Base(in.Path), prefix) && jsonscan.IsJSON(in)
}

func findCompanion(in *source.Input) int {
	return slices.IndexFunc(companions, func(c companion) bool { return c.sniff(in) })
}

func sniffCompanion(in *source.Input) bool { return findCompanion(in) >= 0 }

func explainCompanion(in *source.Input) ([]*trace.Run, error) {
	return nil, in.Companion("this is "+companions[findCompanion(in)].what,
		"give the record_timer_ts.json or the onnxruntime_profile_*.json of the same run")
}
