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
)

// Finding is something about the graph or the set-up, rather than about one row's time.
type Finding struct {
	Kind    FindingKind `json:"kind"`
	Level   Level       `json:"level"`
	Title   string      `json:"title,omitempty"` // a few words, for a headline
	Message string      `json:"message"`
	Rows    []string    `json:"rows,omitempty"` // ids of the rows concerned
}
