//go:build unix

package store

import (
	"errors"
	"os"
	"syscall"
)

// inUse takes the journal's lock, which the kernel frees however this process
// ends. A file system that has no locks, as on some clusters, is let through.
func inUse(file *os.File) bool {
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
