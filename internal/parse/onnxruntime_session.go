package parse

import (
	"slices"
	"strconv"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const (
	ortEventLimit = 1_000_000 // after which the profiler stops recording, and says so only in its log
	ortBatch      = 8 << 10   // events that a thread holds before they are summed
)

// ortSession gathers the events of one session. Nodes go to inferences by time, not by position:
// model_run follows its nodes, but one version of the writer sorts by start.
type ortSession struct {
	tally
	nodes                      []*ortNode // by label
	nodesByName, kernelsByName map[string]*ortNode
	unnamed                    map[ortPlace]*tallied

	threads      threads[ortThread]
	device       ortThread // kernels that name no parent
	runs         []span    // model_run events as they came, each labelled with its index
	busy         []bool    // by that index: the run has nodes
	loads, inits []float64

	events int
	strays int // nodes outside every inference
	// Where events come after their model_run, as in a sorted file or with layers appended,
	// a cut may have taken any that start after the last one read.
	trailing  bool
	lastStart int64
}

type ortThread struct {
	held      pile
	kept      int // how many the last batch left held
	runs      []span
	unordered bool // its events are not in order of inference, so none can be summed early
}

// ortPlace tells apart unnamed nodes, whose index starts again in each subgraph.
type ortPlace struct {
	node   *ortNode
	parent *tallied
	order  int
}

func newORTSession(room *room) *ortSession {
	return &ortSession{
		tally:       tally{room: room},
		nodesByName: map[string]*ortNode{}, kernelsByName: map[string]*ortNode{}, unnamed: map[ortPlace]*tallied{},
	}
}

func (s *ortSession) addNode(node *ortNode) *ortNode {
	s.room.name(2*len(node.Name) + len(node.Type) + len(node.Provider) + len(node.Shape) + len(node.Precision))
	node.label, s.nodes = int32(len(s.nodes)), append(s.nodes, node)
	return node
}

func (s *ortSession) hold(thread *ortThread, node *ortNode, event span) {
	if n := len(thread.runs); n > 0 {
		thread.unordered = thread.unordered || event.start < thread.runs[n-1].start
		s.trailing = s.trailing || event.start < thread.runs[n-1].end()
	} else if thread == &s.device && node.Device != trace.GPU && len(s.runs) > 0 {
		s.trailing = true
	}
	event.label, s.lastStart = node.label, event.start
	thread.held.add(event)
	s.room.hold(1)
}

// addRun notes an inference, and sums the thread's earlier ones so that memory stays small.
func (s *ortSession) addRun(thread *ortThread, run span) {
	if n := len(thread.runs); n > 0 && run.start <= thread.runs[n-1].start {
		thread.unordered = true
	}
	if thread.held.count >= ortBatch+2*thread.kept && !thread.unordered {
		events := thread.held.take()
		earlier := events[:0]
		for _, event := range events {
			if event.start < run.start {
				earlier = append(earlier, event)
			} else {
				thread.held.add(event)
			}
		}
		s.settle(earlier, thread.runs)
		thread.kept = thread.held.count
	}
	run.label, s.lastStart = int32(len(s.runs)), run.start
	s.runs, s.busy, thread.runs = append(s.runs, run), append(s.busy, false), append(thread.runs, run)
	s.room.hold(inferenceCost)
}

// settle adds one thread's events to the rows, each in the run in which it starts.
func (s *ortSession) settle(events, runs []span) {
	type body struct {
		row       *tallied
		run       span
		end, self int64
		began     int64
	}
	var open []body
	leave := func() {
		b := open[len(open)-1]
		open = open[:len(open)-1]
		s.add(b.row, int(b.run.label), b.began, max(b.self, 0))
	}
	s.room.hold(-len(events))
	slices.SortStableFunc(events, s.inOrder)
	at := -1
	for _, event := range events {
		node := s.nodes[event.label]
		if at < 0 || at+1 == len(runs) || event.start >= min(runs[at].end(), runs[at+1].start) {
			// Truncation can put a short node just past the end; a longer one is the next run's.
			at = spanAt(runs, event.start, max(tick-event.dur, -1))
		}
		if at < 0 {
			if node.Scope == trace.Operator {
				s.strays++
			}
			continue
		}
		run := runs[at]
		if node.Scope == trace.Kernel {
			s.add(s.rowOf(node, nil, 0), int(run.label), event.start, event.dur)
			continue
		}
		for len(open) > 0 && (event.start >= open[len(open)-1].end || run.label != open[len(open)-1].run.label) {
			leave()
		}
		var parent *tallied
		if n := len(open); n > 0 {
			parent, open[n-1].self = open[n-1].row, open[n-1].self-event.dur
		}
		row := s.rowOf(node, parent, int(run.label))
		s.busy[run.label] = true
		s.place(row, int(run.label), event.start-run.start)
		if node.hasBody && s.room.nest(len(open)) {
			open = append(open, body{row: row, run: run, end: event.end(), self: event.dur, began: event.start})
		} else {
			s.add(row, int(run.label), event.start, event.dur)
		}
	}
	for len(open) > 0 {
		leave()
	}
}

// inOrder sorts by start. Nodes of one microsecond keep the file's order, but for a node with a
// body, which is written after the nodes inside it.
func (s *ortSession) inOrder(a, b span) int {
	if a.start == b.start {
		if !s.nodes[a.label].hasBody {
			a.dur = 0
		}
		if !s.nodes[b.label].hasBody {
			b.dur = 0
		}
	}
	return parentsFirst(a, b)
}

func (s *ortSession) rowOf(node *ortNode, parent *tallied, run int) *tallied {
	if node.Key == "" || parent == nil && !node.nameless {
		if node.row == nil {
			node.row = s.newRow(node.Row)
		}
		return node.row
	}
	place := ortPlace{node: node, parent: parent}
	if node.nameless {
		if node.lastRun != run {
			node.lastRun, node.at = run, 0
		}
		node.at++
		place.order = node.at
	}
	row := s.unnamed[place]
	if row == nil {
		if s.room.name(len(node.Name)); s.room.in.err != nil {
			return &tallied{}
		}
		row = s.newRow(node.Row)
		if s.unnamed[place] = row; node.nameless {
			row.Name += strconv.Itoa(place.order)
		}
		if parent != nil {
			row.Key, row.Attrs = parent.Identity()+"/"+row.Key, map[string]string{"inside": parent.Name}
			s.room.nameBytes += len(row.Key)
		}
	}
	return row
}
