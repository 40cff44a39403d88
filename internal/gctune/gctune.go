// Package gctune adjusts the garbage collector for a process that is usually short-lived.
package gctune

import (
	"os"
	"runtime"
	"runtime/debug"
)

// DelayFirstCollection lets the heap reach 32 MB, instead of 4, before the first garbage collection.
// A typical comparison then needs no collection, which saves a quarter of its time. The first
// collection restores the normal setting, so large inputs take no more memory.
func DelayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	normal := debug.SetGCPercent(800)
	// The cleanup runs when this object is collected. The object holds a pointer because the
	// runtime packs tiny pointer-free objects together, and a live neighbour would keep it alive.
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, normal)
}
