package harness

import (
	"fmt"
	"path/filepath"
)

// leastRoom is more than nothing because a runtime frees some files as it exits,
// and so do concurrent runs.
const leastRoom = 2 << 20

// checkRoom reports that what a run wrote may have been cut. Targets and runtimes
// seldom notice a failed write, so nothing else would tell.
func (s *scratch) checkRoom() error {
	if free := freeBytes(s.listing); free < leastRoom {
		return fmt.Errorf("the temporary folder %s is full (%d KiB free), so the run's output and logs may be cut; make room or set TMPDIR to another folder",
			filepath.Dir(filepath.Dir(s.dir)), free>>10)
	}
	return nil
}
