package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// deferFirstCollection lets the heap reach 32 MB, not 4, before the first garbage collection.
// A usual comparison then needs none, which saves a quarter of its time. After that one the
// usual pace returns, so large inputs take no more memory.
func deferFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(800)
	// The object holds a pointer so that it is not batched with live ones.
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
