package proc

import (
	"encoding/gob"
	"errors"
	"io"

	"golang.org/x/sys/unix"
)

// line carries values and open files between jitstress and a keeper.
type line struct {
	socket  int
	encoder *gob.Encoder
	decoder *gob.Decoder
	// outgoing go with the next write, and incoming came with the last reads.
	outgoing, incoming []int
}

func newLine(socket int) *line {
	l := &line{socket: socket}
	l.encoder, l.decoder = gob.NewEncoder(l), gob.NewDecoder(l)
	return l
}

func (l *line) send(value any, files ...int) error {
	l.outgoing = files
	return l.encoder.Encode(value)
}

// receive returns the files that came with a value. The caller must close them.
func (l *line) receive(value any) (files []int, err error) {
	err = l.decoder.Decode(value)
	files, l.incoming = l.incoming, nil
	return files, err
}

func (l *line) Write(data []byte) (written int, err error) {
	for written < len(data) {
		var rights []byte
		if len(l.outgoing) > 0 {
			rights = unix.UnixRights(l.outgoing...)
		}
		n, err := unix.SendmsgN(l.socket, data[written:], rights, nil, unix.MSG_NOSIGNAL)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil {
			return written, err
		}
		written, l.outgoing = written+n, nil
	}
	return written, nil
}

func (l *line) Read(data []byte) (int, error) {
	var control [64]byte
	n, controlSize, _, _, err := unix.Recvmsg(l.socket, data, control[:], unix.MSG_CMSG_CLOEXEC)
	switch {
	case errors.Is(err, unix.EINTR):
		return l.Read(data)
	case err != nil:
		return 0, err
	case n == 0:
		return 0, io.EOF
	}
	messages, err := unix.ParseSocketControlMessage(control[:controlSize])
	for _, message := range messages {
		files, _ := unix.ParseUnixRights(&message)
		l.incoming = append(l.incoming, files...)
	}
	return n, err
}

func closeAll(files ...int) {
	for _, file := range files {
		_ = unix.Close(file)
	}
}
