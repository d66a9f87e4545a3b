package proc

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func confined(t *testing.T, spec Spec, overlaid ...string) Result {
	t.Helper()
	spec.Confinement = &Confinement{Own: []string{spec.Dir}, Overlaid: overlaid}
	result, err := Run(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(result.View.Close)
	return result
}

func TestAConfinedRunChangesOnlyItsOwnFolder(t *testing.T) {
	overlaid, other := t.TempDir(), t.TempDir()
	for _, dir := range []string{overlaid, other} {
		if err := os.WriteFile(dir+"/file", []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	spec := shell(t, `echo new >own && echo new >"$1/file" && ! chmod 0 "$2/file" && ! rm "$2/file"`)
	spec.Args = append(spec.Args, "sh", overlaid, other)
	result := confined(t, spec, overlaid)
	if result.ExitCode != 0 {
		said, _ := os.ReadFile(spec.Stdout.Name())
		t.Errorf("exit code %d: %s", result.ExitCode, said)
	}
	for path, want := range map[string]string{
		spec.Dir + "/own": "new\n", overlaid + "/file": "old", other + "/file": "old", result.View.Root + overlaid + "/file": "new\n",
	} {
		if got, err := os.ReadFile(path); string(got) != want {
			t.Errorf("%s has %q (%v), want %q", path, got, err, want)
		}
	}
	if !result.Files.Writes[Write{other + "/file", true}] {
		t.Errorf("the attempt to remove a file is not among %v", result.Files.Writes)
	}
}

func TestAConfinedRunSeesNoOtherProcess(t *testing.T) {
	if confined(t, shell(t, "kill -0 "+strconv.Itoa(os.Getpid()))).ExitCode == 0 {
		t.Error("it could signal the test")
	}
}

// TestDial is the client that the next test runs.
func TestDial(t *testing.T) {
	network, address, asked := strings.Cut(os.Getenv("TEST_DIAL"), " ")
	if !asked {
		t.Skip()
	}
	if _, err := net.Dial(network, address); err != nil {
		t.Fatal(err)
	}
}

func TestAServerOutsideTheRunIsNoticedOrOutOfReach(t *testing.T) {
	for network, address := range map[string]string{"tcp": "127.0.0.1:0", "unix": filepath.Join(t.TempDir(), "s")} {
		server, err := net.Listen(network, address)
		if err != nil {
			t.Fatal(err)
		}
		spec := shell(t, `exec "$0" -test.run=TestDial`)
		spec.Args, spec.Env = append(spec.Args, os.Args[0]), append(spec.Env, "TEST_DIAL="+network+" "+server.Addr().String())
		if confined(t, spec).ExitCode == 0 {
			t.Errorf("a confined run reached a %s server", network)
		}
		spec.Watch = true
		if result, err := Run(t.Context(), spec); err != nil || result.ExitCode != 0 || !result.Files.Partial {
			t.Errorf("a watched run of a %s client: exit code %d, partial %v, error %v", network, result.ExitCode, result.Files.Partial, err)
		}
		_ = server.Close()
	}
}

func TestConfinementNeedsNoRoot(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("the other tests show it")
	}
	program, err := os.ReadFile(os.Args[0])
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, dir := range []string{dir, filepath.Dir(dir)} {
		if err := os.Chmod(dir, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(dir+"/test", program, 0o755); err != nil {
		t.Fatal(err)
	}
	const nobody = 65534
	again := exec.Command(dir+"/test", "-test.run=Confined|Server")
	again.Dir, again.SysProcAttr = dir, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if said, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, said)
	}
}
