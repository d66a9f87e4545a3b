package harness

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/harness/proc"
)

const (
	stdoutName = "stdout.log"
	stderrName = engine.StderrFile
)

// scratch is the folder and output files of one run at a time. They are reused,
// because making them anew would cost a fifth of a small program's launch.
type scratch struct {
	dir            string
	listing        *os.File
	stdout, stderr *os.File
	// view holds what a confined run wrote elsewhere.
	view *proc.View
}

func (h *Harness) takeScratch() (*scratch, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if last := len(h.idle) - 1; last >= 0 {
		s := h.idle[last]
		h.idle = h.idle[:last]
		return s, nil
	}
	h.made++
	s := &scratch{dir: filepath.Join(h.supervisor.Dir, strconv.Itoa(h.made))}
	err := os.Mkdir(s.dir, 0o700)
	if err == nil {
		s.listing, err = os.Open(s.dir)
	}
	if err == nil {
		s.stdout, err = s.create(stdoutName)
	}
	if err == nil {
		s.stderr, err = s.create(stderrName)
	}
	if err != nil {
		s.close()
		return nil, fmt.Errorf("%w; make room or set TMPDIR to another folder", err)
	}
	return s, nil
}

func (s *scratch) create(name string) (*os.File, error) {
	return os.OpenFile(filepath.Join(s.dir, name), os.O_RDWR|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
}

// returnScratch empties a folder for the next run, and abandons one that resists.
func (h *Harness) returnScratch(s *scratch) {
	s.setView(nil)
	if err := errors.Join(s.renew(&s.stdout, stdoutName), s.renew(&s.stderr, stderrName), s.removeOthers()); err != nil {
		s.close()
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.idle = append(h.idle, s)
}

func (s *scratch) setView(view *proc.View) {
	s.view.Close()
	s.view = view
}

// renew replaces a file that was written to, so that a daemon which the run
// left behind cannot go on writing into the next run's output.
func (s *scratch) renew(file **os.File, name string) error {
	size, err := (*file).Seek(0, io.SeekEnd)
	if err != nil || size == 0 {
		return err
	}
	if err := errors.Join((*file).Close(), os.Remove(filepath.Join(s.dir, name))); err != nil {
		return err
	}
	*file, err = s.create(name)
	return err
}

func (s *scratch) removeOthers() error {
	if _, err := s.listing.Seek(0, io.SeekStart); err != nil {
		return err
	}
	names, err := s.listing.Readdirnames(0)
	for _, name := range names {
		if name != stdoutName && name != stderrName {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.dir, name)))
		}
	}
	return err
}

func (s *scratch) close() {
	for _, file := range []*os.File{s.listing, s.stdout, s.stderr} {
		_ = file.Close()
	}
}
