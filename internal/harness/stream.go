package harness

import (
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

// maxOutput is how much a target may print before it is stopped.
const maxOutput = 256 << 20

const (
	echoInterval = 25 * time.Millisecond
	excerptSize  = 4 << 10
	// Patterns see a longer line in pieces of this size.
	lineSize = 64 << 10
)

// stream is a target's standard output or error, held in a file.
type stream struct {
	file   *os.File
	echo   io.Writer
	echoed int64
}

func (s *stream) size() int64 {
	info, err := s.file.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

// catchUp echoes what is new.
func (s *stream) catchUp() {
	if s.echo == nil {
		return
	}
	size := s.size()
	if size > s.echoed {
		// A reader that has gone away is no reason to stop the run.
		_, _ = io.Copy(s.echo, io.NewSectionReader(s.file, s.echoed, size-s.echoed))
		s.echoed = size
	}
}

// startEcho copies the streams as they grow, apart from the run, so that a reader
// which blocks holds up nothing else. The result copies the rest and waits for that.
func startEcho(stdout, stderr *stream) (finish func()) {
	if stdout.echo == nil && stderr.echo == nil {
		return func() {}
	}
	ended := make(chan struct{})
	var echoing sync.WaitGroup
	echoing.Go(func() {
		for running := true; running; {
			select {
			case <-ended:
				running = false
			case <-time.After(echoInterval):
			}
			stdout.catchUp()
			stderr.catchUp()
		}
	})
	return func() {
		close(ended)
		echoing.Wait()
	}
}

func (s *stream) excerpt(from, to int64) string {
	if from >= to {
		return ""
	}
	text := make([]byte, to-from)
	n, _ := s.file.ReadAt(text, from)
	return strings.ToValidUTF8(string(text[:n]), "\uFFFD")
}
