package store

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// inUse takes the journal's lock. It covers a byte far past the end, since a
// Windows lock also keeps readers out.
func inUse(file *os.File) bool {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30})
	return errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}
