package proc

import (
	"maps"

	"golang.org/x/sys/unix"
)

// effect is what a system call does with a path.
type effect int

const (
	opens    effect = iota // by the flags in the next argument
	opensHow               // by the flags to which the next argument points
	executes
	makes
	changes
	removes
	connects
	listens
)

// operand says which arguments of a call hold a path, and the folder that it starts from.
type operand struct {
	effect       effect
	folder, path int
}

// cwd stands for the folder of a call that takes none.
const cwd = -1

var renameAt = []operand{{removes, 0, 1}, {changes, 2, 3}}

func watchedCalls() map[int32][]operand {
	calls := map[int32][]operand{
		unix.SYS_OPENAT:    {{opens, 0, 1}},
		unix.SYS_OPENAT2:   {{opensHow, 0, 1}},
		unix.SYS_EXECVE:    {{executes, cwd, 0}},
		unix.SYS_EXECVEAT:  {{executes, 0, 1}},
		unix.SYS_MKDIRAT:   {{makes, 0, 1}},
		unix.SYS_MKNODAT:   {{makes, 0, 1}},
		unix.SYS_SYMLINKAT: {{makes, 1, 2}},
		unix.SYS_LINKAT:    {{makes, 2, 3}},
		unix.SYS_TRUNCATE:  {{changes, cwd, 0}},
		unix.SYS_FCHMODAT:  {{changes, 0, 1}},
		unix.SYS_FCHMODAT2: {{changes, 0, 1}},
		unix.SYS_FCHOWNAT:  {{changes, 0, 1}},
		unix.SYS_UTIMENSAT: {{changes, 0, 1}},
		unix.SYS_UNLINKAT:  {{removes, 0, 1}},
		unix.SYS_RENAMEAT2: renameAt,
		unix.SYS_CONNECT:   {{connects, cwd, 1}},
		unix.SYS_LISTEN:    {{effect: listens}},
	}
	maps.Copy(calls, olderCalls)
	return calls
}

const writeFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

// filter is a seccomp program that reports the watched calls. Without reads, it
// lets a file be opened for reading unreported, which is most calls.
func filter(reads bool) []unix.SockFilter {
	const numberAt, archAt, argumentsAt = 0, 4, 16 // in struct seccomp_data
	load := func(at int) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: uint32(at)}
	}
	unless := func(test uint16, value uint32, skip int) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: uint8(skip)}
	}
	give := func(action uint32) unix.SockFilter { return unix.SockFilter{Code: unix.BPF_RET, K: action} }
	allow, report := give(unix.SECCOMP_RET_ALLOW), give(unix.SECCOMP_RET_USER_NOTIF)
	// A call of another architecture has other numbers, and opening through io_uring would go unseen.
	program := []unix.SockFilter{
		load(archAt), {Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: auditArch, Jt: 1}, allow,
		load(numberAt), unless(unix.BPF_JEQ, unix.SYS_IO_URING_SETUP, 1), give(unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)),
	}
	for number, operands := range watchedCalls() {
		body := []unix.SockFilter{report}
		if first := operands[0]; first.effect == opens && !reads {
			body = []unix.SockFilter{load(argumentsAt + 8*(first.path+1)), unless(unix.BPF_JSET, writeFlags, 1), report, allow}
		}
		program = append(append(program, unless(unix.BPF_JEQ, uint32(number), len(body))), body...)
	}
	return append(program, allow)
}
