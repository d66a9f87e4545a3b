//go:build linux && !amd64 && !arm64

package proc

// auditArch is 0 where runs cannot be watched.
const auditArch = 0

var olderCalls map[int32][]operand
