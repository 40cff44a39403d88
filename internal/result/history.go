package result

import (
	"time"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// History is what `history show` found in a store. All of its text is untrusted.
type History struct {
	Threshold float64           // smaller steps and creep are left out
	Machines  []*MachineHistory // sorted by name
	Warnings  []string          // such as damaged files
}

// MachineHistory is the history of one machine. Its series and events refer to commits by their index.
type MachineHistory struct {
	Name    string
	Commits []Commit  // oldest first
	Series  []*Series // case by case, the total first
	Events  []Event   // newest first
}

// Commit is a measured commit.
type Commit struct {
	ID      string    // a full hash, or any name from an imported file
	Subject string    // the first line of its message; may be empty
	Time    time.Time // zero if unknown
	URL     string    // its web page; empty, or begins with http:// or https://
	// Unmeasured is how many commits lie between it and the measured one before it, or 0 if that is unknown.
	Unmeasured int
}

// ShortCommit abbreviates a full hash, and leaves any other name as it is.
func ShortCommit(id string) string {
	if trace.IsCommitHash(id) {
		return id[:7]
	}
	return id
}

// Series is one row followed over a machine's commits.
type Series struct {
	Label // has the ID, kind, names, case, block, unit and direction

	// At has the index of each commit that measured the row, in ascending order. Values has the row's
	// median at each. Low and High bound the middle 80% of its samples, and equal the value where
	// the spread is unknown.
	At                []int32
	Values, Low, High []float64

	Steps []Move // oldest first
	Creep *Move  // the drift since the last step, if it is beyond the threshold
}

// Move is a step or a creep from one level to another.
type Move struct {
	From, To      int     // indices of commits: for a step, the last at the old level and the first at the new
	Before, After float64 // the two levels, in the series' unit
	Change        float64 // a fraction; above 0 is worse, so a rate that fell by a fifth has 0.2
}

// Event is one cause: the rows of a case that stepped at one commit, or that crept.
type Event struct {
	Move
	Creep bool
	// Series is the row that Move describes: the total if it moved, and else the block or the row that moved most.
	Series *Series
	// Behind lists the block, or else the operators, that explain a total's move. For any other Series it
	// lists the rows that moved with it. The largest come first, and Others counts further ones.
	Behind []*Series
	Others int
	// Widespread means that most of the model moved, so no operator is singled out.
	Widespread bool
	// Added and Removed list the operators that came and went at a step, the largest first.
	Added, Removed []*Series
	AlsoIn         []string // the other cases in which the same happened
}
