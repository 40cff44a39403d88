package tflite

import (
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// node is a row of a "Run Order" table.
type node struct {
	label, typ                   string
	milliseconds, percent, calls float64
}

// A row is matched by a pattern, because it cannot be split: types and names hold spaces and commas, the
// CSV form quotes nothing, and a terminal turns the other form's tabs into spaces. The two percentages
// anchor the numbers, which are: [start,] first, average, %, cdf%, memory, calls.
const (
	gapExpr     = `[\s,]+`
	numberExpr  = `-?\d+(?:\.\d*)?(?:e[-+]?\d+)?`
	percentExpr = `(?:(` + numberExpr + `)|-?nan)%`
	tailExpr    = gapExpr + numberExpr + gapExpr + `(` + numberExpr + `)` + gapExpr + percentExpr + gapExpr + percentExpr +
		gapExpr + numberExpr + gapExpr + `(\d+)` + gapExpr + `(\S.*?)\s*$`
)

var (
	rowPattern          = lazy.Regexp(`^\s*(.*?)` + tailExpr)
	rowWithStartPattern = lazy.Regexp(`^\s*(.*?)` + gapExpr + numberExpr + tailExpr)
	indexSuffix         = lazy.Regexp(`:\d+$`)
)

// rowPatternFor returns the pattern of the rows under a header, or nil for an unknown header.
func rowPatternFor(header string) lazy.Pattern {
	const columns = "firstavgmspctcdfpctmemkbtimescalledname"
	switch key := textscan.Key(header); {
	case strings.HasSuffix(key, "nodetype"+columns):
		return rowPattern
	case strings.HasSuffix(key, "nodetypestart"+columns):
		return rowWithStartPattern
	}
	return nil
}

func parseNode(layout lazy.Pattern, line string) (n node, ok bool) {
	cells := layout().FindStringSubmatch(line)
	if cells == nil {
		return n, false
	}
	number := func(cell int) float64 {
		value, _ := strconv.ParseFloat(cells[cell], 64) // it matched as a number, or is empty for "nan%"
		return value
	}
	// The CSV form writes a name's commas as tabs.
	label := strings.ReplaceAll(cells[6], "\t", ",")
	return node{label: label, typ: cells[1], milliseconds: number(2), percent: number(3), calls: number(5)}, true
}

// row names a node by its output tensors, without its index: "[conv/Relu]:3" is "conv/Relu".
func (n node) row(scope trace.Scope, total *trace.Summary) *trace.Row {
	time := 1000 * n.milliseconds * n.calls
	if n.calls == 0 { // the count was rounded down: the node ran in only some inferences
		time = n.percent / 100 * total.Mean
	}
	row := summary.TimeRow(scope, indexSuffix().ReplaceAllString(n.label, ""), summary.Mean(time, total.N))
	row.Type, row.Calls = n.typ, n.calls
	switch tensors, isNode := strings.CutPrefix(row.Name, "["); {
	case isNode && len(tensors) > 1 && strings.HasSuffix(tensors, "]"):
		row.Name = strings.TrimSuffix(tensors, "]")
	case row.Name != n.label:
		// A delegate's own operators have only a type and an index, so they are matched by their order.
		row.Name, row.Key = n.label, row.Name
	}
	switch typ := strings.ToLower(n.typ); {
	case scope == trace.Kernel || strings.HasPrefix(n.label, "Delegate/"):
	case !strings.Contains(typ, "delegate"):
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
	case strings.Contains(typ, "gpu") || strings.Contains(typ, "metal"):
		return trace.GPU
	}
	return trace.Accelerator
}
