// Package onnxruntime reads ONNX Runtime's profile, which has a Node event for each execution of a node
// and a model_run event for each inference.
//
// profile.go sorts the events by category, node.go describes each node once, args.go and signature.go
// find the tensors of each execution, and session.go assigns it to an inference. run.go builds the run,
// with the shapes and sizes from work.go and the model's inputs from inputs.go. bars.go keeps each call
// for the timeline, setup.go reads what our own recorder adds, and series.go joins the files of
// run-level profiling.
package onnxruntime

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/events"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Profile returns the format of the JSON that ONNX Runtime writes when profiling is enabled. Its Kernel events are
// first offered to a reader that newProvider makes.
func Profile(newProvider NewProviderReader) source.Format {
	return source.Format{Name: "onnxruntime", Sniff: sniff, Read: func(in *source.Input) ([]*trace.Run, error) { return read(in, newProvider) }}
}

// NewProviderReader makes the reader of the events that a provider has added to one session.
type NewProviderReader func(*source.Input, *events.Budget) events.ProviderReader

const (
	runEvent   = "model_run"
	nodeSuffix = "_kernel_time"
	initEvent  = "session_initialization"
	loadEvent  = "model_loading" // a prefix: _uri, _array and others follow it
)

func sniff(in *source.Input) bool {
	return jsonscan.HasValue(in, "cat", "Session", "Node") &&
		slices.ContainsFunc([]string{runEvent, nodeSuffix, initEvent, loadEvent}, func(name string) bool {
			return bytes.Contains(in.Head, []byte(name))
		})
}

type reader struct {
	*events.File
	budget  *events.Budget
	session *session
	runs    []*trace.Run
	last    *node // of the last Node event
	scratch []byte
	pieces  map[source.Piece]bool // the documents so far that hold one inference of a longer run

	newProvider NewProviderReader

	// parent is the last Node or Session event. In the file, kernels follow the event that launched them.
	parent struct {
		thread *thread
		start  int64
		node   *node // nil for a Session event
	}
}

// read returns a run for each session, as profiles may have been joined into one file.
func read(in *source.Input, newProvider NewProviderReader) ([]*trace.Run, error) {
	r := &reader{File: events.Open(in), budget: events.NewBudget(in), pieces: map[source.Piece]bool{}, newProvider: newProvider}
	r.beginSession()
	for more := true; more; more = !r.AtEnd() {
		if err := r.ReadDocument(r.readEvent); err != nil {
			return nil, err
		}
		if in.Err == nil && r.continueSeries() {
			continue
		}
		last := r.session
		if r.endSession(); in.Err != nil || r.Ending != events.Complete {
			break
		}
		if err := r.notePiece(last); err != nil {
			return nil, err
		}
	}
	switch {
	case len(r.runs) == 0 && r.Ending != events.Complete:
		return nil, in.Fail(0, "the profile is cut short before the end of its first inference", "call end_profiling(), or close the session, before copying the file")
	case len(r.runs) == 0:
		return nil, in.Fail(0, "the profile has no model_run event, so no inference", "run the model at least once before ending profiling")
	case r.Ending != events.Complete:
		in.Warn(jsonscan.UnclosedWarning)
	}
	return r.runs, nil
}

func (r *reader) beginSession() {
	r.session, r.parent.thread, r.last = newSession(r.budget, r.newProvider(r.In, r.budget)), nil, &node{}
}

// endSession keeps an error in the input, which then stops.
func (r *reader) endSession() {
	r.budget.AddName(0) // the session's total counts as a row
	switch run, err := r.session.buildRun(r.Ending >= events.CutBetweenEvents); {
	case err != nil:
		_ = r.In.Stop(err)
	case run != nil:
		r.runs = append(r.runs, run)
	case r.session.eventCount > 0:
		r.In.Warn("a session in the file finished no inference and was left out")
	}
	r.beginSession()
}

func (r *reader) readEvent() (err error) {
	switch isSpan := len(r.Phase) == 0 || string(r.Phase) == "X"; {
	case isSpan && string(r.Cat) == "Node":
		err = r.readNode()
	case isSpan && string(r.Cat) == "Session":
		err = r.readSession()
	case isSpan && string(r.Cat) == "Kernel":
		err = r.readKernel()
	case string(r.Name) == SetupEvent:
		err = r.readSetup()
	case string(r.Cat) != "Api" && (string(r.Name) == runEvent || bytes.HasSuffix(r.Name, []byte(nodeSuffix))):
		// Skipping the event would silently lose its time.
		err = r.Fail(fmt.Sprintf("event %s has the category %s and the phase %s", diag.Quote(r.Name), diag.Quote(r.Cat), diag.Quote(r.Phase)), source.CheckFile)
	}
	r.session.eventCount++
	return err
}

func (r *reader) readNode() error {
	if bytes.HasSuffix(r.Name, []byte("_fence_before")) || bytes.HasSuffix(r.Name, []byte("_fence_after")) {
		return nil
	}
	s, err := r.Span()
	if err != nil {
		return err
	}
	node := r.last.next
	if node == nil || node.event != string(r.Name) || node.event == nodeSuffix {
		if node, err = r.findNode(); err != nil {
			return err
		}
	}
	if s.Link, err = r.signatureOf(node); err != nil {
		return err
	}
	r.predictNext(node)
	thread := r.session.threads.Of(&r.Event, r.budget)
	s.Label = node.label
	r.session.hold(thread, node, s)
	r.parent.thread, r.parent.start, r.parent.node = thread, s.Start, node
	return nil
}

// predictNext records the node as the successor of the previous one, and predicts the next event's args.
// Each inference repeats the same nodes, often with the same args, and args are most of the file.
func (r *reader) predictNext(node *node) {
	r.last.next = node
	if r.last, r.LikelyArgs = node, nil; node.next != nil {
		r.LikelyArgs = &node.next.args
	}
}

// findNode looks up the event's node by name, and creates it if it is new. Old versions call every
// unnamed node "_kernel_time", so those are looked up by their args too.
func (r *reader) findNode() (*node, error) {
	if node := r.session.nodesByName[string(r.Name)]; node != nil {
		return node, nil
	}
	var args nodeArgs
	if err := r.PickArgs(nodeKeys[:], args[:]); err != nil {
		return nil, err
	}
	r.scratch = append(r.scratch[:0], r.Name...)
	if string(r.Name) == nodeSuffix {
		for _, arg := range args {
			r.scratch = append(append(r.scratch, 0), arg...)
		}
	}
	node := r.session.nodesByName[string(r.scratch)]
	if node == nil {
		node = r.session.addNode(describeNode(jsonscan.Unescape(r.Name), &args))
		r.session.nodesByName[string(r.scratch)] = node
	}
	return node, nil
}

func (r *reader) readSession() error {
	loading, initializing := bytes.HasPrefix(r.Name, []byte(loadEvent)), string(r.Name) == initEvent
	if (loading || initializing) && len(r.session.runs) > 0 {
		r.endSession()
	}
	s, err := r.Span()
	if err != nil {
		return err
	}
	thread := r.session.threads.Of(&r.Event, r.budget)
	switch {
	case string(r.Name) == runEvent:
		if r.session.addRun(thread, s); len(r.session.runs) == 1 {
			r.session.process = string(r.PID)
		}
	case loading:
		r.session.loads = append(r.session.loads, float64(s.Dur)/1000)
		r.budget.HoldEvents(1)
	case initializing:
		r.session.inits = append(r.session.inits, float64(s.Dur)/1000)
		r.budget.HoldEvents(1)
	}
	r.parent.thread, r.parent.start, r.parent.node = thread, s.Start, nil
	return nil
}

var kernelKeys = [...]string{"op_name", "parent_name", "op_type", "stream"}

// readKernel reads a GPU kernel or an NPU layer. A kernel runs late, perhaps during the next inference,
// so it is counted with the event that launched it. A layer names no parent, and is counted by its time.
func (r *reader) readKernel() error {
	s, err := r.Span()
	if err != nil {
		return err
	}
	if taken, err := r.session.provider.Read(r.File); taken || err != nil {
		r.session.noteProviderEvent(s)
		return err
	}
	var args [len(kernelKeys)][]byte
	if err := r.PickArgs(kernelKeys[:], args[:]); err != nil {
		return err
	}
	kernel := r.session.kernelsByName[string(r.Name)]
	if kernel == nil {
		kernel = r.session.addNode(describeKernel(jsonscan.Unescape(r.Name), jsonscan.String(args[2]), string(r.PID) == "-1"))
		r.session.kernelsByName[string(r.Name)] = kernel
	}
	s.Label = r.session.labelOn(kernel, jsonscan.Unquote(args[3]))
	thread := &r.session.device
	if r.followsParent(args[0], args[1]) {
		thread, s = r.parent.thread, r.session.countAt(s, r.parent.start)
		if r.parent.node != nil {
			kernel.launchers.Add(r.parent.node.Name)
		}
	}
	r.session.hold(thread, kernel, s)
	return nil
}

// followsParent reports whether a kernel's args name the last Node or Session event as its parent.
func (r *reader) followsParent(opName, parentName []byte) bool {
	if r.parent.thread == nil || opName == nil && parentName == nil {
		return false
	}
	opName, parentName = jsonscan.Unquote(opName), jsonscan.Unquote(parentName)
	if node := r.parent.node; node != nil {
		return string(parentName) == node.event || len(parentName) == 0 && string(opName) == node.opName
	}
	return len(opName) == 0 && !bytes.HasSuffix(parentName, []byte(nodeSuffix))
}
