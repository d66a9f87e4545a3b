package harness

import (
	"io"
	"os"
	"strings"
)

// maxOutput is how much a target may print before it is stopped.
const maxOutput = 256 << 20

const (
	excerptSize = 4 << 10
	// Patterns see a longer line in pieces of this size.
	lineSize = 64 << 10
)

// stream is a target's standard output or error, held in a file.
type stream struct {
	file   *os.File
	echo   io.Writer
	echoed int64
}

// catchUp echoes what is new, and returns the stream's size.
func (s *stream) catchUp() int64 {
	info, err := s.file.Stat()
	if err != nil {
		return s.echoed
	}
	if s.echo != nil && info.Size() > s.echoed {
		// A reader that has gone away is no reason to stop the run.
		_, _ = io.Copy(s.echo, io.NewSectionReader(s.file, s.echoed, info.Size()-s.echoed))
	}
	s.echoed = info.Size()
	return info.Size()
}

func (s *stream) excerpt(from, to int64) string {
	if from >= to {
		return ""
	}
	text := make([]byte, to-from)
	n, _ := s.file.ReadAt(text, from)
	return strings.ToValidUTF8(string(text[:n]), "\uFFFD")
}
