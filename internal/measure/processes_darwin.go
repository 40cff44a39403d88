package measure

import "golang.org/x/sys/unix"

// listProcesses returns the live processes, from sysctl. If that fails, the list is empty and only
// the command's own process group is killed.
func listProcesses() []process {
	const zombie = 5 // SZOMB in sys/proc.h
	entries, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var table []process
	for _, entry := range entries {
		id := int(entry.Proc.P_pid)
		if id == 0 || entry.Proc.P_stat == zombie {
			continue
		}
		if session, err := unix.Getsid(id); err == nil {
			table = append(table, process{id: id, parent: int(entry.Eproc.Ppid), group: int(entry.Eproc.Pgid), session: session})
		}
	}
	return table
}
