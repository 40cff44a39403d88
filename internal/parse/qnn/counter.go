package qnn

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/opname"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Older versions of ONNX Runtime's QNN provider end a name in the number of times that the process has asked
// for it. Each session asks for most names three times, so "Mul" is "Mul_3" in the first session and "Mul_6" in
// the second. Newer versions write "Mul", and a model may have a "Mul_3" of its own. One name cannot show which
// it is, so the decision is made for all the operators of a run together.

// counterVote collects the operators of a run, and removes the provider's counter if their names show one.
type counterVote struct {
	numbered     []numberedRow
	counted, all int // names whose token is followed by a counter; all names that show whether there is one
}

type numberedRow struct {
	*trace.Row
	stem   string
	number int
}

// add counts a row that operatorRow made from the label.
func (v *counterVote) add(row *trace.Row, label string) {
	if row.Key != "" || row.Name == "Input" || row.Name == "Output" || strings.HasPrefix(row.Name, systemService) {
		return // QNN makes these itself
	}
	v.all++
	if ends, counted := opname.EndsInToken(withoutID(label)); counted {
		v.counted++
	} else if stem, number := cutCounter(row.Name); number > 0 && !ends {
		v.numbered = append(v.numbered, numberedRow{row, stem, number})
	}
}

// cutCounter splits off a final "_N". The number is 0 unless it can be the counter, which starts at 2.
func cutCounter(name string) (stem string, number int) {
	at := strings.LastIndexByte(name, '_')
	n, err := strconv.ParseUint(name[at+1:], 10, 24)
	if at <= 0 || err != nil || n < 2 || name[at+1] == '0' {
		return name, 0
	}
	return name[:at], int(n)
}

// trim removes the counter if over two thirds of the names have it. Their numbers need not all be equal, since a
// node that the runtime adds is asked for less often, and one whose name an earlier model had more often.
func (v *counterVote) trim() {
	counts, usual, next := map[int]int{}, 0, 0
	for _, row := range v.numbered {
		switch counts[row.number]++; {
		case row.number == usual:
		case counts[row.number] > counts[usual]:
			usual, next = row.number, usual
		case counts[row.number] > counts[next]:
			next = row.number
		}
	}
	votes := v.counted + counts[usual]
	if counts[next] > 1 {
		votes += counts[next]
	}
	if 3*votes <= 2*v.all {
		return
	}
	stems := map[string]int{}
	for _, row := range v.numbered {
		stems[row.stem]++
	}
	for _, row := range v.numbered {
		// A rare number stays if it is all that tells two operators apart.
		if row.number == usual || row.number <= 2*usual && stems[row.stem] == 1 {
			row.Name = row.stem
		}
	}
}

// layoutTypes are the operators that the runtime converts to the NPU's layout, which gives their names a token.
var layoutTypes = strings.Fields(`AveragePool BatchNormalization Conv ConvTranspose DepthToSpace GlobalAveragePool GlobalMaxPool
	GridSample InstanceNormalization LRN MaxPool Resize SpaceToDepth Transpose`)

// trimCounterWithoutTokens is for names from which a tool has already removed each token with its counter. An
// operator that usually has a token then says nothing by its lack of a counter, and its number is its own if
// another has its name without one.
func trimCounterWithoutTokens(rows []*trace.Row) {
	names := make(map[string]bool, len(rows))
	for _, row := range rows {
		names[row.Name] = true
	}
	var vote counterVote
	for _, row := range rows {
		if stem, number := cutCounter(row.Name); number > 0 && !names[stem] || !slices.Contains(layoutTypes, operatorType(row.Name)) {
			vote.add(row, row.Name)
		}
	}
	vote.trim()
}
