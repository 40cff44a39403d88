package compare

import "errors"

// ErrNothingInCommon marks two sides that are each sound but cannot be judged against each other,
// as after a swap to another model.
var ErrNothingInCommon = errors.New("nothing in common")
