package source

import (
	"bufio"
	"fmt"
	"io"
)

// The limits are well above real use, and keep any input within about 1 GB of memory.
// docs/reference/limits.md states them for users.
const (
	MaxLine         = 16 << 20    // bytes in a line of a table or text, or in one JSON string or event
	MaxLines        = 100_000_000 // lines of a table or text, so that even endless empty lines fail in seconds
	MaxJSONDepth    = 1000        // JSON arrays and objects inside one another
	MaxRows         = 500_000     // distinct rows in a file
	MaxSamples      = 40_000_000  // rows times inferences: each is a float64, whether the row ran or not
	MaxNameBytes    = 128 << 20   // bytes in all the distinct names of a file
	MaxEvents       = 12_000_000  // trace events that must be held until the file ends, where an inference counts as four
	MaxNesting      = 100_000     // spans inside one another
	maxSummaryBytes = 64 << 20    // bytes in a summary, whose text is held in memory
	MaxJSONValues   = 4_000_000   // JSON values in such a file, where an object or a null counts as four

	// MaxSheetSamples is lower, as the samples of plain tables and AI Analyzer are grown and then copied.
	MaxSheetSamples = MaxSamples / 4

	// An archive may unpack to freeUnpacked bytes plus maxRatio times its own size, up to maxUnpacked.
	// Real traces compress 10 to 50 times, so a small decompression bomb is refused early.
	maxUnpacked  = 32 << 30
	freeUnpacked = 512 << 20
	maxRatio     = 200
	maxWindow    = 128 << 20 // zstd's window: the most that its own tool accepts without a flag
)

// The cures that many errors share.
const (
	RecordAgain = "record the trace again"
	CheckFile   = "check that this is the file that the profiler wrote"
	RecordLess  = "record fewer inferences, or a part of the model"
)

// CheckSize refuses a file that has too many rows, or too many samples in all its rows. Call it before
// allocating them.
func (in *Input) CheckSize(rows, inferences int) error {
	switch {
	case rows > MaxRows:
		return in.Fail(0, fmt.Sprintf("the file has more than the limit of %d distinct rows", MaxRows),
			"check that names do not hold a counter or a time, or profile a part of the model")
	case int64(rows)*int64(inferences) > MaxSamples:
		return in.Fail(0, fmt.Sprintf("%d rows in %d inferences are more than the limit of %d samples", rows, inferences, MaxSamples), RecordLess)
	}
	return nil
}

// TooLong returns the error for something of more than MaxLine bytes, such as "the line".
func (in *Input) TooLong(line int, what string) error {
	return in.Fail(line, fmt.Sprintf("%s is longer than the limit of %d MiB", what, MaxLine>>20), CheckFile)
}

// TooManyNames returns the error for a file whose names take more than MaxNameBytes.
func (in *Input) TooManyNames() error {
	return in.Fail(0, fmt.Sprintf("the names and labels in the file are more than the limit of %d MiB", MaxNameBytes>>20), RecordLess)
}

// LimitToSummarySize stops the input after maxSummaryBytes. A reader that keeps much of its text in
// memory calls it first.
func (in *Input) LimitToSummarySize() {
	in.Reader = bufio.NewReader(&sizeLimiter{in: in, r: in.Reader})
}

type sizeLimiter struct {
	in    *Input
	r     io.Reader
	count int
}

func (l *sizeLimiter) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.count += n; l.count > maxSummaryBytes {
		return 0, l.in.Stop(l.in.Fail(0, fmt.Sprintf("the file is larger than this format's limit of %d MiB", maxSummaryBytes>>20), RecordLess))
	}
	return n, err
}
