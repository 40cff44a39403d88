package cases

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// namesOf names each case by what tells it from the others: first its label, then its phase, its
// input and its file's whole stem. Cases that nothing tells apart are numbered. A single case has no name.
func namesOf(all []pairing) []string {
	words := make([][]string, len(all))
	if len(all) == 1 {
		return []string{""}
	}
	indices := make([]int, len(all))
	for i := range indices {
		indices[i] = i
	}
	// refine adds the word that describe gives each case, among cases that have the same words so far
	// and differ in it.
	refine := func(describe func(p pairing, rivals []pairing) string) {
		for _, same := range slice.GroupBy(indices, func(i int) string { return strings.Join(words[i], ", ") }) {
			rivals := slice.Map(same, func(i int) pairing { return all[i] })
			added := slice.Map(rivals, func(p pairing) string { return describe(p, rivals) })
			for k, i := range same {
				if added[k] != "" && !allEqual(added) {
					words[i] = append(words[i], added[k])
				}
			}
		}
	}
	refine(func(p pairing, _ []pairing) string { return p.label() })
	refine(func(p pairing, _ []pairing) string { return string(p.latest().first().Case.Phase) })
	refine(tellingInput)
	names := slice.Map(words, func(words []string) string { return strings.Join(words, ", ") })
	for _, same := range slice.GroupBy(indices, func(i int) string { return names[i] }) {
		stems := slice.Map(same, func(i int) string { return all[i].stem() })
		byStem := !slices.Contains(stems, "") && len(slice.Distinct(stems)) == len(stems)
		for k, i := range same {
			switch {
			case len(same) == 1 && names[i] != "":
			case len(same) == 1 && !byStem && all[i].latest().first().Case.Input != "":
				names[i] = all[i].latest().inputRanges()[0]
			case byStem:
				names[i] = strings.Join(append([]string{stems[k]}, slice.Where(words[i], func(word string) bool { return word != all[i].label() })...), ", ")
			default:
				names[i] = strings.Join(append([]string{"model " + strconv.Itoa(k+1)}, words[i]...), ", ")
			}
		}
	}
	return unique(names)
}

// unique numbers the repeats of a name, which a file that is named like another case can cause.
func unique(names []string) []string {
	used := trace.IDs{}
	return slice.Map(names, func(name string) string { return strings.TrimPrefix(used.Next("", name), ":") })
}

func (p pairing) label() string {
	if label := p.latest().label; label != "" || p.sides[before] == nil {
		return label
	}
	return p.sides[before].label
}

// stem is the stem that all the case's files share, or empty.
func (p pairing) stem() string {
	stems := slice.Map(p.latest().parts, func(p *part) string { return stemOf(p.Source) })
	if !allEqual(stems) || p.latest().first().Saved || labelOf(stems[0]) == "" {
		return ""
	}
	return stems[0]
}

// tellingInput returns a case's input up to the first tensor in which its rivals differ.
func tellingInput(p pairing, rivals []pairing) string {
	if len(rivals) == 1 {
		return ""
	}
	own := p.latest().inputRanges()
	if p.latest().first().pooled && p.sides[before] != nil { // only the baseline's sizes are compared
		own = p.sides[before].inputRanges()
	}
	n := 1
	for _, rival := range rivals {
		theirs, same := trace.Tensors(rival.latest().first().Case.Input), 0
		for same < min(len(own), len(theirs)) && own[same] == theirs[same] {
			same++
		}
		if same < len(own) {
			n = max(n, same+1)
		}
	}
	return trace.JoinTensors(own[:min(n, len(own))])
}

// inputRanges lists the inputs, with the range of each dimension that varies: "1x8-134x192".
func (w *workload) inputRanges() []string {
	runs := w.runs()
	tensors := trace.Tensors(trace.InputOf(runs))
	var low, high [][]int
	for _, run := range runs {
		inputs := run.Inputs
		if inputs == nil {
			inputs = []string{run.Case.Input}
		}
		for _, input := range inputs {
			dims := slice.Map(trace.Tensors(input), trace.Dimensions)
			if low == nil {
				low, high = dims, slice.Map(dims, slices.Clone)
			}
			for i := range min(len(low), len(dims)) {
				for axis := range min(len(low[i]), len(dims[i])) {
					low[i][axis], high[i][axis] = min(low[i][axis], dims[i][axis]), max(high[i][axis], dims[i][axis])
				}
			}
		}
	}
	for i := range min(len(tensors), len(low)) {
		dims := strings.Split(tensors[i], "x")
		for axis := range min(len(dims), len(low[i])) {
			if dims[axis] == trace.Varies && low[i][axis] >= 0 && len(dims) == len(low[i]) {
				dims[axis] = strings.Join(slices.Compact([]string{strconv.Itoa(low[i][axis]), strconv.Itoa(high[i][axis])}), "-")
			}
		}
		tensors[i] = strings.Join(dims, "x")
	}
	return tensors
}

func firstTensor(input string) string {
	first, _, _ := strings.Cut(input, ", ")
	return first
}

// terms lists the words by which a rule can select the case, on either side.
func (p pairing) terms(name string) []string {
	terms := []string{name}
	for _, w := range p.sides {
		if w != nil {
			terms = append(terms, w.label, string(w.first().Case.Phase), firstTensor(w.first().Case.Input))
		}
	}
	return slice.Where(terms, func(term string) bool { return term != "" })
}
