package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const watchdogVariable = "JITSTRESS_WATCHDOG"

// The watchdog is this same program, started again. Its standard input closes
// when its parent ends, however that happens.
func init() {
	if dir := os.Getenv(watchdogVariable); dir != "" && len(os.Args) == 2 && os.Args[1] == "watchdog" {
		_, _ = io.Copy(io.Discard, os.Stdin)
		// A run that is still being ended may add files for a moment.
		for tries := 0; os.RemoveAll(dir) != nil && tries < 20; tries++ {
			time.Sleep(100 * time.Millisecond)
		}
		os.Exit(0)
	}
}

// Supervisor owns a scratch folder, which is removed even if jitstress is killed.
type Supervisor struct {
	Dir      string
	watchdog *exec.Cmd
	lifeline io.Closer
}

// NewSupervisor makes the scratch folder and starts the watchdog.
func NewSupervisor() (*Supervisor, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	dir, err := makeScratch()
	if err != nil {
		return nil, err
	}
	s := &Supervisor{Dir: dir, watchdog: exec.Command(self, "watchdog")}
	s.watchdog.Env = []string{watchdogVariable + "=" + dir}
	s.watchdog.SysProcAttr = detached()
	s.lifeline, err = s.watchdog.StdinPipe()
	if err == nil {
		err = s.watchdog.Start()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting the watchdog: %w", err), os.Remove(dir))
	}
	return s, nil
}

// misread holds what some runtime expands or splits at in a path: %p, ${pid},
// and the separators and quotes of its lists of options.
const misread = "%${}*?,;:=#'\"`\\\t\r\n"

// makeScratch uses the temporary folder, or another if its name would be misread.
func makeScratch() (string, error) {
	cache, _ := os.UserCacheDir()
	for i, parent := range []string{os.TempDir(), "/tmp", "/var/tmp", cache} {
		path, err := filepath.Abs(parent)
		if err != nil || parent == "" || strings.ContainsAny(filepath.ToSlash(path[len(filepath.VolumeName(path)):]), misread) {
			continue
		}
		dir, err := os.MkdirTemp(path, "jitstress-")
		if err == nil {
			return dir, nil
		}
		if i == 0 {
			return "", fmt.Errorf("%w; set TMPDIR to a folder that can be written", err)
		}
	}
	return "", fmt.Errorf("runtimes would misread the name of the temporary folder %s; set TMPDIR to one without any of %q", os.TempDir(), misread)
}

// Close removes the scratch folder.
func (s *Supervisor) Close() error {
	err := os.RemoveAll(s.Dir)
	_ = s.watchdog.Process.Kill()
	_ = s.watchdog.Wait() // closes the lifeline
	return err
}
