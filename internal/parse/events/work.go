package events

import "slices"

// Work is what a row did in one inference. It is zero if the row did not run.
type Work struct {
	Link  uint32 // of its first span
	Calls uint32
}

// workLog holds a row's Work for each inference. Most rows do the same work every time, so it makes
// a list only when two inferences differ.
type workLog struct {
	count         int  // inferences so far, while there is no list
	earlier, last Work // of all but the last of those, and of the last
	list          []Work
}

// NoteWork counts one execution towards the row's Work.
func (t *Tally) NoteWork(row *Row, inference int, link uint32) {
	w := &row.work
	if w.list == nil {
		switch {
		case inference == w.count-1:
			w.last.Calls++
			return
		case inference == w.count && (w.count <= 1 || w.last == w.earlier):
			w.count, w.earlier, w.last = w.count+1, w.last, Work{link, 1}
			return
		case !t.Budget.AddSamples(w.count):
			return
		case w.count > 0:
			w.list = append(slices.Repeat([]Work{w.earlier}, w.count-1), w.last)
		}
	}
	if more := inference + 1 - len(w.list); more > 0 {
		if !t.Budget.AddSamples(more) {
			return
		}
		w.list = append(w.list, make([]Work, more)...)
	}
	work := &w.list[inference]
	if work.Calls++; work.Calls == 1 {
		work.Link = link
	}
}

// WorkAt returns what NoteWork has counted for an inference.
func (r *Row) WorkAt(inference int) Work {
	switch w := &r.work; {
	case inference < len(w.list):
		return w.list[inference]
	case inference == w.count-1:
		return w.last
	case inference < w.count:
		return w.earlier
	}
	return Work{}
}

// WorkVaries reports whether the row's Work differs between any of the inferences.
func (r *Row) WorkVaries(inferences []int) bool {
	first := r.WorkAt(inferences[0])
	return slices.ContainsFunc(inferences, func(i int) bool { return r.WorkAt(i) != first })
}
