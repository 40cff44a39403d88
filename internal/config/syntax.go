package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// parse returns the root node, or nil for a config that is empty or is not YAML.
func (d *document) parse(data []byte) *yaml.Node {
	if len(data) > MaxFileSize {
		d.fail(0, fmt.Sprintf("the config is larger than %d MiB", MaxFileSize>>20), "check that --config names the right file")
		return nil
	}
	// The YAML library reads UTF-16 too, but problemLine can split only UTF-8 into lines.
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		d.fail(0, "the config cannot be decoded: "+err.Error(), "save the file as UTF-8")
		return nil
	}
	documents, problem := decodeYAML(data)
	switch {
	case problem != "":
		d.fail(problemLine(data, problem), "this is not valid YAML: "+diag.Quote(problem), syntaxCure(problem))
		return nil
	case len(documents) == 0:
		return nil
	case len(documents) > 1:
		d.fail(documents[1].Line, "a second YAML document begins here", "remove the ---")
	}
	return documents[0].Content[0]
}

// decodeYAML returns the first two documents that are not empty, or else the library's message
// without its line number. The library has no error type for bad syntax, only this text.
func decodeYAML(data []byte) (documents []*yaml.Node, problem string) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for len(documents) < 2 {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			problem = strings.TrimPrefix(err.Error(), "yaml: ")
			if place, rest, ok := strings.Cut(problem, ": "); ok && strings.HasPrefix(place, "line ") {
				problem = rest
			}
			return nil, problem
		}
		if !isNull(node.Content[0]) {
			documents = append(documents, &node)
		}
	}
	return documents, ""
}

// problemLine finds the line of a syntax error, by a binary search for the shortest run of leading
// lines that has the same problem. The library's own line number is often missing, or points to the
// line before the enclosing block.
func problemLine(data []byte, problem string) int {
	var ends []int
	end := 0
	for line := range bytes.Lines(data) {
		end += len(line)
		ends = append(ends, end)
	}
	return 1 + sort.Search(len(ends)-1, func(i int) bool {
		_, found := decodeYAML(data[:ends[i]])
		return found == problem
	})
}

// syntaxCure chooses the advice for a message of the library. "hexdecimal" is its own spelling.
func syntaxCure(problem string) string {
	switch {
	case strings.Contains(problem, "UTF-8") || strings.Contains(problem, "control characters"):
		return "save the file as UTF-8"
	case strings.Contains(problem, "escape") || strings.Contains(problem, "hexdecimal"):
		return "put a value that has a backslash in single quotes"
	}
	return "indent evenly with spaces, and quote a value that has one of * : # [ {"
}
