package qnn

import (
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// WinML is the op trace that `winml perf` writes, mostly from QNN's figures.
var WinML = source.Format{Name: "winml", Sniff: sniffWinML, Read: readWinML, Repeats: findWinMLRepeats}

// winmlFile is an op trace, or the main report, which has held the op trace since August 2026.
type winmlFile struct {
	winmlTrace
	Monitor struct {
		Proof winmlTrace `json:"ep_proof"`
	} `json:"hw_monitor"`
	HostMilliseconds []float64 `json:"raw_samples_ms"`
}

type winmlTrace struct {
	Metadata struct {
		Device   string            `json:"device"`
		Provider string            `json:"ep"`
		Level    string            `json:"tracing_level"`
		Backend  string            `json:"tracing_backend"`
		Samples  jsonscan.Optional `json:"num_samples"`
	} `json:"metadata"`
	Summary struct {
		Threads   jsonscan.Optional `json:"hvx_threads"`
		Cycles    jsonscan.Optional `json:"accel_execute_cycles"`
		Time      jsonscan.Optional `json:"accel_execute_us"`
		Inference jsonscan.Optional `json:"inference_us"` // this and the rest only at the detail level
		Execute   jsonscan.Optional `json:"execute_us"`
		Timeline  jsonscan.Optional `json:"timeline_cycles"`
	} `json:"summary"`
	Operators []winmlOperator `json:"operators"`
	Artifacts map[string]any  `json:"artifacts"`
	Status    string          `json:"status"`
	Error     string          `json:"error"`
	Fallback  string          `json:"fallback_reason"`
}

func sniffWinML(in *source.Input) bool {
	return jsonscan.HasKey(in, "tracing_level") || jsonscan.HasKey(in, "op_path") && jsonscan.HasKey(in, "percent_of_total") ||
		jsonscan.HasKey(in, "benchmark_info") && (jsonscan.HasKey(in, "schema_version") || jsonscan.HasKey(in, "raw_samples_ms"))
}

// readWinML marks the run as warm, since the tool has either removed its warmup or kept only means.
func readWinML(in *source.Input) ([]*trace.Run, error) {
	var file winmlFile
	if err := jsonscan.Decode(in, &file); err != nil {
		return nil, err
	}
	t := file.opTrace()
	if err := t.checkUsable(in); err != nil {
		return nil, err
	}
	run := &trace.Run{Warm: true, AcceleratorOnly: true, Inferences: t.Metadata.Samples.Int()}
	if t.Status == "basic_fallback" {
		run.Warnings = append(run.Warnings, "winml-cli could not trace at the detail level and wrote basic data"+winmlReason(t.Fallback))
	}
	if err := t.addOperators(in, run); err != nil {
		return nil, err
	}
	if t.isDetail() {
		t.addTimeline(run)
	} else {
		t.addTotal(run)
	}
	if len(file.HostMilliseconds) > 0 {
		run.Rows = append(run.Rows, summary.HostCallRow(summary.Samples(file.HostMilliseconds...).Scale(1000)))
	}
	return []*trace.Run{run}, nil
}

func (f *winmlFile) opTrace() *winmlTrace {
	if f.isAbsent() {
		return &f.Monitor.Proof
	}
	return &f.winmlTrace
}

func (t *winmlTrace) isAbsent() bool { return t.Metadata.Level == "" && t.Operators == nil }

func (t *winmlTrace) checkUsable(in *source.Input) error {
	const cure = "run `winml perf --op-tracing basic` again, and check what it prints"
	switch {
	case t.Status != "" && t.Status != "ok" && t.Status != "basic_fallback" && !t.isAbsent():
		return in.Fail(0, "winml-cli gives the op trace the status "+diag.Quote(t.Status)+winmlReason(t.Error), cure)
	case t.isAbsent():
		return in.NotATrace("this winml-cli report holds no op trace", "add --op-tracing basic to `winml perf`; earlier versions write the trace to NAME_op_trace.json")
	case len(t.Operators) == 0:
		return in.Fail(0, "the op trace has no operators, so tracing failed", cure)
	}
	return nil
}

func winmlReason(reason string) string {
	if reason == "" {
		return ""
	}
	return ": " + diag.Quote(reason)
}

// isQNN distinguishes QNN's traces from the other providers'. Early versions leave QNN's unlabelled.
func (t *winmlTrace) isQNN() bool {
	label := strings.ToLower(t.Metadata.Provider + t.Metadata.Backend)
	return label == "" || strings.Contains(label, "qnn")
}

// isDetail reports whether the figures were taken from QHAS, whatever level was asked for.
func (t *winmlTrace) isDetail() bool {
	return t.Summary.Timeline > 0 || t.Metadata.Level == "detail" && t.Status != "basic_fallback" && t.Summary.Cycles == 0
}
