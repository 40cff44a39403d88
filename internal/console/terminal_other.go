//go:build !windows

package console

import "os"

// enableEscapes has nothing to do: only a Windows console must be asked to interpret escape sequences.
func enableEscapes(*os.File) bool { return true }
