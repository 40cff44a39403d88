package result

// Undecided counts the unsure rows that could change the verdict, which more runs may decide. It
// leaves out rows that are only noted, such as loading time, which are often too noisy to decide.
func (r *Result) Undecided() int {
	n := 0
	for _, row := range r.Rows {
		if row.Status == Unsure && row.Level != Note {
			n++
		}
	}
	return n
}
