package benchmark

import (
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// opbenchCase is one case of PyTorch's operator_benchmark, or of torch_musa's fork of it. All their
// output formats are read into it, so that a case has the same name in each.
type opbenchCase struct {
	op       string
	name     string // the tool's test name
	mode     string // Eager, JIT or Compile; empty if the format does not say
	backward bool
	config   []opbenchSetting
}

type opbenchSetting struct{ key, value string }

const opbenchBackward = "_BACKWARD"

// opbenchSpelling normalises a config, whose spelling changes in JSON: a tuple becomes a list.
var opbenchSpelling = strings.NewReplacer("[", "(", ",]", ")", "]", ")", ",)", ")", "'", "", `"`, "", " ", "", "\u00a0", "")

// row returns the case's row. A backward case gets the suffix that PyTorch's CSV uses, since the tools
// may give the forward and the backward case the same name.
func (c opbenchCase) row(time trace.Series) *trace.Row {
	name := c.name
	if c.backward && !strings.HasSuffix(name, opbenchBackward) {
		name += opbenchBackward
	}
	key := opbenchSpelling.Replace(name)
	if c.mode != "" && !strings.EqualFold(c.mode, "Eager") {
		name, key = name+" ("+c.mode+")", key+" ("+c.mode+")"
	}
	row := summary.TimeRow(trace.Operator, name, time)
	if row.Type = c.op; key != name {
		row.Key = key
	}
	for _, setting := range c.config {
		switch {
		case setting.key == "device":
			row.Provider, row.Device = setting.value, torchDevice(setting.value)
		case setting.key == "dtype":
			row.Precision = strings.TrimPrefix(setting.value, "torch.")
		case strings.Contains(setting.key, "shape") && row.Shape == "":
			row.Shape = opbenchSpelling.Replace(setting.value)
		}
	}
	return row
}

func torchDevice(name string) trace.Device {
	switch kind, _, _ := strings.Cut(name, ":"); kind {
	case "cpu":
		return trace.CPU
	case "cuda", "musa", "xpu", "mps":
		return trace.GPU
	}
	return trace.Accelerator
}

// opbenchConfig parses "M: 8, size: (2, 2), device: cpu", or the same as a Python or JSON dictionary. It
// never fails, because a config only describes a case and holds no measurement.
func opbenchConfig(text string) []opbenchSetting {
	text = strings.TrimSpace(text)
	if inner, ok := strings.CutPrefix(text, "{"); ok {
		text = strings.TrimSuffix(inner, "}")
	}
	const padding = "'\" \t\r\n\u00a0"
	var settings []opbenchSetting
	var quote rune
	depth, start := 0, 0
	for i, r := range text + "," {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '\'' || r == '"':
			quote = r
		case strings.ContainsRune("([{", r):
			depth++
		case strings.ContainsRune(")]}", r):
			depth--
		case r == ',' && depth == 0:
			if key, value, ok := strings.Cut(text[start:i], ":"); ok {
				settings = append(settings, opbenchSetting{strings.Trim(key, padding), strings.Trim(value, padding)})
			}
			start = i + 1
		}
	}
	return settings
}
