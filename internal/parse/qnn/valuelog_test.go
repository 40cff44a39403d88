package qnn

import (
	"slices"
	"testing"
)

func TestValueLog(t *testing.T) {
	want := slices.Repeat([]float64{0, 1, 63, 64, 0.5, 1<<32 - 2, 1<<32 - 1, 1 << 32, -1, 1 << 53, 1e18, 3755250}, 1000)
	var log valueLog
	for part := range slices.Chunk(want, 5) {
		log.append(part...)
	}
	got, reader := make([]float64, len(want)), log.reader()
	for part := range slices.Chunk(got, 7) {
		reader.read(part)
	}
	if !slices.Equal(got, want) {
		t.Error("the numbers read are not those written")
	}
}
