package tflite

import (
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// node is a row of a "Run Order" table.
type node struct {
	label, typ                   string
	milliseconds, percent, calls float64
}

var indexSuffix = lazy.Regexp(`:\d+$`)

func parseNode(pattern lazy.Pattern, line string) (n node, ok bool) {
	cells := pattern().FindStringSubmatch(line)
	if cells == nil {
		return n, false
	}
	number := func(cell int) float64 { return matchedNumber(cells[cell]) } // 0 for "nan%"
	// The CSV form writes a name's commas as tabs.
	label := strings.ReplaceAll(cells[6], "\t", ",")
	return node{label: label, typ: cells[1], milliseconds: number(2), percent: number(3), calls: number(5)}, true
}

// isRuntimeEvent reports whether the node is work of the interpreter itself, such as "AllocateTensors/0".
func (n node) isRuntimeEvent() bool { return strings.HasPrefix(n.label, n.typ+"/") }

// row names a node by its output tensors, without its index: "[conv/Relu]:3" is "conv/Relu".
func (n node) row(scope trace.Scope, total *trace.Summary) *trace.Row {
	time := 1000 * n.milliseconds * n.calls
	if n.calls == 0 { // the count was rounded down: the node ran in only some inferences
		time = n.percent / 100 * total.Mean
	}
	row := summary.TimeRow(scope, indexSuffix().ReplaceAllString(n.label, ""), summary.Mean(time, total.N))
	row.Type, row.Calls = n.typ, n.calls
	switch tensors, isNode := strings.CutPrefix(row.Name, "["); {
	case n.isFromLiteRT():
		n.nameByType(row)
	case isNode && len(tensors) > 1 && strings.HasSuffix(tensors, "]"):
		row.Name = strings.TrimSuffix(tensors, "]")
	case row.Name != n.label:
		// A delegate's own operators have only a type and an index, so they are matched by their order.
		row.Name, row.Key = n.label, row.Name
	}
	switch typ := strings.ToLower(n.typ); {
	case scope == trace.Kernel || strings.HasPrefix(n.label, "Delegate/") || strings.HasPrefix(n.typ, "Delegate/") && n.isFromLiteRT():
	case !strings.Contains(typ, "delegate") && !strings.HasPrefix(typ, "litert_"):
		row.Device = trace.CPU
	default:
		row.Role, row.Provider, row.Device = trace.Opaque, n.typ, delegateDevice(typ)
	}
	return row
}

func delegateDevice(typ string) trace.Device {
	switch {
	case strings.Contains(typ, "xnnpack") || strings.Contains(typ, "flex"):
		return trace.CPU
	case strings.Contains(typ, "gpu") || strings.Contains(typ, "metal") || typ == "litert_cl":
		return trace.GPU
	}
	return trace.Accelerator
}
