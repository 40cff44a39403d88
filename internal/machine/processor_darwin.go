package machine

import "golang.org/x/sys/unix"

// Processor returns the processor's model, or "".
func Processor() string {
	name, _ := unix.Sysctl("machdep.cpu.brand_string")
	return name
}
