package amd

import (
	"path/filepath"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
)

var (
	// notAKernel matches the rows of the other statistics, which have the same header as those of kernels:
	// host calls, copies and domains.
	notAKernel = lazy.Regexp(`^(?:_*hip[A-Z]\w*|hsa_\w+|hsaKmt\w+|roctx[A-Z]\w*|Copy(?:Host|Device)To\w+|async-copy.*|` +
		`(?:MEMORY_COPY|MEMORY_ALLOCATION|SCRATCH_MEMORY|KERNEL_DISPATCH|[A-Z_]+_API)[A-Z_]*)$`)
	// otherStatsFile is needed as well, since ranges have whatever names the user gave them.
	otherStatsFile = lazy.Regexp(`(?:^|[._])(?:hip|hsa|kfd|copy|api|domain|scratch_memory|memory_allocation)_stats\.csv$`)

	version3File = lazy.Regexp(`^(?:(.*?)_)??(kernel_stats\.csv|kernel_trace\.csv|counter_collection\.csv|agent_info\.csv|results\.(?:json|db|pftrace)|` +
		`(?:[a-z]+_api|domain|memory_copy|memory_allocation|scratch_memory)_(?:stats|trace)\.csv)$`)
	version1File = lazy.Regexp(`^(.+?)\.(stats\.csv|csv|json|db|sysinfo\.txt|memcopy_info\.csv|(?:hip|hsa|kfd|copy)_stats\.csv)$`)
)

func isNamedAsOtherStats(path string) bool {
	return otherStatsFile().MatchString(source.UnpackedName(filepath.Base(path)))
}

// rankRocprofFile ranks the files that one run of rocprof writes. The statistics come
// first, since their percentages show whether they are complete.
func rankRocprofFile(name string) (run string, rank int) {
	m := version3File().FindStringSubmatch(name)
	if m == nil || m[2] == "results.json" && m[1] == "" { // that is version 1's default name
		m = version1File().FindStringSubmatch(name)
	}
	if m == nil {
		return "", 0
	}
	switch m[2] {
	case "kernel_stats.csv", "stats.csv":
		return m[1], 1
	case "kernel_trace.csv", "csv":
		return m[1], 2
	case "counter_collection.csv":
		return m[1], 3
	}
	return m[1], 4
}
