package stdin

import (
	"bytes"
	"io"
	"math"
	"os"
	"sync"
	"time"
)

// chunkSize is what a pipe holds.
const chunkSize = 64 << 10

// source is an input of which nothing has been consumed.
type source struct {
	file    *os.File
	regular bool
	path    string // of a regular file that is the input from its start
	// peeked starts the wait for the first bytes. Its channel closes once head
	// has them, and all reads the input from its start.
	peeked func() <-chan struct{}
	head   []byte
	all    io.Reader
}

func newSource(file *os.File, info os.FileInfo) *source {
	s := &source{file: file, all: file}
	if offset, err := file.Seek(0, io.SeekCurrent); err == nil && info.Mode().IsRegular() {
		// This leaves the offset, which we share with the shell, where it is.
		s.regular, s.all = true, io.NewSectionReader(file, offset, math.MaxInt64-offset)
		if offset == 0 && info.Size() > 0 {
			s.path = pathOf(file)
		}
	}
	s.peeked = sync.OnceValue(func() <-chan struct{} {
		done := make(chan struct{})
		go func() {
			defer close(done)
			head := make([]byte, chunkSize)
			n, ok := peek(file, info.Mode(), head)
			if !ok {
				n, _ = s.all.Read(head) // an input that cannot be read, as under nohup, is empty
				s.all = io.MultiReader(bytes.NewReader(head[:n]), s.all)
			}
			s.head = head[:n]
		}()
		return done
	})
	return s
}

// feed passes a source to one run through a pipe, and records it if the run reads.
type feed struct {
	source         *source
	unlimited      bool // goes on past the limit, without recording
	reader, writer *os.File
	over, done     chan struct{} // the run has ended; the feed has

	passed bool // set before over
	read   bool
	data   []byte
	err    error
}

func (s *source) startFeed(unlimited bool) (f *feed, err error) {
	f = &feed{source: s, unlimited: unlimited, over: make(chan struct{}), done: make(chan struct{})}
	f.reader, f.writer, err = os.Pipe()
	if err != nil {
		return nil, err
	}
	go func() {
		defer close(f.done)
		defer func() { _ = f.writer.Close() }()
		if f.read = f.offer(); f.read {
			f.record()
		}
	}()
	return f, nil
}

func (f *feed) finish(passed bool) {
	f.passed = passed
	close(f.over)
	// Closing the reader ends a blocked write where there are no deadlines.
	if f.writer.SetWriteDeadline(time.Now()) != nil {
		_ = f.reader.Close()
	}
	<-f.done
	_ = f.reader.Close()
}

// offer writes the source's first bytes, and reports whether the run takes any.
func (f *feed) offer() bool {
	select {
	case <-f.source.peeked():
	case <-f.over:
		if !f.source.regular {
			return false
		}
		<-f.source.peeked()
	}
	if len(f.source.head) == 0 {
		return false
	}
	written, _ := f.writer.Write(f.source.head)
	for unread(f.writer) >= written {
		select {
		case <-time.After(2 * time.Millisecond):
		case <-f.over:
			// A target may have failed because it needs a file to seek in, and keeping one loses nothing.
			return unread(f.writer) < written || f.source.regular && !f.passed
		}
	}
	return true
}

// record consumes the source, and passes on what follows its head. A run that
// passes before a pipe ends needs no more than has come a moment later.
func (f *feed) record() {
	chunks, stop := make(chan []byte), make(chan struct{})
	defer close(stop)
	var readErr error
	go func() {
		defer close(chunks)
		for readErr == nil {
			chunk, n := make([]byte, chunkSize), 0
			n, readErr = f.source.all.Read(chunk)
			select {
			case chunks <- chunk[:n]:
			case <-stop:
				return
			}
		}
	}()
	var late <-chan time.Time
	for over, sent := f.over, len(f.source.head); ; {
		select {
		case chunk, more := <-chunks:
			if !more {
				if readErr != io.EOF { //nolint:errorlint // Read returns it unwrapped
					f.err = readErr
				}
				return
			}
			skipped := min(sent, len(chunk))
			sent -= skipped
			_, _ = f.writer.Write(chunk[skipped:]) // the run may be over
			if len(f.data)+len(chunk) > Limit {
				f.err = errTooLong
			}
			if f.err == nil {
				f.data = append(f.data, chunk...)
			} else if over == nil || !f.unlimited {
				return
			}
		case <-over:
			if over = nil; !f.source.regular {
				late = time.After(time.Second)
			}
		case <-late:
			if !f.passed && f.err == nil {
				f.err = errUnended
			}
			return
		}
	}
}
