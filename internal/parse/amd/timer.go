package amd

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Timer is record_timer_ts.json, the NPU's cycle counter at the start and end of each layer.
var Timer = source.Format{Name: "amd-timer", Sniff: sniffTimer, Read: readTimer, Companions: nameMaps}

type timerFile struct {
	Header struct {
		Device     string            `json:"device"`
		ClockMHz   jsonscan.Optional `json:"clock_freq_MHz"` // a constant of the writer, not a measurement
		CycleSize  jsonscan.Optional `json:"cycle_size"`
		BufferSize jsonscan.Optional `json:"buffer_size"`
		Segments   jsonscan.Optional `json:"num_buffer_segments"`
		PowerMode  string            `json:"power_mode"`
	} `json:"header"`
	Records []struct {
		ID    *uint32 `json:"id"`
		Cycle *int64  `json:"cycle"`
	} `json:"record_timer_ts"`
}

// timestamp is the NPU's cycle counter at the place in the model that id marks.
type timestamp struct {
	id    uint32
	cycle int64
}

const recordSize = 12 // bytes in the device's buffer

func sniffTimer(in *source.Input) bool { return jsonscan.HasKey(in, "record_timer_ts") }

func readTimer(in *source.Input) ([]*trace.Run, error) {
	var file timerFile
	if err := jsonscan.Decode(in, &file); err != nil {
		return nil, err
	}
	stamps, wrapped, err := file.stamps(in)
	if err != nil {
		return nil, err
	}
	ids, err := loadStampIDs(in, stamps)
	if err != nil {
		return nil, err
	}
	inferences, irregular := ids.split(stamps)
	if len(inferences) == 0 {
		return nil, in.Fail(0, "the timer holds no complete inference", "run more inferences, or raise buffer_size under [ML_timeline_settings] in xrt.ini")
	}
	if irregular > 0 {
		in.Warn(fmt.Sprintf("%d of the inferences have an unusual number of timestamps and were left out", irregular))
	}
	// A ring buffer that has wrapped has lost its first inferences, and so the warmup too.
	run := &trace.Run{Inferences: len(inferences), Warm: wrapped, AcceleratorOnly: true}
	if run.Rows, err = ids.rows(in, inferences); err != nil {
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
func (f *timerFile) stamps(in *source.Input) (stamps []timestamp, wrapped bool, err error) {
	switch {
	case len(f.Records) == 0:
		return nil, false, in.Companion("the timer holds no timestamps, so nothing ran in its hardware context", "check that the model ran on the NPU with profiling on")
	case f.Header.Segments > 1:
		return nil, false, in.Fail(0, fmt.Sprintf("the timer mixes the timestamps of %d controllers, which cannot be told apart", f.Header.Segments.Int()),
			"export the table from AI Analyzer, or give ONNX Runtime's profile")
	}
	narrow := f.Header.CycleSize != 8
	for i, record := range f.Records {
		if record.ID == nil {
			return nil, false, in.MissingField(fmt.Sprintf("stamp %d", i+1), "id")
		}
		if record.Cycle == nil || *record.Cycle < 0 {
			return nil, false, in.MissingField(fmt.Sprintf("stamp %d", i+1), "cycle")
		}
		if *record.ID != 0 || *record.Cycle != 0 || i == 0 { // all zeros is an unwritten slot
			stamps, narrow = append(stamps, timestamp{*record.ID, *record.Cycle}), narrow && *record.Cycle <= math.MaxUint32
		}
	}
	// Early versions stored 32-bit counters, which overflow every few seconds.
	for i := 1; narrow && i < len(stamps); i++ {
		stamps[i].cycle = stamps[i-1].cycle + int64(int32(stamps[i].cycle-stamps[i-1].cycle))
	}
	byCycle := func(a, b timestamp) int { return cmp.Compare(a.cycle, b.cycle) }
	wrapped = !slices.IsSortedFunc(stamps, byCycle) || f.Header.BufferSize > 0 && len(stamps) >= f.Header.BufferSize.Int()/recordSize
	slices.SortStableFunc(stamps, byCycle)
	return stamps, wrapped, nil
}

// split cuts the stamps into complete inferences. One inference may have several frames (runs of an NPU
// subgraph), so it begins only at the frame that holds the model's first layer.
//
// An inference with an unusual number of stamps is dropped. That is expected at either end of the buffer;
// anywhere else it is counted as irregular.
func (m *stampIDs) split(stamps []timestamp) (inferences [][]timestamp, irregular int) {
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
	return slices.DeleteFunc(inferences, func(inference []timestamp) bool { return len(inference) != usual || usual < 2 }), irregular
}

// rows returns a row for each layer, with a sample for each inference, and the total. The total is the
// time inside frames, which excludes the CPU's work between them. Without frames it runs from the first
// stamp to the last.
func (m *stampIDs) rows(in *source.Input, inferences [][]timestamp) ([]*trace.Row, error) {
	if err := in.CheckSize(len(m.layers), len(inferences)); err != nil {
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
