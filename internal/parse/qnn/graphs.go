package qnn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
)

// graph is one partition of the model. Each inference executes each partition.
type graph struct {
	operators  int // the number of userOperators in its first sequence
	executions int
	calls      int // executions in one inference
}

// findGraphs assigns each sequence to a graph, and returns the graphs in order of first execution. ONNX
// Runtime writes no graph names, so there the graphs are distinguished by their operators.
func (r *pendingRun) findGraphs() []*graph {
	named, owners := map[string]*graph{}, map[*event]*graph{}
	var first *graph
	// Damaged executions come last, so that they join the graphs that the intact ones have shown.
	for _, damaged := range []bool{false, true} {
		for _, seq := range r.sequences {
			if seq.damaged != damaged {
				continue
			}
			switch name, operators := seq.events[0].graph, seq.userOperators(); {
			case name == "" && len(operators) > 0:
				seq.graph = graphOf(operators, owners, damaged)
			case name == "" && damaged && first != nil:
				seq.graph = first
			default:
				if named[name] == nil {
					named[name] = &graph{}
				}
				seq.graph = named[name]
			}
			if first == nil {
				first = seq.graph
			}
		}
	}
	var graphs []*graph
	for _, seq := range r.sequences {
		if seq.graph.executions == 0 {
			graphs = append(graphs, seq.graph)
		}
		seq.graph.executions += seq.count
	}
	return graphs
}

// userOperators returns the operators other than Input and Output, which every graph has.
func (s *sequence) userOperators() []*event {
	var operators []*event
	for _, i := range s.operators {
		if e := s.events[i]; !strings.HasPrefix(e.label, "Input OpId_") && !strings.HasPrefix(e.label, "Output OpId_") {
			operators = append(operators, e)
		}
	}
	return operators
}

// graphOf returns the known graph that has most of these operators and few others, or else a new graph.
func graphOf(operators []*event, owners map[*event]*graph, damaged bool) *graph {
	shared := map[*graph]int{}
	for _, e := range operators {
		if g := owners[e]; g != nil {
			if shared[g]++; damaged || 2*shared[g] > max(len(operators), g.operators) {
				return g
			}
		}
	}
	g := &graph{operators: len(operators)}
	for _, e := range operators {
		owners[e] = g
	}
	return g
}

// countInferences sets each graph's calls, and returns the number of complete inferences. The k-th
// inference is the k-th execution of each graph. That holds whether the graphs alternate, as under ONNX
// Runtime, or each graph runs all its executions before the next, as under qnn-net-run.
func (r *pendingRun) countInferences(in *source.Input, graphs []*graph) (int, error) {
	if len(graphs) > 1 {
		order := make([]*graph, 0, r.executions)
		for seq := range r.replay {
			order = append(order, seq.graph)
		}
		if period := shortestPeriod(order); 2*period <= len(order) { // a loop may call a graph many times
			for _, g := range order[:period] {
				g.calls++
			}
		} else if r.sequences[0].events[0].graph == "" && order[0] == order[1] && len(slices.Compact(order)) == len(graphs) {
			r.warn(fmt.Sprintf("%d graphs ran one after another rather than alternating, and were added up as parts of one model; "+
				"if they are different models or builds, give each a profile of its own", len(graphs)))
		}
	}
	var started []int
	whole := r.executions
	for _, g := range graphs {
		g.calls = max(g.calls, 1)
		whole, started = min(whole, g.executions/g.calls), append(started, (g.executions+g.calls-1)/g.calls)
	}
	switch most := slices.Max(started); {
	case most > whole+1:
		return 0, in.Fail(0, fmt.Sprintf("of the %d graphs in the run, one was executed %d times and another %d, in no repeating order, so inferences cannot be told apart",
			len(graphs), most, whole), "give each model a profile of its own, and check that the file is complete")
	case most > whole:
		r.warn("the last inference did not reach all partitions and was left out; let the profiler end before the file is copied")
	}
	return whole, nil
}

// shortestPeriod returns the least p for which every item equals the one p before it.
func shortestPeriod[T comparable](items []T) int {
	border := make([]int, len(items)) // the Knuth-Morris-Pratt failure function
	for i := 1; i < len(items); i++ {
		n := border[i-1]
		for n > 0 && items[i] != items[n] {
			n = border[n-1]
		}
		if items[i] == items[n] {
			n++
		}
		border[i] = n
	}
	return len(items) - border[len(items)-1]
}

// replay yields each execution in order. Its values are valid until the next.
func (r *pendingRun) replay(yield func(*sequence, []float64) bool) {
	reader := r.log.reader()
	var index [1]float64
	var values []float64
	for range r.executions {
		reader.read(index[:])
		seq := r.sequences[int(index[0])]
		values = slices.Grow(values[:0], len(seq.events))[:len(seq.events)]
		reader.read(values)
		if !yield(seq, values) {
			return
		}
	}
}
