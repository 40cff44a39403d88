package textscan

import "testing"

func TestJobPrefixesAreRemoved(t *testing.T) {
	for _, prefix := range []string{
		"", "2026-05-31T10:31:13.0221234Z ", "bench\tRun it\t2026-05-31T10:31:13.0221234Z ", "bench\tRun it\t\ufeff2026-05-31T10:31:13.0221234Z ",
		"2026-05-31T10:31:13.022123Z 01O ", "[2026-05-31T10:31:13.022Z] ", "10:31:13 ", "10:31:13  #12 3.456 ", "bench-1  | ", "#12 3.456 ", "2026-05-31T10:31:13.022Z #12 3.456 ",
	} {
		for _, line := range []string{"\t CONV_2D\t 1.5\t[a]:0", "05-31 10:31:13.022 217 218 I tflite  : text", "12.345 217 218 I tflite  : text", ""} {
			if got := WithoutJobPrefix(prefix + line); got != line {
				t.Errorf("%q: got %q", prefix+line, got)
			}
		}
	}
}
