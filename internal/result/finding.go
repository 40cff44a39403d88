package result

// FindingKind names a kind of finding, in reports and in the config.
type FindingKind string

// The kinds of finding.
const (
	Fallback         FindingKind = "fallback"
	Vanished         FindingKind = "vanished"
	NewOperators     FindingKind = "new-operators"
	MorePartitions   FindingKind = "partitions"
	LostFusion       FindingKind = "lost-fusion"
	NewConversions   FindingKind = "conversions"
	ShapeChanged     FindingKind = "shape"
	PrecisionChanged FindingKind = "precision"
	CallsChanged     FindingKind = "calls"
	OtherSetup       FindingKind = "setup"
	OtherSoftware    FindingKind = "software"
	OtherWork        FindingKind = "workload"
	Unmeasured       FindingKind = "unmeasured"
	Uniform          FindingKind = "uniform"
	Drift            FindingKind = "drift"
	Warmup           FindingKind = "warmup"
	InputChanged     FindingKind = "input"
	Rewritten        FindingKind = "rewrite"
	CasesChanged     FindingKind = "cases"
	NewModules       FindingKind = "new-modules"
	NewSyncs         FindingKind = "synchronisations"
	NewHostCopies    FindingKind = "host-copies"
	MoreLaunches     FindingKind = "launches"
	OtherKernels     FindingKind = "kernels"
	OtherBound       FindingKind = "bound"
	OtherCapture     FindingKind = "capture"
	Creep            FindingKind = "creep"
)

// Finding is something about the graph or the set-up, rather than about one row's time.
type Finding struct {
	Kind    FindingKind `json:"kind"`
	Level   Level       `json:"level"`
	Title   string      `json:"title,omitempty"` // a few words, for a headline
	Message string      `json:"message"`
	Rows    []string    `json:"rows,omitempty"` // ids of the rows concerned
	Case    string      `json:"case,omitempty"` // the name of its case, if there are several

	// Cause marks the finding that explains the change, which a report gives first. A case has at
	// most one, and it may have any level. Symptoms is a sentence about what follows from it.
	Cause    bool   `json:"cause,omitempty"`
	Symptoms string `json:"symptoms,omitempty"`
	// Symptom marks a finding that follows from the cause, and that Symptoms has summed up.
	Symptom bool `json:"symptom,omitempty"`
}
