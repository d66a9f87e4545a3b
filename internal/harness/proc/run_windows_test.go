package proc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"github.com/jitstress/jitstress/internal/text/shell"
)

const roleVariable = "PROC_TEST_ROLE"

// TestMain lets this program stand in for targets.
func TestMain(m *testing.M) {
	switch role := os.Getenv(roleVariable); role {
	case "":
		os.Exit(m.Run())
	case "echo":
		fmt.Print(strings.Join(append(os.Args[1:], os.Getenv("V")), "|"))
	case "sleep":
		time.Sleep(time.Hour)
	case "leave", "stay":
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), roleVariable+"=sleep")
		if child.Start() == nil {
			fmt.Print(child.Process.Pid)
		}
		if role == "stay" {
			time.Sleep(time.Hour)
		}
	default:
		code, _ := strconv.ParseUint(role, 0, 32)
		windows.ExitProcess(uint32(code))
	}
}

// tempFile does without t.TempDir, which Wine 8 cannot remove.
func tempFile(t *testing.T, name string) string {
	path := filepath.Join(os.TempDir(), fmt.Sprint(os.Getpid(), name))
	t.Cleanup(func() { _ = os.Remove(path) })
	return path
}

// play runs a command in which this program has a role. It ends one that stays once that has printed.
func play(t *testing.T, role string, args ...string) (Result, string) {
	t.Helper()
	out, err := os.Create(tempFile(t, "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = out.Close() }()
	printed := func() string {
		text, _ := os.ReadFile(out.Name())
		return strings.TrimSpace(string(text))
	}
	path, err := exec.LookPath(args[0])
	if err != nil {
		t.Fatal(err)
	}
	result, err := Run(t.Context(), Spec{
		Path: path, Args: args, Env: append(os.Environ(), roleVariable+"="+role), Stdin: os.Stdin, Stdout: out, Stderr: out,
		Poll: func() bool { return role != "stay" || printed() == "" },
	})
	if err != nil {
		t.Fatal(err)
	}
	return result, printed()
}

func TestNoChildOutlivesItsRun(t *testing.T) {
	for _, role := range []string{"leave", "stay"} {
		_, printed := play(t, role, os.Args[0])
		id, err := strconv.Atoi(printed)
		if err != nil {
			t.Fatalf("%s: %v", role, err)
		}
		if child, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(id)); err == nil {
			if state, _ := windows.WaitForSingleObject(child, 0); state != windows.WAIT_OBJECT_0 {
				t.Errorf("%s: the child still runs", role)
			}
			_ = windows.CloseHandle(child)
		}
	}
}

func TestCrashCodes(t *testing.T) {
	for code, crash := range map[string]bool{"0xC0000005": true, "0x80000003": true, "0xE0434352": true, "0xFFFFFFFF": false, "0x80070002": false, "100": false} {
		if result, _ := play(t, code, os.Args[0]); (result.Signal == code) != crash || result.ExitCode == 0 {
			t.Errorf("%s gave %+v", code, result)
		}
	}
}

func TestWordsSurviveCmd(t *testing.T) {
	words := []string{os.Args[0], "a b", "c&d", `dir\`, "List<T>"}
	batch := tempFile(t, "my tool.cmd")
	if err := os.WriteFile(batch, []byte("@"+shell.Cmd.Join(os.Args[0])+" %*\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	const want = `a b|c&d|dir\|List<T>|`
	for _, args := range [][]string{shell.Script(shell.Cmd.Join(words...)), append([]string{batch}, words[1:]...)} {
		if _, got := play(t, "echo", args...); got != want {
			t.Errorf("%q printed %q", args, got)
		}
	}
	pasted := shell.Cmd.Line(shell.Start{Env: []string{"V=x y"}, Args: words[:2]}) + " && " + shell.Cmd.Join(os.Args[0], "next")
	if _, got := play(t, "echo", shell.Script(pasted)...); got != "a b|x ynext|" {
		t.Errorf("%s printed %q", pasted, got)
	}
}
