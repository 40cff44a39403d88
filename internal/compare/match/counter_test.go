package match

import (
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func TestCounterOnOneSide(t *testing.T) {
	columns := func(names string) []*trace.Column {
		return trace.Columns([]*trace.Run{{Rows: slice.Map(strings.Fields(names), func(name string) *trace.Row {
			row := &trace.Row{Scope: trace.Operator, Name: name}
			if of, _, found := strings.Cut(name, ":"); found {
				row.Scope, row.Of = trace.Metric, of
			}
			return row
		})}})
	}
	for _, test := range []struct{ before, after, want string }{
		{"Conv Mul_3 Mul_1_3 Mul_3_3 Mul_3:bytes", "Conv Mul Mul_1 Mul_3 Mul:bytes", "Conv=Conv Mul_3=Mul Mul_1_3=Mul_1 Mul_3_3=Mul_3 Mul_3:bytes=Mul:bytes"},
		{"Mul Mul_1 Mul_6", "Mul_6 Mul_1_6 Mul_6_6", "Mul=Mul_6 Mul_1=Mul_1_6 Mul_6=Mul_6_6"},
		{"Mul_3 Add_3 Mul Add", "Mul Add", "Mul=Mul Add=Add"}, // a block was removed
	} {
		pairs := pairColumns([2][]*trace.Column{columns(test.before), columns(test.after)}, nil, true)
		got := slice.Map(slice.Where(pairs, (*Pair).Matched), func(p *Pair) string { return p.Columns[before].Name + "=" + p.Columns[after].Name })
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s against %s: got %v, want %s", test.before, test.after, got, test.want)
		}
	}
}
