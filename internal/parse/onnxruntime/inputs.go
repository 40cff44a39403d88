package onnxruntime

import (
	"cmp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/parse/events"
)

// The profile does not name the model's inputs, so they are derived. In order of execution, an input of
// a node is an input of the model if it is not a weight, and no earlier node gave or took a tensor of its
// type and shape. A coincidence, such as a cache of length 1, hides an input in some inferences. So the
// slots are collected from all inferences first, and then read in each.

const ifType = "If"

// slot is one input of one node.
type slot struct {
	row   *events.Row
	index int
	// route is nil for a node of the top graph. The branches of an If may use one name for different
	// nodes, so a slot inside one holds only for the inferences that took the same route.
	route *route
}

// route is the nodes that ran in an inference, in order. Only an If makes routes differ.
type route struct {
	rows  []*events.Row
	slots []slot // in order of execution; set once all inferences have been walked
}

type inputFinder struct {
	signatures []*signature
	operators  []*events.Row // those that are in no loop, in order of first execution
	varying    []*events.Row // those of them whose work varies
	routes     map[string]*route
	key        []byte
	slots      map[slot]bool
	doubtful   map[slot]*tensor // slots that may hold a weight, and what they held first
	walks      int
}

// modelInputs returns the shapes of the model's inputs in each inference, or nil if it finds none.
func (s *session) modelInputs(operators []*events.Row, inferences []int) []string {
	f := inputFinder{signatures: s.signatures.all, routes: map[string]*route{}, slots: map[slot]bool{}, doubtful: map[slot]*tensor{}}
	for _, row := range operators {
		if inLoop(row) {
			continue
		}
		if f.operators = append(f.operators, row); row.WorkVaries(inferences) {
			f.varying = append(f.varying, row)
		}
	}
	routes := make([]*route, len(inferences)) // nil where an inference repeats the one before it
	for k, inference := range inferences {
		if k == 0 || slices.ContainsFunc(f.varying, func(row *events.Row) bool { return row.WorkAt(inference) != row.WorkAt(inferences[k-1]) }) {
			routes[k] = f.routeOf(k, inference)
			f.walk(routes[k], inference)
		}
	}
	if len(f.slots) == 0 {
		return nil
	}
	f.orderSlots()
	inputs, interned := make([]string, len(inferences)), map[string]string{}
	var text []byte
	for k, inference := range inferences {
		if routes[k] != nil {
			text = appendShapes(text[:0], f.read(routes[k], inference))
		}
		known := false
		if inputs[k], known = interned[string(text)]; !known && !s.Budget.Stopped() {
			inputs[k] = string(text)
			interned[inputs[k]] = inputs[k]
			s.Budget.AddText(len(text))
		}
	}
	return inputs
}

// inLoop reports whether the row is in the subgraph of anything but an If. The inputs of such a subgraph
// come from the node that runs it.
func inLoop(row *events.Row) bool {
	const deepest = 16 // also ends a cycle, which repeated names can make
	for range deepest {
		if row = row.Parent; row == nil || row.Type != ifType {
			return row != nil
		}
	}
	return true
}

// routeOf returns the route of the inference that has the given sample.
func (f *inputFinder) routeOf(sample, inference int) *route {
	f.key = f.key[:0]
	for _, row := range f.varying {
		f.key = append(f.key, byte(min(row.WorkAt(inference).Calls, 1)))
	}
	r := f.routes[string(f.key)]
	if r != nil {
		return r
	}
	r = &route{rows: slices.DeleteFunc(slices.Clone(f.operators), func(row *events.Row) bool { return row.WorkAt(inference).Calls == 0 })}
	if !slices.ContainsFunc(r.rows, func(row *events.Row) bool { return sample >= len(row.Starts) }) {
		slices.SortStableFunc(r.rows, func(a, b *events.Row) int { return cmp.Compare(a.Starts[sample], b.Starts[sample]) })
	}
	f.routes[string(f.key)] = r
	return r
}

func (r *route) slot(row *events.Row, index int) slot {
	if row.Parent == nil {
		return slot{row, index, nil}
	}
	return slot{row, index, r}
}

// walk adds the slots that one inference shows.
func (f *inputFinder) walk(r *route, inference int) {
	f.walks++
	var open []*events.Row // nodes whose outputs are not ready, as the nodes inside them may follow
	for _, row := range r.rows {
		for ; len(open) > 0 && open[len(open)-1] != row.Parent; open = open[:len(open)-1] {
			for _, t := range f.signatureAt(open[len(open)-1], inference).outputs {
				t.knownIn = f.walks
			}
		}
		open = append(open, row)
		sig := f.signatureAt(row, inference)
		for _, i := range f.newActivations(sig) {
			// The condition of an If is a scalar, even if it has a dimension.
			if t := sig.inputs[i]; !f.isKnown(t) && t.rank > 0 && row.Type != ifType {
				t.knownIn = f.walks
				f.add(r.slot(row, i), t, inference)
			}
		}
	}
}

// add takes a slot in which a new activation was found. The profile counts the weights that a branch
// takes from the outer graph as activations. So a slot in a branch must also have the batch size of the
// If's result, or hold another shape in another inference.
func (f *inputFinder) add(s slot, t *tensor, inference int) {
	if branch := s.row.Parent; branch != nil && !slices.ContainsFunc(f.signatureAt(branch, inference).outputs, t.sameBatch) {
		if f.doubtful[s] = cmp.Or(f.doubtful[s], t); f.doubtful[s] == t {
			return
		}
	}
	f.slots[s] = true
}

func (f *inputFinder) signatureAt(row *events.Row, inference int) *signature {
	return f.signatures[row.WorkAt(inference).Link]
}

func (f *inputFinder) isKnown(t *tensor) bool { return t.knownIn == f.walks }

// newActivations returns the indices of a node's inputs that are not weights, or at least of those that
// are not known yet. The activations are the inputs whose sizes add up to the profile's figure.
func (f *inputFinder) newActivations(sig *signature) (indices []int) {
	missing := sig.activations
	for i, t := range sig.inputs {
		switch {
		case f.isKnown(t):
			missing -= t.bytes
		case t.bytes == 0 && t.rank > 1: // an empty cache; an empty list is an option that was left out
			indices = append(indices, i)
		case t.bytes > 0 && sig.weights == 0:
			indices, missing = append(indices, i), missing-t.bytes
		}
	}
	if missing <= 0 || sig.weights == 0 {
		return indices
	}
	tries := 1 << 10
	var pick func(from int, missing float64) bool // prefers the first inputs, as weights usually come last
	pick = func(from int, missing float64) bool {
		for i := from; i < len(sig.inputs) && missing > 0 && tries > 0; i++ {
			tries--
			if t := sig.inputs[i]; !f.isKnown(t) && t.bytes > 0 && pick(i+1, missing-t.bytes) {
				indices = append(indices, i)
				return true
			}
		}
		return missing == 0
	}
	pick(0, missing)
	slices.Sort(indices)
	return indices
}

// orderSlots gives each route its slots.
func (f *inputFinder) orderSlots() {
	indices := map[slot][]int{} // by the first slot of the node
	for s := range f.slots {
		first := slot{s.row, 0, s.route}
		indices[first] = append(indices[first], s.index)
	}
	for _, r := range f.routes {
		for _, row := range r.rows {
			for _, i := range slices.Sorted(slices.Values(indices[r.slot(row, 0)])) {
				r.slots = append(r.slots, r.slot(row, i))
			}
		}
	}
}

// read returns the tensors in the route's slots.
func (f *inputFinder) read(r *route, inference int) (tensors []*tensor) {
	for _, s := range r.slots {
		if inputs := f.signatureAt(s.row, inference).inputs; s.index < len(inputs) && inputs[s.index].rank > 0 {
			tensors = append(tensors, inputs[s.index])
		}
	}
	return tensors
}
