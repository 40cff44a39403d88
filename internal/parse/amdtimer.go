package parse

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

type amdTimerFile struct {
	Header struct {
		Device     string `json:"device"`
		ClockMHz   detail `json:"clock_freq_MHz"` // a constant of the writer, not a measurement
		CycleSize  detail `json:"cycle_size"`
		BufferSize detail `json:"buffer_size"`
		Segments   detail `json:"num_buffer_segments"`
		PowerMode  string `json:"power_mode"`
	} `json:"header"`
	Records []struct {
		ID    *uint32 `json:"id"`
		Cycle *int64  `json:"cycle"`
	} `json:"record_timer_ts"`
}

// amdStamp is the NPU's cycle counter at the place in the model that id marks.
type amdStamp struct {
	id    uint32
	cycle int64
}

const amdRecordSize = 12 // bytes in the device's buffer

func sniffAMDTimer(in *input) bool { return in.hasKey("record_timer_ts") }

func readAMDTimer(in *input) ([]*trace.Run, error) {
	var file amdTimerFile
	if err := in.decodeJSON(&file); err != nil {
		return nil, err
	}
	stamps, wrapped, err := file.stamps(in)
	if err != nil {
		return nil, err
	}
	marks, err := loadAMDMarks(in, stamps)
	if err != nil {
		return nil, err
	}
	inferences, irregular := marks.split(stamps)
	if len(inferences) == 0 {
		return nil, in.fail(0, "the timer holds no whole inference", "run more inferences, or raise buffer_size under [ML_timeline_settings] in xrt.ini")
	}
	if irregular > 0 {
		in.warn(fmt.Sprintf("%d of the inferences have other stamps than the rest, and were left out", irregular))
	}
	// A buffer that went round has lost its first inferences, and the warmup with them.
	run := &trace.Run{Inferences: len(inferences), Warm: wrapped, AcceleratorOnly: true}
	if run.Rows, err = marks.rows(in, inferences); err != nil {
		return nil, err
	}
	run.SetFact(trace.FactDevice, file.Header.Device)
	run.SetFact("power mode", file.Header.PowerMode)
	if file.Header.ClockMHz > 0 {
		run.SetClock(1e6 * float64(file.Header.ClockMHz))
	}
	return []*trace.Run{run}, nil
}

// stamps returns the records in time order, and whether the ring buffer overwrote earlier ones.
func (f *amdTimerFile) stamps(in *input) (stamps []amdStamp, wrapped bool, err error) {
	switch {
	case len(f.Records) == 0:
		return nil, false, in.notATrace("the timer holds no stamps, so nothing ran in its hardware context", "check that the model ran on the NPU with profiling on")
	case f.Header.Segments > 1:
		return nil, false, in.fail(0, fmt.Sprintf("the timer joins the stamps of %d controllers, with nothing to tell them apart", f.Header.Segments.count()),
			"export the table from AI Analyzer, or give ONNX Runtime's profile")
	}
	narrow := f.Header.CycleSize != 8
	for i, record := range f.Records {
		if record.ID == nil {
			return nil, false, in.lacks(fmt.Sprintf("stamp %d", i+1), "id")
		}
		if record.Cycle == nil || *record.Cycle < 0 {
			return nil, false, in.lacks(fmt.Sprintf("stamp %d", i+1), "cycle")
		}
		if *record.ID != 0 || *record.Cycle != 0 || i == 0 { // else a slot that was never written
			stamps, narrow = append(stamps, amdStamp{*record.ID, *record.Cycle}), narrow && *record.Cycle <= math.MaxUint32
		}
	}
	// The first writers kept 32 bits, which overflow every few seconds.
	for i := 1; narrow && i < len(stamps); i++ {
		stamps[i].cycle = stamps[i-1].cycle + int64(int32(stamps[i].cycle-stamps[i-1].cycle))
	}
	byCycle := func(a, b amdStamp) int { return cmp.Compare(a.cycle, b.cycle) }
	wrapped = !slices.IsSortedFunc(stamps, byCycle) || f.Header.BufferSize > 0 && len(stamps) >= f.Header.BufferSize.count()/amdRecordSize
	slices.SortStableFunc(stamps, byCycle)
	return stamps, wrapped, nil
}

// split cuts the stamps into whole inferences. One inference may be several frames (runs of an NPU
// subgraph), so it begins only with the frame that holds the model's first layer. The buffer's
// ends cut inferences short; others with an unusual number of stamps are counted as irregular.
func (m *amdMarks) split(stamps []amdStamp) (inferences [][]amdStamp, irregular int) {
	var starts []int
	opened := -1
	for i, stamp := range stamps {
		if m.opens[stamp.id] {
			opened = i
		}
		if stamp.id == m.first && opened >= 0 {
			starts, opened = append(starts, opened), -1
		} else if stamp.id == m.first {
			starts = append(starts, i)
		}
	}
	votes, usual := map[int]int{}, 0
	for i, start := range starts {
		end := len(stamps)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		inferences = append(inferences, stamps[start:end])
		n := end - start
		if votes[n]++; votes[n] > votes[usual] || votes[n] == votes[usual] && n > usual {
			usual = n
		}
	}
	for i, inference := range inferences {
		if len(inference) != usual && i > 0 && i < len(inferences)-1 {
			irregular++
		}
	}
	return slices.DeleteFunc(inferences, func(inference []amdStamp) bool { return len(inference) != usual || usual < 2 }), irregular
}

// rows makes a sample of each layer's stamps in each inference. The total is the time in frames,
// which leaves out the CPU's work between them; without frames, the first stamp to the last.
func (m *amdMarks) rows(in *input, inferences [][]amdStamp) ([]*trace.Row, error) {
	if err := in.checkSize(len(m.layers), len(inferences)); err != nil {
		return nil, err
	}
	total := &trace.Row{Scope: trace.Total, Name: "NPU time"}
	var rows []*trace.Row
	for n, stamps := range inferences {
		began, origin := map[uint32]int64{}, stamps[0].cycle
		var inFrames, opened int64 = 0, origin
		for _, stamp := range stamps {
			if m.opens[stamp.id] {
				opened = stamp.cycle
			} else if m.closes[stamp.id] {
				inFrames, opened = inFrames+stamp.cycle-opened, stamp.cycle
			}
			began[stamp.id] = stamp.cycle
			startID, isEnd := m.startOf[stamp.id]
			start, isPaired := began[startID]
			if !isEnd || !isPaired {
				continue
			}
			delete(began, startID)
			row := m.layers[startID]
			if row.Cycles.Empty() {
				row.Cycles.Samples, row.Starts = make([]float64, len(inferences)), make([]float64, len(inferences))
				rows = append(rows, row)
			}
			if row.Cycles.Samples[n] == 0 {
				row.Starts[n] = float64(start - origin)
			}
			row.Cycles.Samples[n] += float64(stamp.cycle - start)
		}
		total.Cycles.Samples = append(total.Cycles.Samples, float64(cmp.Or(inFrames, stamps[len(stamps)-1].cycle-origin)))
	}
	return append(rows, total), nil
}
