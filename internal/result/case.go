package result

// Case is one workload among several: a model, a session, an input shape or a phase.
type Case struct {
	Name     string  `json:"name"` // unique within a result
	Verdict  Verdict `json:"verdict,omitempty"`
	Baseline *Side   `json:"baseline,omitempty"` // nil if the case is new
	Current  *Side   `json:"current,omitempty"`  // nil if the current side did not run the case

	Advice   []string  `json:"advice,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`
	Account  *Account  `json:"account,omitempty"`
}

// CaseSuffix ends the id of every row of a case, which keeps ids unique. It is empty for no name.
func CaseSuffix(name string) string {
	if name == "" {
		return ""
	}
	return "@" + name
}

// ByCase returns a result for each case, in the order of Cases, with that case's sides, rows and
// findings. What concerns the whole comparison, such as its warnings and notices, is left out.
func (r *Result) ByCase() []*Result {
	parts, byName := make([]*Result, len(r.Cases)), make(map[string]*Result, len(r.Cases))
	for i, c := range r.Cases {
		part := New(c.Verdict)
		part.Baseline, part.Current, part.Settings, part.Accepted = c.Baseline, c.Current, r.Settings, r.Accepted && c.Verdict == r.Verdict
		part.Advice, part.Evidence, part.Account = c.Advice, c.Evidence, c.Account
		parts[i], byName[c.Name] = part, part
	}
	for _, row := range r.Rows {
		if part := byName[row.Case]; part != nil {
			part.Rows = append(part.Rows, row)
		}
	}
	for _, finding := range r.Findings {
		if part := byName[finding.Case]; part != nil {
			part.Findings = append(part.Findings, finding)
		}
	}
	return parts
}
