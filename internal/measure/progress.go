package measure

import (
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/progress"
)

// Progress shows how far the rounds have got.
type Progress progress.Display

// Extending says why rounds are added.
func (p Progress) Extending(unsure int) {
	progress.Display(p).Println(fmt.Sprintf("%s unsure: adding %d rounds", number.Count(unsure, "row"), block))
}

// during shows what a step is doing, until done is called.
func (p Progress) during(step Step, doing string) (done func()) {
	return progress.Display(p).Step(fmt.Sprintf("round %d of %d: %s", step.Round, step.Rounds, doing))
}
