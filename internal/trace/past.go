package trace

import "strings"

// Past is what a history shows of a row, beyond the runs that it is compared with.
type Past struct {
	Noise RunNoise
	// Recent has the row's median at the latest commits, oldest first.
	Recent []float64
	// Creep returns how the row has drifted since its last step of more than the threshold, or nil if that
	// drift is within the threshold.
	Creep func(threshold float64) *Creep
}

// RunNoise is how much a row varies from run to run, as relative standard deviations. It is zero if unknown.
type RunNoise struct {
	Raw     float64
	Own     float64 // without the variation that all of a model's operators share
	Freedom int     // the degrees of freedom behind both
	// Spike is the logarithm of how much slower the row has been in two rare spikes, which Raw and Own leave out. It is 0
	// if there were fewer.
	Spike float64
	// OfJobs means that each commit had several runs. They share their job's conditions, and so cannot show this noise.
	OfJobs bool
}

// Creep is a gradual change of a row over a range of commits.
type Creep struct {
	From, To      string  // the commits
	Before, After float64 // the levels, in the row's unit
	Change        float64 // a fraction; above 0 is worse
}

// IsCommitHash reports whether a name is the full hash of a git commit.
func IsCommitHash(name string) bool {
	return len(name) >= 40 && strings.Trim(name, "0123456789abcdef") == ""
}
