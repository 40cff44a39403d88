//go:build unix

package measure

import (
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// OutReference is how the shell spells the value of OutVariable.
const OutReference = "$" + OutVariable

// graceTime is how long a command has to release its device before it is killed.
const graceTime = 2 * time.Second

func shellCommand(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

// tree is the processes of one command: a session and a process group, both led by its shell.
type tree struct{ leader int }

// startTree gives the command a session rather than only a group. A command in a background
// group would be suspended for ever if it asked the terminal for a password. In a session without
// a terminal, it fails with a message instead.
func startTree(cmd *exec.Cmd) (*tree, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &tree{leader: cmd.Process.Pid}, nil
}

// stop sends a running command SIGTERM, and SIGKILL after graceTime. That includes descendants that
// moved to process groups of their own, as the children of timeout(1) and setsid(1) do.
func (t *tree) stop() {
	groups := t.groups(nil)
	signalGroups(groups, syscall.SIGTERM)
	for deadline := time.Now().Add(graceTime); time.Now().Before(deadline) && anyAlive(groups); {
		time.Sleep(20 * time.Millisecond)
	}
	signalGroups(t.groups(groups), syscall.SIGKILL)
}

// release kills what is left of the command's own group. A daemon that left the group keeps running.
func (t *tree) release() { signalGroups([]int{t.leader}, syscall.SIGKILL) }

// process is one live entry of the system's process table.
type process struct{ id, parent, group, session int }

// groups returns the process groups to signal: the known ones, the leader's, and those of all their
// members' descendants. A group never spans sessions, so none can be ours or an unrelated program's.
func (t *tree) groups(known []int) []int {
	groups, members := append([]int{t.leader}, known...), map[int]bool{}
	table := listProcesses()
	for grew := true; grew; {
		grew = false
		for _, p := range table {
			if !members[p.id] && (p.session == t.leader || members[p.parent] || slices.Contains(groups, p.group)) {
				members[p.id], groups, grew = true, append(groups, p.group), true
			}
		}
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}

// anyAlive reports whether any of the groups has a live process. It reads the process table, because
// sending signal 0 would also count zombies, which remain in a container that has no init.
func anyAlive(groups []int) bool {
	return slices.ContainsFunc(listProcesses(), func(p process) bool { return slices.Contains(groups, p.group) })
}

func signalGroups(groups []int, signal syscall.Signal) {
	for _, group := range groups {
		if group > 1 { // to kill(2), 0 means our own group and -1 every process
			_ = syscall.Kill(-group, signal) // it may be gone already
		}
	}
}
