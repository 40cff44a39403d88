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
	if text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		data = text // UTF-16 has no lines to count
	}
	documents, fault := decodeYAML(data)
	switch {
	case fault != "":
		d.fail(faultLine(data, fault), "this is not valid YAML: "+diag.Quote(fault), syntaxCure(fault))
		return nil
	case len(documents) == 0:
		return nil
	case len(documents) > 1:
		d.fail(documents[1].Line, "a second YAML document begins here", "remove the ---")
	}
	return documents[0].Content[0]
}

// decodeYAML returns the first two documents that hold anything, or the library's message without its place.
func decodeYAML(data []byte) (documents []*yaml.Node, fault string) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for len(documents) < 2 {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			fault = strings.TrimPrefix(err.Error(), "yaml: ")
			if place, rest, ok := strings.Cut(fault, ": "); ok && strings.HasPrefix(place, "line ") {
				fault = rest
			}
			return nil, fault
		}
		if !isNull(node.Content[0]) {
			documents = append(documents, &node)
		}
	}
	return documents, ""
}

// faultLine finds the line with which the fault first appears. The library's own number is often
// missing, or is that of the line before the enclosing block.
func faultLine(data []byte, fault string) int {
	var ends []int
	end := 0
	for line := range bytes.Lines(data) {
		end += len(line)
		ends = append(ends, end)
	}
	return 1 + sort.Search(len(ends)-1, func(i int) bool {
		_, found := decodeYAML(data[:ends[i]])
		return found == fault
	})
}

func syntaxCure(fault string) string {
	switch {
	case strings.Contains(fault, "UTF-8") || strings.Contains(fault, "control characters"):
		return "save the file as UTF-8"
	case strings.Contains(fault, "escape") || strings.Contains(fault, "hexdecimal"):
		return "put a value that has a backslash in single quotes"
	}
	return "indent evenly with spaces, and quote a value that has one of * : # [ {"
}
