// Package machine makes a name for the machine that measured some runs, under which a history keeps them.
package machine

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Name returns a name such as linux-amd64-amd-epyc-7763-4cpu-nvidia-h100. It describes this computer, unless
// the runs name their own processor and perhaps system, and ends with the devices that they name. It holds no host name, which
// differs between equal runners, and no version, since an upgrade is a change to be judged.
func Name(runs []*trace.Run) string {
	fact := func(key string) string {
		return strings.TrimSpace(strings.Join(slice.Distinct(slice.Map(trace.PartsOf(runs), func(run *trace.Run) string { return run.Facts[key] })), " "))
	}
	here := fmt.Sprintf("%s %s %s %dcpu", runtime.GOOS, runtime.GOARCH, Processor(), runtime.NumCPU())
	if processor := fact(trace.FactProcessor); processor != "" {
		here = fact(trace.FactSystem) + " " + processor
	}
	return slug(here + " " + fact(trace.FactDevice))
}

var (
	filler    = lazy.Regexp(`\((r|tm)\)|\bprocessor\b|\bcpu\b|\b\d+-core\b|@ *[\d.]+ *ghz`)
	separator = lazy.Regexp(`[^a-z0-9]+`)
)

func slug(text string) string {
	const maxLength = 100
	text = separator().ReplaceAllString(filler().ReplaceAllString(strings.ToLower(text), " "), "-")
	return cmp.Or(strings.Trim(text[:min(len(text), maxLength)], "-"), "unknown")
}
