package parse

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// torchStep names the total. Its events are numbered, as in "ProfilerStep#7".
const torchStep = "ProfilerStep"

func sniffPyTorch(in *input) bool {
	return in.hasEvents() && (in.hasValue("cat", "cpu_op", "Operator", "kernel") || in.hasMember("name", `"`+torchStep+"#"))
}

// torchTrace is what the PyTorch profiler (Kineto) adds to a timeline.
type torchTrace struct {
	seen         bool   // the file is PyTorch's
	hasOperators bool   // it marks its operators by category
	steps        []span // linked to their process
	launches     []launch
	launchCount  int
	unread       string // a category that we do not know
	device       string
	software     []string
}

// launch is a call that started one kernel or, for a graph, many.
type launch struct {
	link     uint32
	step     int32 // -1 outside every step
	operator int32 // the label of the innermost one around the call, or -1
}

// roleOf knows today's categories, and in capitals those of 2020 and 2021.
func (p *torchTrace) roleOf(e *event) role {
	var role role
	switch string(e.cat) {
	case "cpu_op", "Operator":
		role, p.seen, p.hasOperators = roleOperator, true, true
	case "kernel", "gpu_memcpy", "gpu_memset", "mtia_ccp_events":
		role, p.seen = roleKernel, true
	case "cuda_runtime", "cuda_driver", "xpu_runtime", "xpu_driver", "mtia_runtime", "privateuse1_runtime", "privateuse1_driver":
		role, p.seen = roleLaunch, true
	case "python_function", "user_annotation", "cuda_sync":
		role, p.seen = roleIgnored, true
	case "gpu_user_annotation": // repeats the steps, on the device's lane
		p.seen = true
		return roleIgnored
	default:
		role = p.roleOfOther(e)
	}
	if bytes.HasPrefix(e.name, []byte(torchStep+"#")) {
		if p.seen = true; string(e.pid) == autogradDevice {
			return roleIgnored
		}
		return roleStep
	}
	return role
}

// autogradDevice is the pid of device times in a trace of torch.autograd.profiler, which has no categories.
const autogradDevice = "CUDA functions"

// roleOfOther knows the categories that any producer might use, once the file is known to be PyTorch's.
func (p *torchTrace) roleOfOther(e *event) role {
	if string(e.pid) == autogradDevice {
		p.seen = true
		return roleKernel
	}
	if !p.seen {
		return roleOther
	}
	switch string(e.cat) {
	case "Kernel", "Memcpy", "Memset":
		return roleKernel
	case "Runtime":
		return roleLaunch
	case "Trace", "overhead":
		return roleIgnored
	}
	if p.unread == "" && string(e.phase) == "X" && !bytes.HasPrefix(e.name, []byte(torchStep)) {
		p.unread = diag.Quote(e.cat)
	}
	return roleOther
}

func (p *torchTrace) isOperator(r role) bool {
	return r == roleOperator || r == roleOther && !p.hasOperators
}

// torchName removes the cache key, which any edit changes, from the call of a compiled graph.
func torchName(name string) string {
	const compiled = "## Call CompiledFxGraph "
	if strings.HasPrefix(name, compiled) {
		return compiled + "##"
	}
	return name
}

var correlationKey = []string{"correlation"}

// correlation returns the id that a kernel shares with its launch, or 0.
func (t *timeline) correlation() (uint32, error) {
	var value [1][]byte
	if err := t.pickArgs(correlationKey, value[:]); err != nil || value[0] == nil {
		return 0, err
	}
	id, ok := thousandths(unquoted(value[0]))
	if !ok || id < 0 {
		return 0, nil // such a kernel goes by its own time
	}
	return uint32(id/1000%math.MaxUint32) + 1, nil
}

// readMember takes facts about the set-up from beside the events.
func (p *torchTrace) readMember(f *eventFile, key string) bool {
	versions := []string{"cuda_runtime_version", "cuda_driver_version", "hip_runtime_version", "hip_driver_version"}
	if key != "deviceProperties" && (!slices.Contains(versions, key) || len(p.software) == len(versions)) {
		return false
	}
	var value []byte
	f.step(func() { value = f.value() })
	if key != "deviceProperties" {
		p.software = append(p.software, strings.ReplaceAll(strings.TrimSuffix(key, "_version"), "_", " ")+" "+jsonString(value))
		return true
	}
	var name [1][]byte
	f.inner.reset(value)
	if f.inner.open('['); f.inner.next() && f.inner.pickFrom(f.inner.value(), []string{"name"}, name[:]) {
		p.device = jsonString(name[0])
	}
	return true
}

func (p *torchTrace) describe(run *trace.Run) {
	run.Format = pytorchFormat
	run.SetFact(trace.FactDevice, p.device)
	slices.Sort(p.software)
	run.SetFact(trace.FactSoftware, strings.Join(p.software, ", "))
	if p.unread != "" && p.hasOperators {
		run.Warnings = append(run.Warnings, "events of unknown categories, such as "+p.unread+", were left out")
	}
}
