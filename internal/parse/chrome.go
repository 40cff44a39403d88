package parse

import (
	"bytes"
	"cmp"
	"hash/crc32"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// A plain Chrome trace and a PyTorch profiler trace are both nested spans on threads, and the
// first event that tells them apart may lie far into the file. So one timeline collects either,
// chrome_run.go sums it, and pytorch.go adds what that profiler's categories mean.

// The durations that mark the two halves of a span until they are paired.
const (
	spanBegin = -1
	spanEnd   = -2
)

// timeline holds every span of a file, since its events come in no useful order.
type timeline struct {
	*eventFile
	tally
	threads threads[pile]
	labels  []*label
	byName  [roles]map[string]*label
	torch   torchTrace
	plain   bool // the user said so, and categories mean nothing
}

// label is one name in one role.
type label struct {
	name      string
	role      role
	id        int32
	row       *tallied
	launchers launchers // of a kernel
}

// role is what a span stands for.
type role int

const (
	roleOther    role = iota // an operator, unless the trace marks others as such
	roleOperator             // work on the host
	roleKernel               // work on a device
	roleLaunch               // the call that starts a kernel
	roleStep                 // an inference
	roleIgnored
	roles
)

func readChrome(in *input) ([]*trace.Run, error) {
	t := &timeline{eventFile: in.events(), tally: tally{room: &room{in: in}}, plain: in.options.Format == chromeFormat}
	t.torch.seen, t.member = !t.plain && (in.options.Format == pytorchFormat || sniffPyTorch(in)), t.readMember
	if err := t.readAll(t.readEvent); err != nil {
		return nil, err
	}
	// PyTorch writes one category after another, so a cut takes something from every step.
	if t.ending == insideEvent || t.ending == betweenEvents && t.torch.seen && t.wrapped {
		t.ranOut()
		return nil, t.err()
	}
	run, err := t.finishRun()
	return []*trace.Run{run}, err
}

func (t *timeline) readEvent() (err error) {
	var s span
	switch string(t.phase) {
	case "X":
	case "B":
		s.dur = spanBegin
	case "E":
		s.dur = spanEnd
	default:
		if len(t.phase) == 0 && t.dur != nil {
			return t.fail("event "+diag.Quote(t.name)+` has a duration and no "ph"`, checkFile)
		}
		return nil
	}
	role := roleOther
	if !t.plain {
		if string(t.cat) == "Session" && string(t.name) == ortRun {
			return t.misdetected(ortFormat)
		}
		role = t.torch.roleOf(&t.event)
	}
	switch {
	case s.dur != 0:
		s.start, err = t.start()
	case role == roleIgnored:
		return nil
	default:
		s, err = t.span()
	}
	if err == nil && (role == roleKernel || role == roleLaunch) {
		s.link, err = t.correlation()
	}
	if err != nil {
		return err
	}
	s.label = t.labelOf(role).id
	if t.room.hold(1); role == roleStep {
		s.link = crc32.ChecksumIEEE(t.pid)
		t.room.hold(inferenceCost - 1)
	} else if role == roleLaunch {
		t.torch.launchCount++
	}
	if role == roleStep && s.dur >= 0 {
		t.torch.steps = append(t.torch.steps, s)
	} else {
		t.threads.of(&t.event, t.room).add(s)
	}
	return nil
}

// misdetected refuses a dialect that shows itself only after the head, and that would be misread.
func (t *timeline) misdetected(format string) error {
	return t.fail("this file begins like a plain Chrome trace and is in the "+format+" format", "pass --input-format "+format)
}

func (t *timeline) labelOf(role role) *label {
	name := t.name
	if role != roleOther && role != roleOperator && role != roleKernel {
		name = nil // these make no row
	}
	l := t.byName[role][string(name)]
	if l == nil {
		if t.byName[role] == nil {
			t.byName[role] = map[string]*label{}
		}
		t.room.name(2 * len(name))
		l = &label{name: cmp.Or(torchName(unescaped(name)), "(unnamed)"), role: role, id: int32(len(t.labels))}
		t.byName[role][string(name)], t.labels = l, append(t.labels, l)
	}
	return l
}

func (t *timeline) readMember(key string) bool {
	if t.plain {
		return false
	}
	if key != "header" {
		return t.torch.readMember(t.eventFile, key)
	}
	var header []byte
	if t.step(func() { header = t.value() }) && bytes.Contains(header, []byte(`"`+optraceArtifact+`"`)) {
		_ = t.in.stop(t.misdetected(optraceFormat)) // kept in in.err
	}
	return true
}
