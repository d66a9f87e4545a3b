package main

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func jitstressIn(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("jitstress", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TMPDIR="+filepath.Join(dir, "tmp"))
	_ = os.MkdirAll(filepath.Join(dir, "tmp"), 0o700)
	return cmd
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

func TestSweepSurvivesFiftyKills(t *testing.T) {
	t.Parallel()
	const rounds = 1500
	dir := t.TempDir()
	modes := "[[mode]]\nname = 'Id'\nweight = 100\nenv = {ID = '{seed}'}\n[[mode]]\nname = 'Bug'\nweight = 5\nenv = {BUG = '1'}\n"
	if err := os.WriteFile(filepath.Join(dir, "modes.toml"), []byte(modes), 0o600); err != nil {
		t.Fatal(err)
	}
	// A failing round is rerun, with and without its bug, so only the others must start just once.
	sweep := func() *exec.Cmd {
		return jitstressIn(dir, "sweep", "--json", "--out", "out", "--modes", "modes.toml", "--jobs", "2", "--rounds", strconv.Itoa(rounds),
			"--metric", `id=id (\d+)`, "--", "sh", "-c", `echo id ${ID:-0} >&2; test -z "$BUG" && echo $ID >> started`)
	}
	read := func(name string) []byte {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		return content[:bytes.LastIndexByte(content, '\n')+1]
	}
	moments := rand.New(rand.NewPCG(1, 2))
	var stored []byte
	for kill := range 50 {
		cmd, started := sweep(), len(read("started"))
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// Every fifth kill falls while the sweep is starting, and the others among its runs.
		if kill%5 > 0 {
			eventually(t, "a run starts", func() bool { return len(read("started")) > started })
		}
		time.Sleep(time.Duration(moments.IntN(12000)) * time.Microsecond)
		_ = cmd.Process.Kill()
		if err := cmd.Wait(); cmd.ProcessState.Exited() {
			t.Fatalf("the sweep ended before kill %d: %v", kill, err)
		}
		if !bytes.HasPrefix(read("out/journal.jsonl"), stored) && bytes.Count(stored, []byte("\n")) > 2 {
			t.Fatalf("kill %d lost finished runs", kill)
		}
		for id := range strings.FieldsSeq(string(read("started")[started:])) {
			if regexp.MustCompile(`"round":\d+,"outcome":"pass".*"id":` + id + `\b`).Match(stored) {
				t.Fatalf("after kill %d, the finished run %s was repeated", kill, id)
			}
		}
		stored = read("out/journal.jsonl")
	}
	output, _ := sweep().Output()
	var result struct {
		RoundsRun int `json:"rounds_run"`
		Missing   []struct{}
		Failures  []struct {
			Rounds []int
			Repro  string
		}
	}
	if err := json.Unmarshal(output, &result); err != nil || result.RoundsRun != rounds || len(result.Missing) > 0 ||
		len(result.Failures) != 1 || len(result.Failures[0].Rounds) != rounds/20 {
		t.Fatalf("the final report is incomplete: %v\n%.600s", err, output)
	}
	if replay := jitstressIn(dir, "replay", result.Failures[0].Repro); replay.Run() == nil || replay.ProcessState.ExitCode() != 1 {
		t.Errorf("the repro does not replay: %v", replay.ProcessState)
	}
}

func TestNoProcessOutlivesItsRun(t *testing.T) {
	// A plain child, one in a session of its own, and one with an empty environment.
	const tree = `sleep 300 & echo $! >> pids; setsid sh -c 'echo $$ >> pids; exec sleep 300' & env -i /bin/sleep 300 & echo $! $$ >> pids; `
	for name, ending := range map[string]struct {
		signal   syscall.Signal
		flags    []string
		last     string
		exitCode int
	}{
		"timeout": {flags: []string{"--timeout", "3s"}, last: "wait", exitCode: 1},
		"exit":    {last: "until [ $(wc -w < pids) = 4 ]; do sleep 0.01; done"},
		"flood":   {last: "until [ $(wc -w < pids) = 4 ]; do sleep 0.01; done; yes", exitCode: 1},
		"SIGINT":  {signal: syscall.SIGINT, last: "wait", exitCode: 130},
		"SIGTERM": {signal: syscall.SIGTERM, last: "wait", exitCode: 130},
		"SIGKILL": {signal: syscall.SIGKILL, last: "wait", exitCode: -1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			cmd := jitstressIn(dir, append(append([]string{"run"}, ending.flags...), "--", "sh", "-c", tree+ending.last)...)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			var pids []string
			eventually(t, "the tree starts", func() bool {
				listed, _ := os.ReadFile(filepath.Join(dir, "pids"))
				pids = strings.Fields(string(listed))
				return len(pids) == 4
			})
			if ending.signal != 0 {
				_ = cmd.Process.Signal(ending.signal)
			}
			_ = cmd.Wait()
			if cmd.ProcessState.ExitCode() != ending.exitCode {
				t.Errorf("got %v, want exit code %d", cmd.ProcessState, ending.exitCode)
			}
			for _, pid := range pids {
				eventually(t, "process "+pid+" ends", func() bool {
					stat, err := os.ReadFile("/proc/" + pid + "/stat")
					return err != nil || bytes.Contains(stat, []byte(") Z "))
				})
			}
			eventually(t, "the scratch folder goes", func() bool {
				left, _ := os.ReadDir(filepath.Join(dir, "tmp"))
				return len(left) == 0
			})
		})
	}
}
