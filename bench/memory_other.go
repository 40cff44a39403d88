//go:build !unix

package main

import "os"

// peakMemory returns 0, because these systems keep no figure for a process that has exited.
func peakMemory(*os.ProcessState) int64 { return 0 }
