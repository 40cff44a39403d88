//go:build !unix

package main

import "os"

// peakMemory is unknown: these systems keep no figure for a process that has ended.
func peakMemory(*os.ProcessState) int64 { return 0 }
