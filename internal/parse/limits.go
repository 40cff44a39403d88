package parse

import (
	"bufio"
	"fmt"
	"io"
)

// The limits lie well above real use, and keep any input within about 1 GB of memory.
// docs/limits.md states them for users.
const (
	maxLine    = 16 << 20    // bytes in a line of a table or text, or in one JSON string or event
	maxLines   = 100_000_000 // lines of a table or text, so that a flood of empty ones ends in seconds
	maxDepth   = 1000        // JSON arrays and objects inside one another
	maxRows    = 500_000     // distinct rows in a file
	maxSamples = 40_000_000  // rows times inferences: each is a float64, whether the row ran or not
	maxNames   = 128 << 20   // bytes in all the distinct names of a file
	maxEvents  = 12_000_000  // trace events that must be held until the file ends, where an inference counts as four
	maxNesting = 100_000     // spans inside one another
	maxWhole   = 64 << 20    // bytes in a file of a format whose text is kept: a summary
	maxValues  = 4_000_000   // JSON values in such a file, where an object or a null counts as four

	// maxSheetSamples is for plain tables and AI Analyzer, whose samples grow in place and are copied.
	maxSheetSamples = maxSamples / 4

	// An archive may unpack to freeUnpacked bytes, and to maxRatio more for each of its own, up to
	// maxUnpacked. Real traces pack 10 to 50 times, so a small bomb is refused early.
	maxUnpacked  = 32 << 30
	freeUnpacked = 512 << 20
	maxRatio     = 200
	maxWindow    = 128 << 20 // of zstd: what its own tool accepts without a flag
)

const (
	recordAgain = "record the trace again"
	checkFile   = "check that this is the file that the profiler wrote"
	recordLess  = "record fewer inferences, or a part of the model"
)

// checkSize refuses a file that has too many rows, or too many samples over all its rows.
// Call it before making room for them.
func (in *input) checkSize(rows, inferences int) error {
	switch {
	case rows > maxRows:
		return in.fail(0, fmt.Sprintf("the file has more than the limit of %d distinct rows", maxRows),
			"check that names do not hold a counter or a time, or profile a part of the model")
	case int64(rows)*int64(inferences) > maxSamples:
		return in.fail(0, fmt.Sprintf("%d rows in %d inferences are more than the limit of %d samples", rows, inferences, maxSamples), recordLess)
	}
	return nil
}

// tooLong refuses a line, or what else is named, of more than maxLine bytes.
func (in *input) tooLong(line int, what string) error {
	return in.fail(line, fmt.Sprintf("%s is longer than the limit of %d MiB", what, maxLine>>20), checkFile)
}

func (in *input) tooManyNames() error {
	return in.fail(0, fmt.Sprintf("the names and labels in the file are more than the limit of %d MiB", maxNames>>20), recordLess)
}

// limitWhole stops the input after maxWhole bytes. A reader that keeps much of its text calls it first.
func (in *input) limitWhole() {
	in.reader = bufio.NewReader(&wholeLimit{in: in, r: in.reader})
}

type wholeLimit struct {
	in    *input
	r     io.Reader
	count int
}

func (l *wholeLimit) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.count += n; l.count > maxWhole {
		return 0, l.in.stop(l.in.fail(0, fmt.Sprintf("the file is larger than this format's limit of %d MiB", maxWhole>>20), recordLess))
	}
	return n, err
}
