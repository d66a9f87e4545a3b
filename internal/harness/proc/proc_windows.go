package proc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/jitstress/jitstress/internal/text/shell"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// startGroup holds the process back until it is in its job, so that no child can be made outside.
func startGroup(cmd *exec.Cmd) (*group, error) {
	g, err := newGroup()
	if err != nil {
		return nil, fmt.Errorf("making a job object: %w", err)
	}
	cmd.SysProcAttr = detached()
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED
	quoteForCmd(cmd)
	if err = cmd.Start(); err == nil {
		var adopted error
		held := cmd.Process.WithHandle(func(handle uintptr) { adopted = g.adopt(windows.Handle(handle)) })
		if err = errors.Join(held, adopted); err != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
	}
	if err != nil {
		g.release()
	}
	return g, err
}

// quoteForCmd writes the command line for cmd, which does not split it as other
// programs do. It also reads the arguments of a batch file.
func quoteForCmd(cmd *exec.Cmd) {
	program, last := strings.ToLower(filepath.Base(cmd.Path)), len(cmd.Args)-1
	switch {
	case program == "cmd.exe" && last > 1 && strings.EqualFold(cmd.Args[last-1], "/c"):
		cmd.SysProcAttr.CmdLine = windows.ComposeCommandLine(cmd.Args[:last]) + ` "` + cmd.Args[last] + `"`
	case filepath.Ext(program) == ".cmd" || filepath.Ext(program) == ".bat":
		cmd.SysProcAttr.CmdLine = `cmd /d /s /c "` + shell.Cmd.Join(append([]string{cmd.Path}, cmd.Args[1:]...)...) + `"`
		cmd.Path = filepath.Join(os.Getenv("SystemRoot"), "System32", "cmd.exe")
	}
}

// fatalCodes are the exit codes of crashes, beside the errors of NTSTATUS.
var fatalCodes = []uint32{
	0x40000015,                                     // abort, where it reports a fault
	0x80000001, 0x80000002, 0x80000003, 0x80000004, // a guard page, misalignment, a breakpoint and a single step
	0x80131506, 0x80131623, // .NET's internal error and its FailFast
	0xE0434352, 0xE06D7363, // an unhandled exception of .NET and of C++
}

// signalName names an exception that ended the process, such as 0xC0000005.
func signalName(state *os.ProcessState) string {
	if code := uint32(state.ExitCode()); code>>24 == 0xC0 || slices.Contains(fatalCodes, code) {
		return fmt.Sprintf("0x%08X", code)
	}
	return ""
}
