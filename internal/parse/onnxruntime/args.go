package onnxruntime

import "github.com/optrace-gate/optrace-gate/internal/parse/events"

// varyingArgs holds the values of varyingKeys.
type varyingArgs = [events.MaxHoles][]byte

// varyingKeys are the args that can differ between two executions of a node.
var varyingKeys = [events.MaxHoles]string{"input_type_shape", "output_type_shape", "parameter_size", "activation_size", "output_size", "thread_scheduling_stats"}

// The indices of the varyingKeys that make up a signature.
const (
	argInputs = iota
	argOutputs
	argWeights
	argActivations
	signatureArgs // their number
)

// signatureOf returns the number of the signature in the current event, which is of the given node. It
// keeps the args as a template for the node's next event.
func (r *reader) signatureOf(node *node) (uint32, error) {
	const mostTemplateBytes = 32 << 20
	args := &r.Match.Values
	if r.Match.Template != &node.args {
		if err := r.PickArgs(varyingKeys[:], args[:]); err != nil {
			return 0, err
		}
	} else if r.Match.Changed&(1<<signatureArgs-1) == 0 {
		return node.signature, nil
	}
	if s := r.session; len(r.Args) <= node.args.Size() || s.templateBytes < mostTemplateBytes {
		s.templateBytes -= node.args.Size()
		node.args.Set(r.Args, args)
		s.templateBytes += node.args.Size()
		node.signature = s.signatures.number(args)
		return node.signature, nil
	}
	return r.session.signatures.number(args), nil
}
