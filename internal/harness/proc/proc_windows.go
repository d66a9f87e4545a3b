package proc

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func detached() *syscall.SysProcAttr { return ownGroup() }

// killGroup ends a running process and its descendants. Once the process has
// been waited for, its id may belong to another, so nothing is done.
func killGroup(leader *os.Process) {
	_ = leader.WithHandle(func(uintptr) {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
	})
}

func endGroupAtExit(*os.Process) {}

// signalName names an exception that ended the process, such as 0xC0000005.
func signalName(state *os.ProcessState) string {
	if code := uint32(state.ExitCode()); code>>24 == 0xC0 {
		return fmt.Sprintf("0x%08X", code)
	}
	return ""
}

func maxRSS(*os.ProcessState) int64 { return 0 }
