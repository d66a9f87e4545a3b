package proc

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

var olderCalls = map[int32][]operand{unix.SYS_RENAMEAT: renameAt}
