package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/jitstress/jitstress/internal/text/secret"
)

// quietInterval is how often progress is logged where it cannot be redrawn.
const quietInterval = 30 * time.Second

// statusLine shows progress on standard error: one live line on a terminal,
// and an occasional plain line elsewhere. It is safe for concurrent use.
type statusLine struct {
	out   io.Writer
	width int // 0 off a terminal

	mu      sync.Mutex
	showing bool
	logged  time.Time
}

func newStatusLine(out io.Writer) *statusLine {
	s := &statusLine{out: secret.Masking(out), logged: time.Now()}
	if file, ok := out.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		s.width, _, _ = term.GetSize(int(file.Fd()))
	}
	return s
}

func (s *statusLine) show(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.width > 0 {
		s.showing = true
		fmt.Fprintf(s.out, "\r%.*s\x1b[K", s.width-1, fmt.Sprintf(format, args...))
	} else if time.Since(s.logged) >= quietInterval {
		s.logged = time.Now()
		fmt.Fprintf(s.out, "jitstress: "+format+"\n", args...)
	}
}

// print writes a lasting line in place of the live one.
func (s *statusLine) print(line string) {
	s.clear()
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprintln(s.out, line)
}

func (s *statusLine) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.showing {
		s.showing = false
		fmt.Fprint(s.out, "\r\x1b[K")
	}
}
