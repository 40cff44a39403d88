//go:build !windows && !darwin

package machine

import (
	"io"
	"os"
	"strings"
)

// Processor returns the model of the first processor, or "". On Arm, Linux gives only the numbers of its maker
// and its part.
func Processor() string {
	file, err := os.Open("/proc/cpuinfo")
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, 1024)) // the rest is about other cores, and is slow to read
	first, _, _ := strings.Cut(string(text), "\n\n")
	var words []string
	for line := range strings.Lines(first) {
		switch key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) {
		case "model name", "CPU implementer", "CPU part":
			words = append(words, value)
		}
	}
	return strings.Join(words, " ")
}
