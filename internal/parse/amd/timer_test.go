package amd

import (
	"testing"
)

func TestDPUNamesShifted(t *testing.T) {
	const first = dpuLayerStart<<dpuKindShift | 5<<10
	events := []mapEvent{{ID: first, Start: true, Type: "layer"}, {ID: first + 1, Start: true, Type: "layer"}}
	if !dpuNamesShifted(events, map[uint32]bool{first: true}) {
		t.Error("a last name without stamps went unnoticed")
	}
	if dpuNamesShifted(events, map[uint32]bool{first: true, first + 1: true}) {
		t.Error("a group that was stamped whole was called shifted")
	}
}
