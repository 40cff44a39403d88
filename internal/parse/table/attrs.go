package table

import (
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
)

// Keys of Row.Attrs.
const (
	FusionAttr  = "fusion"
	linkingAttr = "linking"
)

// AttrColumn is a column whose text goes into Row.Attrs under a key.
type AttrColumn struct {
	Index int
	Key   string
}

// StructureColumns returns the columns that tell how layers were fused or linked.
func (h Header) StructureColumns() []AttrColumn {
	var columns []AttrColumn
	met := map[string]bool{}
	for i, name := range h.Names {
		key := StructureAttr(name)
		if key == "" {
			continue
		}
		if met[key] {
			key = name
		}
		columns, met[key] = append(columns, AttrColumn{i, key}), true
	}
	return columns
}

// StructureAttr returns the key in Row.Attrs for a column or event that tells how a layer was fused
// or linked, or "".
func StructureAttr(name string) string {
	switch key := textscan.Key(name); {
	case textscan.ContainsAny(key, "fuse", "fusion"):
		return FusionAttr
	case textscan.ContainsAny(key, "link"):
		return linkingAttr
	}
	return ""
}

// SetAttr records a cell in attrs, unless it has no value.
func SetAttr(attrs *map[string]string, key string, text []byte) {
	if IsMissing(text) {
		return
	}
	if *attrs == nil {
		*attrs = map[string]string{}
	}
	(*attrs)[key] = string(text)
}
