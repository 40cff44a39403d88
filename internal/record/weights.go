package record

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"

	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// locationKey is how Protocol Buffers write the key "location" of a tensor's external data, and the tag of its value.
const locationKey = "\x0a\x08location\x12"

// WeightFiles returns the files beside a model that hold its weights. A model that cannot be read has none.
func WeightFiles(model string) []string {
	file, err := os.Open(model)
	if err != nil {
		return nil
	}
	defer file.Close()
	var paths []string
	locations := bufio.NewScanner(file)
	locations.Buffer(make([]byte, 1<<20), 1<<20)
	for locations.Split(scanLocations); locations.Scan(); {
		name := filepath.FromSlash(locations.Text())
		path := filepath.Join(filepath.Dir(model), name)
		if info, err := os.Stat(path); err == nil && !info.IsDir() && filepath.IsLocal(name) {
			paths = append(paths, path)
		}
	}
	return slice.Distinct(paths)
}

// scanLocations is a bufio.SplitFunc that finds the value after each locationKey.
func scanLocations(data []byte, atEOF bool) (advance int, token []byte, _ error) {
	const longest = 4 << 10
	at := bytes.Index(data, []byte(locationKey))
	if at < 0 {
		return max(0, len(data)-len(locationKey)), nil, nil
	}
	start := at + len(locationKey)
	if !atEOF && len(data)-start < longest {
		return at, nil, nil
	}
	length, n := binary.Uvarint(data[start:])
	if n <= 0 || length > uint64(min(longest, len(data)-start-n)) {
		return start, []byte{}, nil
	}
	return start + n + int(length), data[start+n:][:length], nil
}
