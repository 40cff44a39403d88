// Package slice has the two operations that the standard package slices lacks. Neither changes its argument.
package slice

import "slices"

// Where returns the items that keep accepts, in order.
func Where[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// Map returns f of every item, in order.
func Map[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
