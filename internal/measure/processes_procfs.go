//go:build unix && !darwin

package measure

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
)

// listProcesses returns the live processes, from Linux's /proc. Without /proc, the list is empty and
// only the command's own process group is killed.
func listProcesses() []process {
	entries, _ := os.ReadDir("/proc")
	var table []process
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, err := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if err != nil {
			continue
		}
		// The fields follow the program's name, which may itself hold spaces and brackets.
		fields := stat[bytes.LastIndexByte(stat, ')')+1:]
		p, state := process{id: id}, ""
		if _, err := fmt.Sscan(string(fields), &state, &p.parent, &p.group, &p.session); err == nil && state != "Z" {
			table = append(table, p)
		}
	}
	return table
}
