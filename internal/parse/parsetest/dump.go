package parsetest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Dump prints the runs, one row to a line and without zero fields or a Family that repeats the Type,
// or else the error.
func Dump(tb testing.TB, runs []*trace.Run, err error) string {
	tb.Helper()
	if err != nil {
		return "error: " + err.Error() + "\n"
	}
	var out strings.Builder
	for _, run := range runs {
		head := *run
		head.Rows, head.Source = nil, ""
		fmt.Fprintln(&out, "run", compact(tb, head))
		for _, row := range run.Rows {
			fmt.Fprintln(&out, " ", compact(tb, row))
		}
	}
	return out.String()
}

func compact(tb testing.TB, value any) string {
	tb.Helper()
	var fields map[string]any
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &fields)
	}
	if err != nil {
		tb.Fatal(err)
	}
	if row, ok := value.(*trace.Row); ok {
		fields["Role"], fields["Workload"] = row.Role.String(), row.Workload.String()
		if row.Family == row.Type {
			delete(fields, "Family")
		}
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(pruned(fields)); err != nil {
		tb.Fatal(err)
	}
	return strings.TrimSpace(out.String())
}

// pruned drops zero fields. It rounds to ten digits, so that golden files also hold on processors with
// fused multiply-add.
func pruned(value any) any {
	switch v := value.(type) {
	case float64:
		return json.Number(fmt.Sprintf("%.10g", v))
	case []any:
		for i := range v {
			v[i] = pruned(v[i])
		}
	case map[string]any:
		for key := range v {
			field := pruned(v[key])
			v[key] = field
			inner, isMap := field.(map[string]any)
			if isMap && len(inner) == 0 || field == nil || field == "" || field == false || field == json.Number("0") {
				delete(v, key)
			}
		}
	}
	return value
}

// FirstSamples prints each row's name, first n values and first n cycles. It omits rows that are measured once.
func FirstSamples(run *trace.Run, n int) string {
	var out strings.Builder
	for _, row := range run.Rows {
		if value, cycles := row.Value.Samples, row.Cycles.Samples; !row.Once {
			fmt.Fprintf(&out, "%s %.9g %.9g\n", row.Name, value[:min(n, len(value))], cycles[:min(n, len(cycles))])
		}
	}
	return out.String()
}
