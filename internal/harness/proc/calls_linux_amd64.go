package proc

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

var olderCalls = map[int32][]operand{
	unix.SYS_OPEN:     {{opens, cwd, 0}},
	unix.SYS_CREAT:    {{changes, cwd, 0}},
	unix.SYS_MKDIR:    {{makes, cwd, 0}},
	unix.SYS_MKNOD:    {{makes, cwd, 0}},
	unix.SYS_SYMLINK:  {{makes, cwd, 1}},
	unix.SYS_LINK:     {{makes, cwd, 1}},
	unix.SYS_CHMOD:    {{changes, cwd, 0}},
	unix.SYS_CHOWN:    {{changes, cwd, 0}},
	unix.SYS_LCHOWN:   {{changes, cwd, 0}},
	unix.SYS_UNLINK:   {{removes, cwd, 0}},
	unix.SYS_RMDIR:    {{removes, cwd, 0}},
	unix.SYS_RENAME:   {{removes, cwd, 0}, {changes, cwd, 1}},
	unix.SYS_RENAMEAT: renameAt,
}
