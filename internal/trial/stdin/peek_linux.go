package stdin

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// peek waits for the first bytes of a pipe or a socket, and copies them without consuming them.
func peek(file *os.File, mode os.FileMode, head []byte) (n int, ok bool) {
	if mode&(os.ModeNamedPipe|os.ModeSocket) == 0 {
		return 0, false
	}
	fd := int(file.Fd())
	for {
		if _, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, -1); !errors.Is(err, unix.EINTR) {
			break
		}
	}
	if mode&os.ModeSocket != 0 {
		n, _, err := unix.Recvfrom(fd, head, unix.MSG_PEEK)
		return n, err == nil
	}
	copied, to, err := os.Pipe()
	if err != nil {
		return 0, false
	}
	defer func() { _ = copied.Close() }()
	_, err = unix.Tee(fd, int(to.Fd()), len(head), 0)
	_ = to.Close()
	n, _ = copied.Read(head)
	return n, err == nil
}

// unread counts the bytes that wait in a pipe.
func unread(pipe *os.File) (n int) {
	// Fd would take away the pipe's deadlines.
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { n, _ = unix.IoctlGetInt(int(fd), unix.TIOCINQ) })
	}
	return n
}

func pathOf(file *os.File) string {
	path, _ := os.Readlink(fmt.Sprint("/proc/self/fd/", file.Fd()))
	return path
}
