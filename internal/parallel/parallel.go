// Package parallel spreads work on the rows of a large model over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// minItems is the number of items from which another goroutine is worth starting.
const minItems = 32

// Map returns f of every item, in order. f must be safe to call from several goroutines.
func Map[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	workers := max(1, min(runtime.GOMAXPROCS(0), len(items)/minItems))
	var group sync.WaitGroup
	work := func(worker int) {
		for i := worker * len(items) / workers; i < (worker+1)*len(items)/workers; i++ {
			out[i] = f(items[i])
		}
	}
	for worker := 1; worker < workers; worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
	return out
}

// Each returns f of every index below n, in order. It is for items that are each worth a goroutine, such as files.
func Each[U any](n int, f func(int) U) []U {
	out := make([]U, n)
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				out[i] = f(i)
			}
		})
	}
	group.Wait()
	return out
}
