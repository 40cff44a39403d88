package record

import "github.com/optrace-gate/optrace-gate/internal/record/feed"

// The messages that are exchanged with recorder.py, in this order: a request, a reply with the runtime,
// a reply with the session, a plan, and a reply with the profile. Any reply may be a failure instead.

// replyMark starts each line of the script's output that holds a reply.
const replyMark = "optrace-gate-reply "

type request struct {
	Model     string            `json:"model"`
	Prefix    string            `json:"prefix"`    // of the profile's path
	Providers []string          `json:"providers"` // the chosen one, then those that may take the nodes that it refuses
	Options   map[string]string `json:"options"`   // of the chosen provider
	Threads   int               `json:"threads"`
}

type plan struct {
	Passes []pass `json:"passes"`
}

// pass is a number of consecutive inferences on the same tensors.
type pass struct {
	Tensors    []feed.Tensor `json:"tensors"`
	Inferences int           `json:"inferences"`
}

type reply struct {
	Failed stage  `json:"failed"`
	Error  string `json:"error"`

	Version   string   `json:"version"`
	System    string   `json:"system"`    // what Python was built for, such as win-arm64
	Plugin    bool     `json:"plugin"`    // the provider was loaded as a plugin
	Providers []string `json:"providers"` // first those that are installed, then those of the session

	Inputs []feed.Input `json:"inputs"`

	Profile string    `json:"profile"`
	Peaks   []float64 `json:"peaks"` // the peak memory after each pass, in bytes
}

// stage is what the script was doing when it failed.
type stage string

const (
	importing   stage = "import"
	registering stage = "provider"
	loading     stage = "load"
	running     stage = "run"
)
