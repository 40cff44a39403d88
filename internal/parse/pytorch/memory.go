package pytorch

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/optrace-gate/optrace-gate/internal/parse/events"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// memoryEvent is written for each allocation and each release, with profile_memory=True.
const memoryEvent = "[memory]"

var memoryKeys = [...]string{"Total Allocated", "Bytes", "Device Type", "Device Id"}

// memory holds the changes in what the allocators have handed out.
type memory struct {
	changes []change
	devices map[string]int // their numbers, by type and id
	key     []byte
	// onDevice means that an allocator other than the host's has been seen. The host's is then left out.
	onDevice bool
}

type change struct {
	time          int64
	before, after int64 // the bytes in use
	device        int
}

// readMemory keeps a change. Old versions do not give the total, and their events are skipped: a sum of
// the changes would miss everything that was allocated earlier.
func (t *timeline) readMemory() error {
	const hostType, sizeBits, mostDevices = "0", 50, 256
	var args [len(memoryKeys)][]byte
	if err := t.PickArgs(memoryKeys[:], args[:]); err != nil {
		return err
	}
	total, err := strconv.ParseInt(string(jsonscan.Digits(args[0])), 10, sizeBits)
	m, onDevice := &t.memory, args[2] != nil && string(jsonscan.Digits(args[2])) != hostType
	if known := err == nil && total >= 0; !known || m.onDevice && !onDevice {
		return nil
	}
	time, err := t.Start()
	if err != nil {
		return err
	}
	if m.devices == nil || onDevice && !m.onDevice {
		t.Budget.HoldEvents(-len(m.changes))
		*m = memory{devices: map[string]int{}, onDevice: onDevice}
	}
	m.key = append(append(append(m.key[:0], args[2]...), 0), args[3]...)
	device, known := m.devices[string(m.key)]
	if !known {
		if device = len(m.devices); device == mostDevices {
			return t.Fail("the memory events name more than the limit of "+strconv.Itoa(mostDevices)+" devices", source.CheckFile)
		}
		m.devices[string(m.key)] = device
		t.Budget.AddName(len(m.key))
	}
	bytes, _ := strconv.ParseInt(string(jsonscan.Digits(args[1])), 10, sizeBits) // if it is missing, only the total counts
	m.changes = append(m.changes, change{time, max(total-bytes, 0), total, device})
	t.Budget.HoldEvents(1)
	return nil
}

// peakRow returns, for each step, the most that any one device had in use. It is nil without changes.
func (m *memory) peakRow(steps []events.Span) *trace.Row {
	if len(m.changes) == 0 {
		return nil
	}
	slices.SortStableFunc(m.changes, func(a, b change) int { return cmp.Compare(a.time, b.time) })
	inUse := make([]int64, len(m.devices))
	for _, c := range slices.Backward(m.changes) {
		inUse[c.device] = c.before
	}
	peaks, rest := make([]float64, len(steps)), m.changes
	for i, step := range steps {
		for ; len(rest) > 0 && rest[0].time < step.Start; rest = rest[1:] {
			inUse[rest[0].device] = rest[0].after
		}
		peak := slices.Max(inUse)
		for ; len(rest) > 0 && rest[0].time < step.End(); rest = rest[1:] {
			inUse[rest[0].device], peak = rest[0].after, max(peak, rest[0].after)
		}
		peaks[i] = float64(peak)
	}
	return summary.SizeRow(trace.PeakMemory, summary.Samples(peaks...))
}
