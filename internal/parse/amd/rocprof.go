package amd

import (
	"bytes"
	"strconv"

	"github.com/optrace-gate/optrace-gate/internal/parse/capture"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Rocprof is the kernel statistics or the kernel trace of rocprof, in any of its three versions.
var Rocprof = source.Format{Name: "rocprof", Sniff: sniffRocprof, Read: readRocprof, Rank: rankRocprofFile}

const rocprofCure = "give the *_kernel_stats.csv of `rocprofv3 --kernel-trace --stats --output-format csv`, or the results.stats.csv of `rocprof --stats`"

func isRocprofStats(h table.Header) bool {
	return h.Has("name", "calls", "totaldurationns") && h.Column("averagens", "percentage") >= 0
}

func isRocprofHeader(h table.Header) bool {
	return isRocprofStats(h) || h.Has("kernelname", "starttimestamp", "endtimestamp") || h.Has("kernelname", "beginns", "endns") ||
		h.Has("kernelname", "gpuid", "durationns")
}

func sniffRocprof(in *source.Input) bool {
	return capture.HasHeader(in, isRocprofHeader, "TotalDurationNs", "Start_Timestamp", "BeginNs")
}

func readRocprof(in *source.Input) ([]*trace.Run, error) {
	opened, err := table.Open(in, isRocprofHeader, rocprofCure)
	if err != nil {
		return nil, err
	}
	t := capture.Table{Table: opened, Device: trace.GPU}
	if isRocprofStats(t.Header) {
		return readRocprofStats(t)
	}
	return readDispatches(t)
}

func readRocprofStats(t capture.Table) ([]*trace.Run, error) {
	notKernels := t.In.Companion("these statistics of rocprof are of host calls, copies or whole domains, and not of kernels", rocprofCure)
	if isNamedAsOtherStats(t.In.Path) {
		return nil, notKernels
	}
	time, err := t.TimeColumn("totalduration", capture.Nanosecond)
	if err != nil {
		return nil, err
	}
	name, calls, percent := t.Column("name"), t.Column("calls"), t.Column("percentage")
	var shares capture.Shares
	hasKernel := false
	add := func(b *capture.Builder) (err error) {
		if name == 0 && bytes.ContainsAny(t.Cell(0), "<(") { // early versions do not quote a kernel's signature
			t.JoinFirstCells()
		}
		if err := t.CheckWidth(); err != nil {
			return err
		}
		line := capture.Line{Name: t.Cell(name), Key: withoutDescriptor(t.Cell(name))}
		if line.Time, err = t.Time(time); err != nil {
			return err
		}
		if line.Calls, err = t.Count(calls); err != nil {
			return err
		}
		if err := shares.Add(t, percent, line.Time); err != nil {
			return err
		}
		hasKernel = hasKernel || !notAKernel().Match(line.Name)
		_, err = t.AddKernel(b, line)
		return err
	}
	runs, err := t.ReadRuns(add, func(b *capture.Builder) (*trace.Run, error) {
		defer func() { shares, hasKernel = capture.Shares{}, false }()
		if !hasKernel && !b.Empty() {
			return nil, nil
		}
		return b.Finish(nil), shares.Check(t)
	})
	if err == nil && len(runs) == 0 {
		return nil, notKernels
	}
	return runs, err
}

// readDispatches reads a table that has a row for each launch, or for each launch and counter.
func readDispatches(t capture.Table) ([]*trace.Run, error) {
	name, dispatch, byCounter := t.Column("kernelname"), t.Column("dispatchid"), t.Has("countername")
	start, end, duration := t.Column("starttimestamp", "beginns"), t.Column("endtimestamp", "endns"), t.Column("durationns")
	var launch, previous []byte
	add := func(b *capture.Builder) (err error) {
		if err := t.CheckWidth(); err != nil {
			return err
		}
		if byCounter {
			previous, launch = launch, append(append(append(previous[:0], t.Cell(dispatch)...), 0), t.Cell(start)...)
			if bytes.Equal(launch, previous) && !b.Empty() {
				return nil
			}
		}
		line := capture.Line{Name: t.Cell(name), Key: withoutDescriptor(t.Cell(name)), Calls: 1}
		if duration >= 0 {
			line.Time, err = t.Time(capture.TimeColumn{Index: duration, Scale: capture.Nanosecond})
		} else {
			line.Time, err = timeBetween(t, start, end)
		}
		if err == nil {
			_, err = t.AddKernel(b, line)
		}
		return err
	}
	return t.ReadRuns(add, func(b *capture.Builder) (*trace.Run, error) { return b.Finish(nil), nil })
}

// timeBetween subtracts two timestamps as integers, since a float64 cannot hold them.
func timeBetween(t capture.Table, start, end int) (float64, error) {
	var stamps [2]uint64
	for i, column := range [2]int{start, end} {
		var err error
		if stamps[i], err = strconv.ParseUint(string(t.Cell(column)), 10, 64); err != nil {
			return 0, t.FailCell(column, "is not a whole number of nanoseconds", "give the file as rocprof wrote it; a spreadsheet rounds timestamps")
		}
	}
	if stamps[1] < stamps[0] || stamps[0] == 0 && stamps[1] == 0 {
		return 0, t.FailCell(end, "is not a time after the launch's start", "check that the file is complete, and recorded with timestamps")
	}
	return float64(stamps[1]-stamps[0]) / 1000, nil
}

// withoutDescriptor removes the ending that version 1 gives a kernel's name, and version 3 does not.
func withoutDescriptor(name []byte) []byte {
	for _, ending := range [...]string{" [clone .kd]", " (.kd)", ".kd"} {
		name = bytes.TrimSuffix(name, []byte(ending))
	}
	return name
}
