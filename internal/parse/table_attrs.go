package parse

// Keys of Row.Attrs.
const (
	fusionAttr  = "fusion"
	linkingAttr = "linking"
)

// attrColumn is a column whose text goes into Row.Attrs under a key.
type attrColumn struct {
	index int
	key   string
}

// structureColumns returns the columns that tell how layers were fused or linked.
func (h tableHeader) structureColumns() []attrColumn {
	var columns []attrColumn
	met := map[string]bool{}
	for i, name := range h.names {
		key := structureAttr(name)
		if key == "" {
			continue
		}
		if met[key] {
			key = name
		}
		columns, met[key] = append(columns, attrColumn{i, key}), true
	}
	return columns
}

// structureAttr returns the key in Row.Attrs for a column or event that tells how a layer was fused
// or linked, or "".
func structureAttr(name string) string {
	switch key := headerKey(name); {
	case containsAny(key, "fuse", "fusion"):
		return fusionAttr
	case containsAny(key, "link"):
		return linkingAttr
	}
	return ""
}

// setAttr records a cell in attrs, unless it has no value.
func setAttr(attrs *map[string]string, key string, text []byte) {
	if isMissing(text) {
		return
	}
	if *attrs == nil {
		*attrs = map[string]string{}
	}
	(*attrs)[key] = string(text)
}
