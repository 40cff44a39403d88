// Package classify is the vocabulary of operator names and units that all readers share. It gives
// rows the roles and the measure that follow from their names, so no later stage knows a vendor's
// words. A reader sets the ones that only its format can tell.
//
// A baseline of format 1 stores no measures and only some roles, so its runs are classified again
// when it is opened.
package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Run adds roles and families to the rows of a valid run, and sets each measure that the reader left at
// its default. A second call changes nothing.
func Run(run *trace.Run) {
	for _, row := range run.Rows {
		row.Measure = cmp.Or(row.Measure, measureOf(run, row))
		if row.Scope.IsPart() && row.Key == "" {
			row.Key = GeneratedKey(row.Name)
		}
		if row.Scope == trace.Operator || row.Scope == trace.Kernel {
			var variant trace.Role
			row.Family, variant = familyOf(row.Type)
			// Only this package finds conversions, so a role that an older release saved does not count.
			row.Role = row.Role&^trace.Conversion | rolesOf(row)
			if isReformat(row.Name) {
				row.Role &^= trace.Fusion
			}
			row.Role |= variant
		}
	}
}

// GeneratedKey returns the name of a kernel that a compiler has generated, without the counter that any edit before
// it shifts. It is empty for any other name.
func GeneratedKey(name string) string {
	if stem := strings.TrimRight(name, "0123456789"); stem != name && strings.HasPrefix(name, "triton_") && strings.HasSuffix(stem, "_") {
		return stem
	}
	return ""
}

func measureOf(run *trace.Run, row *trace.Row) trace.Measure {
	isTime := row.Unit == trace.Microseconds
	switch unit := strings.ToLower(row.Unit); {
	case row.Value.Empty() || row.Unit == trace.Cycles:
		return trace.ClockCycles
	case isTime && (row.Derived || row.Scope == trace.Kernel || row.Scope == trace.Launched || run.AcceleratorOnly && row.Scope == trace.Operator):
		return trace.DeviceTime
	case isTime:
		return trace.HostTime
	case unit == "bytes":
		return trace.Bytes
	case strings.HasSuffix(unit, "/s") || strings.HasSuffix(unit, "/sec"):
		return trace.Rate
	}
	return trace.Number
}

var (
	boundaryNames = []string{"Input", "Output"}                           // QNN's pseudo-operators
	fusionMarks   = []string{"Fused", "fused", "Fusion", "fusion", " + "} // TensorRT joins layers' names with " + "
	syncSuffixes  = []string{                                             // CUDA's, HIP's and Level Zero's calls
		"DeviceSynchronize", "StreamSynchronize", "EventSynchronize", "CtxSynchronize", "HostSynchronize", "cudaMemcpy", "hipMemcpy", "hipMemcpyWithStream",
	}
	toHostMarks = []string{"emcpy DtoH", "emcpy Device-to-Host", "emcpy D2H", "DEVICE_TO_HOST"} // Kineto's, Nsight's and rocprof's names
)

func rolesOf(row *trace.Row) (roles trace.Role) {
	if slices.Contains(boundaryNames, row.Name) {
		roles |= trace.Boundary
	}
	if isConversion(cmp.Or(row.Family, row.Name)) {
		roles |= trace.Conversion
	}
	isMarked := func(mark string) bool { return strings.Contains(row.Type, mark) || strings.Contains(row.Name, mark) }
	if slices.ContainsFunc(fusionMarks, isMarked) {
		roles |= trace.Fusion
	}
	if row.Scope == trace.Operator && IsSync(row.Name) {
		roles |= trace.Wait | trace.Sync
	}
	if row.Scope == trace.Kernel && IsCopyToHost(row.Name) {
		roles |= trace.ToHost
	}
	return roles
}

// IsSync reports whether a call to a device's runtime returns only when the device has caught up.
func IsSync(call string) bool {
	return slices.ContainsFunc(syncSuffixes, func(suffix string) bool { return strings.HasSuffix(call, suffix) })
}

// IsCopyToHost reports whether device work of this name copies to the host's memory.
func IsCopyToHost(name string) bool {
	return slices.ContainsFunc(toHostMarks, func(mark string) bool { return strings.Contains(name, mark) })
}
