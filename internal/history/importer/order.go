package importer

import "slices"

// mergeOrders returns one order of all the commits that keeps each of the given orders, in which only a
// commit's first place counts. Where they leave a choice or contradict each other, the order of preferred
// decides, which lists each commit once.
func mergeOrders(preferred []int32, orders [][]int32) (merged []int32, contradicted bool) {
	n := len(preferred)
	rank := make([]int32, n) // all else is indexed by rank
	for r, commit := range preferred {
		rank[commit] = int32(r)
	}
	next, waiting, seenIn := make([][]int32, n), make([]int, n), make([]int, n)
	for i, order := range orders {
		previous := int32(-1)
		for _, commit := range order {
			if r := rank[commit]; seenIn[r] != i+1 {
				if previous >= 0 {
					next[previous] = append(next[previous], r)
					waiting[r]++
				}
				previous, seenIn[r] = r, i+1
			}
		}
	}
	var ready []int32 // ascending
	for r, count := range waiting {
		if count == 0 {
			ready = append(ready, int32(r))
		}
	}
	for stuck := int32(0); len(merged) < n; {
		if len(ready) == 0 {
			for waiting[stuck] <= 0 {
				stuck++
			}
			ready, waiting[stuck], contradicted = append(ready, stuck), 0, true
		}
		r := ready[0]
		ready, merged = ready[1:], append(merged, preferred[r])
		for _, later := range next[r] {
			if waiting[later]--; waiting[later] == 0 {
				at, _ := slices.BinarySearch(ready, later)
				ready = slices.Insert(ready, at, later)
			}
		}
	}
	return merged, contradicted
}
