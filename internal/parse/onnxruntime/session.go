package onnxruntime

import (
	"slices"
	"strconv"

	"github.com/optrace-gate/optrace-gate/internal/parse/events"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const (
	eventLimit = 1_000_000 // the profiler stops recording here, and says so only in its log
	batchSize  = 8 << 10   // events that a thread holds before they are summed
)

// session collects the events of one session. Nodes are assigned to inferences by time, not by position
// in the file: model_run usually follows its nodes, but one version of the writer sorts by start.
type session struct {
	events.Tally
	nodes                      []*node // by label
	nodesByName, kernelsByName map[string]*node
	unnamed                    map[unnamedKey]*events.Row
	signatures                 signatures // a node's span has the number of its signature as its Link
	bars                       barNotes

	threads      events.Threads[thread]
	device       thread        // kernels that name no parent
	runs         []events.Span // model_run events in file order, each labelled with its index
	hasNodes     []bool        // for each of runs, whether any node ran in it
	loads, inits []float64
	setup        Setup
	process      string // the id in the first model_run
	provider     events.ProviderReader

	templateBytes    int // in the args of all nodes
	eventCount       int
	nodesOutsideRuns int
	// eventsFollowRun means that events come after their model_run, as in a sorted file or one with
	// layers appended. A file that is cut short may then lack any event that starts after lastStart.
	eventsFollowRun bool
	lastStart       int64
}

type thread struct {
	held        events.SpanList
	carriedOver int // how many events were still held after the last batch
	runs        []events.Span
	unordered   bool // its events are not in order of inference, so none can be summed early
	lane        string
}

// unnamedKey distinguishes unnamed nodes, whose index restarts in each subgraph.
type unnamedKey struct {
	node   *node
	parent *events.Row
	order  int
}

func newSession(budget *events.Budget, provider events.ProviderReader) *session {
	return &session{
		Tally: events.Tally{Budget: budget}, signatures: newSignatures(budget), provider: provider,
		nodesByName: map[string]*node{}, kernelsByName: map[string]*node{}, unnamed: map[unnamedKey]*events.Row{},
		bars: barNotes{streamLabels: map[kernelStream]int32{}, lanes: map[int32]string{}},
	}
}

func (s *session) addNode(node *node) *node {
	s.Budget.AddName(2*len(node.Name) + len(node.Type) + len(node.Provider))
	node.label, s.nodes = int32(len(s.nodes)), append(s.nodes, node)
	return node
}

// hold keeps an event, which has its Label, until it can be summed.
func (s *session) hold(thread *thread, node *node, event events.Span) {
	if n := len(thread.runs); n > 0 {
		thread.unordered = thread.unordered || event.Start < thread.runs[n-1].Start
		s.eventsFollowRun = s.eventsFollowRun || event.Start < thread.runs[n-1].End()
	} else if thread == &s.device && node.Device != trace.GPU && len(s.runs) > 0 {
		s.eventsFollowRun = true
	}
	s.lastStart = event.Start
	thread.held.Add(event)
	s.Budget.HoldEvents(1)
}

// noteProviderEvent records how far the provider's events have got, in case the file is cut short among them.
func (s *session) noteProviderEvent(event events.Span) {
	if n := len(s.runs); n > 0 && event.Start < s.runs[n-1].End() {
		s.eventsFollowRun = true
	}
	s.lastStart = event.Start
}

// addRun records an inference. To keep memory small, it also sums the thread's earlier events in batches.
func (s *session) addRun(thread *thread, run events.Span) {
	if n := len(thread.runs); n > 0 && run.Start <= thread.runs[n-1].Start {
		thread.unordered = true
	}
	if thread.held.Count >= batchSize+2*thread.carriedOver && !thread.unordered {
		spans := thread.held.Take()
		earlier := spans[:0]
		for _, event := range spans {
			if event.Start < run.Start {
				earlier = append(earlier, event)
			} else {
				thread.held.Add(event)
			}
		}
		s.sumEvents(thread, earlier, thread.runs)
		thread.carriedOver = thread.held.Count
	}
	run.Label, s.lastStart = int32(len(s.runs)), run.Start
	s.runs, s.hasNodes, thread.runs = append(s.runs, run), append(s.hasNodes, false), append(thread.runs, run)
	s.Budget.HoldEvents(events.InferenceCost)
}

// sumEvents adds one thread's events to the rows, each in the run in which it starts.
func (s *session) sumEvents(thread *thread, spans, runs []events.Span) {
	type execution struct {
		row *events.Row
		run int32
	}
	stack := events.Stack[execution]{Budget: s.Budget, Done: func(event events.Span, e execution, self int64) {
		s.Add(e.row, int(e.run), event.Start, self)
		s.NoteWork(e.row, int(e.run), event.Link)
	}}
	s.Budget.HoldEvents(-len(spans))
	slices.SortStableFunc(spans, s.compareEvents)
	at, withBars := -1, s.wantsBars()
	for _, event := range spans {
		node := s.nodes[event.Label]
		if at < 0 || at+1 == len(runs) || event.Start >= min(runs[at].End(), runs[at+1].Start) {
			// Truncated times can put a short node just past the end of its run. A longer one is in the
			// next run.
			at = events.SpanAt(runs, event.Start, max(events.ClockTick-event.Dur, -1))
		}
		if at < 0 {
			if node.Scope == trace.Operator {
				s.nodesOutsideRuns++
			}
			continue
		}
		run := runs[at]
		if node.Scope == trace.Kernel {
			row := s.rowOf(node, nil, 0)
			s.Add(row, int(run.Label), event.Start, event.Dur)
			s.NoteWork(row, int(run.Label), 0)
			if withBars {
				s.noteKernelBar(row, event, run)
			}
			continue
		}
		parent, _ := stack.Parent(func(outer events.Span, e execution) bool { return event.Start < outer.End() && e.run == run.Label })
		row := s.rowOf(node, parent.row, int(run.Label))
		if s.hasNodes[run.Label] = true; parent.row != nil {
			row.Parent = parent.row
		}
		s.NoteStart(row, int(run.Label), event.Start-run.Start)
		if withBars {
			s.NoteBar(row, int(run.Label), s.laneOf(thread), event.Start-run.Start, event.Dur)
		}
		stack.Add(event, execution{row, run.Label}, node.hasSubgraph)
	}
	stack.Close()
}

// compareEvents sorts by start. Nodes that start in the same microsecond keep the file's order, except
// that a node with a subgraph moves before the nodes inside it, which the file lists first.
func (s *session) compareEvents(a, b events.Span) int {
	if a.Start == b.Start {
		if !s.nodes[a.Label].hasSubgraph {
			a.Dur = 0
		}
		if !s.nodes[b.Label].hasSubgraph {
			b.Dur = 0
		}
	}
	return events.ParentsFirst(a, b)
}

func (s *session) rowOf(node *node, parent *events.Row, run int) *events.Row {
	if node.Key == "" || parent == nil && !node.nameless {
		if node.row == nil {
			node.row = s.NewRow(node.Row)
		}
		return node.row
	}
	key := unnamedKey{node: node, parent: parent}
	if node.nameless {
		if node.lastRun != run {
			node.lastRun, node.timesSeen = run, 0
		}
		node.timesSeen++
		key.order = node.timesSeen
	}
	row := s.unnamed[key]
	if row == nil {
		if s.Budget.AddName(len(node.Name)); s.Budget.Stopped() {
			return &events.Row{}
		}
		row = s.NewRow(node.Row)
		if s.unnamed[key] = row; node.nameless {
			row.Name += strconv.Itoa(key.order)
		}
		if parent != nil {
			row.Key, row.Attrs = parent.Identity()+"/"+row.Key, map[string]string{"inside": parent.Name}
			s.Budget.AddText(len(row.Key))
		}
	}
	return row
}
