package machine

import "golang.org/x/sys/unix"

// processor returns the processor's model, or "".
func processor() string {
	name, _ := unix.Sysctl("machdep.cpu.brand_string")
	return name
}
