package proc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// reportCalls has the kernel report the calls of this thread, and of all that it
// starts, on the descriptor that it returns.
func reportCalls(reads bool) (int, error) {
	if auditArch == 0 {
		return 0, errors.ErrUnsupported
	}
	program := filter(reads)
	_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) // without which the next call fails
	// No signal is to interrupt a call that we are looking at, and no mitigation is to slow the run.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags,
		uintptr(unsafe.Pointer(&unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]})))
	if errno != 0 {
		return 0, fmt.Errorf("seccomp: %w", errno)
	}
	return int(listener), nil
}

// call is struct seccomp_notif.
type call struct {
	id        uint64
	pid, _    uint32
	number, _ int32
	_         uint64
	arguments [6]uint64
}

// verdict is struct seccomp_notif_resp.
type verdict struct {
	id, _ uint64
	errno int32
	flags uint32
}

// observer notes the reported calls. What it notes is a record and no barrier:
// the namespaces and Landlock are what confine a run.
type observer struct {
	confinement *Confinement

	mu                sync.Mutex
	files             Files
	called, listening bool
	done              bool
}

func observe(listener int, confinement *Confinement) *observer {
	o := &observer{confinement: confinement, files: Files{Read: map[string]bool{}, Run: map[string]bool{}, Writes: map[Write]bool{}, Processes: map[int]*Process{}}}
	go o.serve(listener)
	return o
}

// serve answers calls until the keeper is gone.
func (o *observer) serve(listener int) {
	defer closeAll(listener)
	ioctl := func(request uintptr, argument unsafe.Pointer) unix.Errno {
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), request, uintptr(argument))
		return errno
	}
	calls := watchedCalls()
	for waiting := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}; waiting[0].Revents&unix.POLLHUP == 0; {
		var c call
		if _, err := unix.Poll(waiting, -1); err != nil || waiting[0].Revents&unix.POLLIN == 0 || ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&c)) != 0 {
			continue
		}
		said := verdict{id: c.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		for _, operand := range calls[c.number] {
			if !o.note(&c, operand) {
				said = verdict{id: c.id, errno: -int32(unix.EACCES)}
			}
		}
		// A signal can interrupt the answer, for which the caller would wait for ever.
		for pending := true; pending; {
			pending = errors.Is(ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&said)), unix.EINTR)
		}
	}
}

func (o *observer) finish() Files {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.done = true
	o.files.Partial = o.files.Partial || o.called && !o.listening
	return o.files
}

// note reports whether the call may go ahead.
func (o *observer) note(c *call, operand operand) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.done || operand.effect != listens && c.arguments[operand.path] == 0:
		return true
	case operand.effect == listens:
		o.listening = true
		return true
	}
	data := c.memory(operand.path, unix.PathMax)
	if len(data) == 0 {
		o.files.Partial = true
		return true
	}
	if operand.effect == connects {
		return o.noteConnection(c, data[:min(uint64(len(data)), c.arguments[2])])
	}
	path, flags := c.resolve(operand.folder, data), c.arguments[operand.path+1]
	if operand.effect == opensHow {
		flags = binary.NativeEndian.Uint64(append(c.memory(operand.path+1, 8), make([]byte, 8)...))
	}
	switch opening := operand.effect == opens || operand.effect == opensHow; {
	case !filepath.IsAbs(path) || notAFile.MatchString(path) || opening && flags&unix.O_TMPFILE == unix.O_TMPFILE:
	case operand.effect == executes:
		o.files.Run[path] = true
		o.files.Processes[c.process()] = &Process{path, map[string]bool{}}
		o.files.Hindered = o.files.Hindered || os.Geteuid() != 0 && isPrivileged(path)
	case opening && flags&writeFlags == 0:
		o.files.Read[path] = true
		if process := o.files.Processes[c.process()]; process != nil {
			process.Read[path] = true
		}
	default:
		o.noteWrite(path, operand.effect)
	}
	return true
}

var (
	notAFile = regexp.MustCompile(`^/proc/|^/dev/(null|zero|full|u?random|tty|ptmx|pts/.*|std(in|out|err)|fd/.*)$`)
	// systemService answers the C library's questions, and does none of a program's work.
	systemService = regexp.MustCompile(`^(/var)?/run/(nscd|systemd|dbus)/|^/var/lib/sss/|^/dev/log$`)
)

func (o *observer) noteWrite(path string, effect effect) {
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	if target, err := filepath.EvalSymlinks(path); err == nil && effect != makes && effect != removes {
		// A link may lead to a device, as a log's often does.
		if path = target; notAFile.MatchString(path) {
			return
		}
	}
	_, err := os.Lstat(path)
	existed := err == nil
	for _, removes := range []bool{false, true} {
		if first, noted := o.files.Writes[Write{path, removes}]; noted {
			existed = first
		}
	}
	if !existed || effect != makes {
		o.files.Writes[Write{path, effect == removes}] = existed
	}
}

// noteConnection keeps a confined run from the socket files of others, which no namespace hides.
func (o *observer) noteConnection(c *call, address []byte) bool {
	const familySize = 2
	if len(address) <= familySize || binary.NativeEndian.Uint16(address) != unix.AF_UNIX || address[familySize] == 0 {
		o.called = true
		return true
	}
	path := c.resolve(cwd, address[familySize:])
	if _, err := os.Stat(path); err != nil {
		return true
	}
	o.called = o.called || !systemService.MatchString(path)
	if o.confinement == nil {
		return true
	}
	for _, own := range o.confinement.Own {
		if strings.HasPrefix(path, own+"/") {
			return true
		}
	}
	return false
}

func isPrivileged(path string) bool {
	info, err := os.Stat(path)
	_, noCapabilities := unix.Getxattr(path, "security.capability", nil)
	return err == nil && (info.Mode()&(fs.ModeSetuid|fs.ModeSetgid) != 0 || noCapabilities == nil)
}

// process is the id of the calling thread's process, or 0 if it is gone.
func (c *call) process() (id int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.pid))
	_, rest, _ := bytes.Cut(status, []byte("\nTgid:"))
	_, _ = fmt.Sscan(string(rest), &id)
	return id
}

// memory reads what an argument points to, as far as that is mapped.
func (c *call) memory(argument, size int) []byte {
	data := make([]byte, size)
	local := unix.Iovec{Base: &data[0]}
	local.SetLen(size)
	n, _ := unix.ProcessVMReadv(int(c.pid), []unix.Iovec{local}, []unix.RemoteIovec{{Base: uintptr(c.arguments[argument]), Len: size}}, 0)
	return data[:max(n, 0)]
}

// resolve makes a path absolute, as the caller's folder has it.
func (c *call) resolve(folder int, text []byte) string {
	name, _, _ := bytes.Cut(text, []byte{0})
	path := string(name)
	if !filepath.IsAbs(path) {
		link := "cwd"
		if folder != cwd && int32(c.arguments[folder]) != unix.AT_FDCWD {
			link = fmt.Sprint("fd/", int32(c.arguments[folder]))
		}
		start, err := os.Readlink(fmt.Sprintf("/proc/%d/%s", c.pid, link))
		if err != nil {
			return ""
		}
		path = start + "/" + path
	}
	// The folder above a link is the one above its target.
	if end := strings.LastIndex(path, "/../"); end > 0 {
		if target, err := filepath.EvalSymlinks(path[:end]); err == nil {
			path = target + path[end:]
		}
	}
	return filepath.Clean(path)
}
