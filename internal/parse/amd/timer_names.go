package amd

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/opname"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// In the INT8 (DPU) flow an id holds a kind, a group of layers and an index within the group.
// The other flows count from 0.
const (
	dpuKindShift  = 20
	dpuLayerEnd   = 2
	dpuLayerStart = 3
	dpuFrameOpen  = 10 << dpuKindShift
	dpuFrameClose = 11 << dpuKindShift
	dpuIndexMask  = 0x3FF // this index marks a layer with no code of its own, which is never stamped
)

// The name maps of the INT8 flow and of DynamicDispatch.
const (
	dpuMap      = "dpu_timestamp_info.json"
	dispatchMap = "dd_timestamp_info.json"
)

// nameMaps lists the files that the timer's reader may open.
var nameMaps = []string{dpuMap, dispatchMap}

// stampIDs says what the ids of a timer's stamps mean.
type stampIDs struct {
	layers        map[uint32]*trace.Row // by the id of their start
	startOf       map[uint32]uint32     // maps the id of a layer's end to the id of its start
	opens, closes map[uint32]bool       // the ids that open and close a frame
	first         uint32                // an id that occurs once in each inference, in its first frame
}

type mapEvent struct {
	ID         uint32 `json:"id"`
	Name       string `json:"name"`
	OpType     string `json:"op_type"`
	Start      bool   `json:"start"`
	Type       string `json:"type"`
	Parent     any    `json:"parent"`
	Properties []struct {
		Name  string `json:"name"`
		Value any    `json:"value"`
	} `json:"properties"`
}

// loadStampIDs reads the name map beside the timer. Outside the INT8 flow the map is optional: id 0 then
// starts each execution, and only totals are known.
func loadStampIDs(in *source.Input, stamps []timestamp) (*stampIDs, error) {
	m := &stampIDs{layers: map[uint32]*trace.Row{}, startOf: map[uint32]uint32{}, opens: map[uint32]bool{}, closes: map[uint32]bool{}}
	recorded, name, isDPU := map[uint32]bool{}, dispatchMap, false
	for _, stamp := range stamps {
		recorded[stamp.id], isDPU = true, isDPU || stamp.id>>dpuKindShift == dpuLayerStart
	}
	if isDPU {
		name, m.opens[dpuFrameOpen], m.closes[dpuFrameClose] = dpuMap, true, true
	}
	events, err := readNameMap(in, name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && isDPU:
		return nil, in.Fail(0, "the timer has no layer names, and no "+name+" lies beside it", "keep the two files of a run together, in a directory of their own")
	case errors.Is(err, fs.ErrNotExist):
		in.Warn("no name map lies beside the timer, so only the whole model is judged; for layers, export the table from AI Analyzer")
		return m, nil
	case err != nil:
		return nil, err
	}
	if !nameMapFits(events, recorded, isDPU) {
		return nil, in.Fail(0, "the timer's layers do not match the "+name+" beside it", "use the map that the same run wrote; each build of a model has its own")
	}
	m.pairLayers(events, recorded)
	if isDPU && dpuNamesShifted(events, recorded) {
		in.Warn("a group of layers in " + name + " lists one more layer than was timed, so a time may belong to the layer after the one named")
	}
	return m, nil
}

func readNameMap(in *source.Input, name string) ([]mapEvent, error) {
	if in.Options.Beside == nil {
		return nil, fs.ErrNotExist
	}
	path := filepath.Join(filepath.Dir(in.Path), name)
	r, err := in.Options.Beside(name)
	if err != nil {
		return nil, &diag.Error{File: path, Cause: "the name map cannot be opened", Cure: "check that it is a file that you may read", Err: err}
	}
	defer r.Close()
	var file struct {
		Events []mapEvent `json:"events"`
	}
	beside := source.Open(path, r, in.Options)
	if err = beside.CheckContent(); err == nil {
		err = jsonscan.Decode(beside, &file)
	}
	return file.Events, cmp.Or(beside.Err, err)
}

// nameMapFits reports whether nearly all the stamped layers are in the map. Ids are short hashes, so even
// another model's map matches a few of them.
func nameMapFits(events []mapEvent, recorded map[uint32]bool, isDPU bool) bool {
	listed := map[uint32]bool{}
	for _, event := range events {
		listed[event.ID] = true
	}
	all, named := 0, 0
	for id := range recorded {
		if kind := id >> dpuKindShift; !isDPU || kind == dpuLayerStart || kind == dpuLayerEnd {
			if all++; listed[id] {
				named++
			}
		}
	}
	return 100*named >= 95*all
}

// pairLayers pairs each layer's start in the map with the end of the same name that follows it.
func (m *stampIDs) pairLayers(events []mapEvent, recorded map[uint32]bool) {
	open, anchored := map[string]uint32{}, false
	for _, event := range events {
		switch isLayer := event.Type == "layer"; {
		case !recorded[event.ID] || !isLayer && event.Type != "subgraph":
			continue
		case !isLayer:
			m.opens[event.ID], m.closes[event.ID] = event.Start, !event.Start
		case event.Start:
			open[event.Name], m.layers[event.ID] = event.ID, event.row()
		default:
			if start, ok := open[event.Name]; ok {
				m.startOf[event.ID] = start
			}
		}
		if event.Start && !anchored {
			m.first, anchored = event.ID, true
		}
	}
}

func (e *mapEvent) row() *trace.Row {
	row := &trace.Row{Scope: trace.Operator, Name: opname.TrimVAIPCounter(e.Name), Node: trace.Node{Type: e.OpType, Device: trace.NPU}}
	row.Partition, _ = e.Parent.(string)
	for _, property := range e.Properties {
		switch property.Name {
		case "shape":
			row.Shape = fmt.Sprint(property.Value)
		case "dtype":
			row.Precision = fmt.Sprint(property.Value)
		}
	}
	return row
}

// dpuNamesShifted reports whether a group that ran lists a layer after its last stamped one.
// The device then seems to have skipped the group's upload, which moves every index by one.
func dpuNamesShifted(events []mapEvent, recorded map[uint32]bool) bool {
	return slices.ContainsFunc(events, func(e mapEvent) bool {
		index := e.ID & dpuIndexMask
		return e.Type == "layer" && e.Start && index > 0 && index != dpuIndexMask && !recorded[e.ID] && recorded[e.ID-1]
	})
}
