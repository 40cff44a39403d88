package parse

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// ONNX Runtime's profile has a Node event for each execution of a node, and a model_run event for
// each inference. This file sorts events by what they are; onnxruntime_session.go gives each node
// to its inference, and onnxruntime_node.go describes it.

const (
	ortRun        = "model_run"
	ortNodeSuffix = "_kernel_time"
	ortInit       = "session_initialization"
	ortLoad       = "model_loading" // followed by _uri, _array and others
)

func sniffORT(in *input) bool {
	return in.hasValue("cat", "Session", "Node") &&
		slices.ContainsFunc([]string{ortRun, ortNodeSuffix, ortInit, ortLoad}, func(name string) bool {
			return bytes.Contains(in.head, []byte(name))
		})
}

type ortReader struct {
	*eventFile
	room    room
	session *ortSession
	runs    []*trace.Run
	last    *ortNode // of the last Node event
	scratch []byte

	// parent is the last Node or Session event, which the device's kernels follow.
	parent struct {
		thread *ortThread
		start  int64
		node   *ortNode // nil for a Session event
	}
}

// readORT returns a run for each session, as profiles may have been joined into one file.
func readORT(in *input) ([]*trace.Run, error) {
	r := &ortReader{eventFile: in.events(), room: room{in: in}, last: &ortNode{}}
	r.session = newORTSession(&r.room)
	for more := true; more; more = in.err == nil && r.ending == closed && !r.atEnd() {
		if err := r.read(r.readEvent); err != nil {
			return nil, err
		}
		r.endSession()
	}
	switch {
	case len(r.runs) == 0 && r.ending != closed:
		return nil, in.fail(0, "the profile is cut short before the end of its first inference", "call end_profiling(), or close the session, before copying the file")
	case len(r.runs) == 0:
		return nil, in.fail(0, "the profile has no model_run event, so no inference", "run the model at least once before ending profiling")
	case r.ending != closed:
		in.warn(unclosedWarning)
	}
	return r.runs, nil
}

func (r *ortReader) endSession() {
	r.room.name(0) // its total
	if run := r.session.finish(r.ending >= betweenEvents); run != nil {
		r.runs = append(r.runs, run)
	} else if r.session.events > 0 {
		r.in.warn("a session in the file finished no inference and was left out")
	}
	r.session, r.parent.thread, r.last = newORTSession(&r.room), nil, &ortNode{}
}

func (r *ortReader) readEvent() (err error) {
	switch isSpan := len(r.phase) == 0 || string(r.phase) == "X"; {
	case isSpan && string(r.cat) == "Node":
		err = r.readNode()
	case isSpan && string(r.cat) == "Session":
		err = r.readSession()
	case isSpan && string(r.cat) == "Kernel":
		err = r.readKernel()
	case string(r.cat) != "Api" && (string(r.name) == ortRun || bytes.HasSuffix(r.name, []byte(ortNodeSuffix))):
		// Skipping it would lose its time without a sign.
		err = r.fail(fmt.Sprintf("event %s has the category %s and the phase %s", diag.Quote(r.name), diag.Quote(r.cat), diag.Quote(r.phase)), checkFile)
	}
	r.session.events++
	return err
}

func (r *ortReader) readNode() error {
	if bytes.HasSuffix(r.name, []byte("_fence_before")) || bytes.HasSuffix(r.name, []byte("_fence_after")) {
		return nil
	}
	s, err := r.span()
	if err != nil {
		return err
	}
	node := r.last.next
	if node == nil || node.event != string(r.name) || node.event == ortNodeSuffix {
		if node, err = r.findNode(); err != nil {
			return err
		}
	}
	r.expectAfter(node)
	thread := r.session.threads.of(&r.event, &r.room)
	r.session.hold(thread, node, s)
	r.parent.thread, r.parent.start, r.parent.node = thread, s.start, node
	return nil
}

// expectAfter notes that the node follows the last one. Each inference repeats the nodes of the
// one before, often with the same args, which are most of the file.
func (r *ortReader) expectAfter(node *ortNode) {
	const mostNodes, longestArgs = 16 << 10, 2 << 10
	if node.label < mostNodes && len(r.args) <= longestArgs && bytes.HasPrefix(r.args, []byte("{")) {
		node.args = append(node.args[:0], r.args...)
	}
	r.last.next = node
	if r.last, r.likelyArgs = node, nil; node.next != nil {
		r.likelyArgs = node.next.args
	}
}

// findNode finds the event's node by name, and describes a new one. Old versions call every
// unnamed node "_kernel_time", so those go by their args too.
func (r *ortReader) findNode() (*ortNode, error) {
	if node := r.session.nodesByName[string(r.name)]; node != nil {
		return node, nil
	}
	var args ortNodeArgs
	if err := r.pickArgs(ortNodeKeys[:], args[:]); err != nil {
		return nil, err
	}
	r.scratch = append(r.scratch[:0], r.name...)
	if string(r.name) == ortNodeSuffix {
		for _, arg := range args[:ortProvider+1] {
			r.scratch = append(append(r.scratch, 0), arg...)
		}
	}
	node := r.session.nodesByName[string(r.scratch)]
	if node == nil {
		node = r.session.addNode(describeORTNode(unescaped(r.name), &args))
		r.session.nodesByName[string(r.scratch)] = node
	}
	return node, nil
}

func (r *ortReader) readSession() error {
	loading, initializing := bytes.HasPrefix(r.name, []byte(ortLoad)), string(r.name) == ortInit
	if (loading || initializing) && len(r.session.runs) > 0 {
		r.endSession()
	}
	s, err := r.span()
	if err != nil {
		return err
	}
	thread := r.session.threads.of(&r.event, &r.room)
	switch {
	case string(r.name) == ortRun:
		r.session.addRun(thread, s)
	case loading:
		r.session.loads = append(r.session.loads, float64(s.dur)/1000)
		r.room.hold(1)
	case initializing:
		r.session.inits = append(r.session.inits, float64(s.dur)/1000)
		r.room.hold(1)
	}
	r.parent.thread, r.parent.start, r.parent.node = thread, s.start, nil
	return nil
}

var ortKernelKeys = [...]string{"op_name", "parent_name", "op_type"}

// readKernel reads a GPU kernel or an NPU layer. A kernel runs late, perhaps during the next
// inference, so it goes with the event that launched it. A layer names none, and goes by its time.
func (r *ortReader) readKernel() error {
	s, err := r.span()
	if err != nil {
		return err
	}
	var args [len(ortKernelKeys)][]byte
	if err := r.pickArgs(ortKernelKeys[:], args[:]); err != nil {
		return err
	}
	kernel := r.session.kernelsByName[string(r.name)]
	if kernel == nil {
		kernel = r.session.addNode(describeORTKernel(unescaped(r.name), jsonString(args[2]), string(r.pid) == "-1"))
		r.session.kernelsByName[string(r.name)] = kernel
	}
	thread := &r.session.device
	if r.followsParent(args[0], args[1]) {
		thread, s.start = r.parent.thread, r.parent.start
		if r.parent.node != nil {
			kernel.launchers.add(r.parent.node.Name)
		}
	}
	r.session.hold(thread, kernel, s)
	return nil
}

// followsParent reports whether a kernel's args fit the event in front of it.
func (r *ortReader) followsParent(opName, parentName []byte) bool {
	if r.parent.thread == nil || opName == nil && parentName == nil {
		return false
	}
	opName, parentName = unquoted(opName), unquoted(parentName)
	if node := r.parent.node; node != nil {
		return string(parentName) == node.event || len(parentName) == 0 && string(opName) == node.opName
	}
	return len(opName) == 0 && !bytes.HasSuffix(parentName, []byte(ortNodeSuffix))
}
