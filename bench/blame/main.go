// Blame runs the real reduce command on targets that fail at random, counts how
// often it names a culprit, and prints a Markdown table:
//
//	go run ./bench/blame [-trials N]
//
// It needs a C compiler. The counts do not depend on the machine.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/selection"
	"github.com/jitstress/jitstress/internal/testenv"
	"github.com/jitstress/jitstress/internal/trial"
)

const methods = 100

var (
	modesFile = testenv.Checkout("bench/blame/testdata/modes.toml")
	planted   = selection.Pair{Method: "App.m42", Mode: "Planted"}
	runsMade  = regexp.MustCompile(`made now: (\d+)`)
)

type bench struct {
	dir    string
	trials int
}

func main() {
	log.SetFlags(0)
	trials := flag.Int("trials", 300, "reductions for each row")
	flag.Parse()
	if *trials < 1 {
		log.Fatal("-trials must be at least 1")
	}
	dir, err := os.MkdirTemp("", "bench-blame")
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(bench{dir, *trials}.run(), os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
}

func (b bench) build() error {
	commands := [][]string{{"go", "build", "-o", filepath.Join(b.dir, "jitstress"), testenv.Checkout("cmd/jitstress")}}
	for _, name := range []string{"flaky", "planted"} {
		source := testenv.Checkout("bench/blame/testdata/" + name + ".c")
		commands = append(commands, []string{"cc", "-O1", "-I", testenv.Checkout("stress/include"), "-o", filepath.Join(b.dir, name), source})
	}
	for _, args := range commands {
		if output, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", args[0], err, output)
		}
	}
	return nil
}

func (b bench) run() error {
	if err := b.build(); err != nil {
		return err
	}
	fmt.Printf("Of %d reductions a row:\n\n", b.trials)
	fmt.Println("| Target | Command | The planted culprit | Another culprit | \"Fails anyway\" | Another answer | Median runs | Most runs |")
	fmt.Println("| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |")
	for _, percent := range []string{"2", "10", "30"} {
		err := errors.Join(
			b.reduceRow(percent+"%, by exit code", "./flaky", percent),
			b.reduceRow(percent+"%, by output", "./flaky", percent, "output"),
			b.row(percent+"%, by exit code", false, "--cure", "--modes", modesFile, "--", "./flaky", percent))
		if err != nil {
			return err
		}
	}
	return b.reduceRow("60% with one pair, and 5% without", "./planted")
}

// reduceRow writes the repro itself, since a sweep would refuse to blame its round.
func (b bench) reduceRow(title string, args ...string) error {
	modes, err := catalog.Load(modesFile)
	if err != nil {
		return err
	}
	var pairs []selection.Pair
	for i := range methods {
		pairs = append(pairs, selection.Pair{Method: fmt.Sprint("App.m", i), Mode: planted.Mode})
	}
	repro := trial.Repro{
		Failure: trial.Failure{Outcome: trial.Fail, Cause: "exit code 1"}, Command: trial.Command{Args: args, Dir: b.dir, Runtime: "generic"},
		Stress: trial.Stress{Modes: modes.Modes}.Only(pairs),
	}
	if slices.Contains(args, "output") {
		repro.Failure = trial.Observation{Outcome: trial.Mismatch}.Failure()
		repro.Baseline = trial.NewBaseline(trial.Observation{Stdout: trial.Output{Head: "ok\n", Digest: fmt.Sprintf("%x", sha256.Sum256([]byte("ok\n")))}})
	}
	if err := repro.Write(filepath.Join(b.dir, trial.ReproName)); err != nil {
		return err
	}
	return b.row(title, args[0] == "./planted", trial.ReproName)
}

func (b bench) row(title string, hasCulprit bool, args ...string) error {
	var right, wrong, anyway, other int
	var runs []int
	for range b.trials {
		found, made, err := b.reduce(args)
		if err != nil {
			return err
		}
		runs = append(runs, made)
		switch {
		case hasCulprit && found.Minimal && slices.Equal(found.Culprits, []selection.Pair{planted}):
			right++
		case len(found.Culprits) > 0:
			wrong++
		case strings.Contains(found.Error, "fails anyway"):
			anyway++
		default:
			other++
		}
	}
	slices.Sort(runs)
	command := "reduce"
	if args[0] == "--cure" {
		command += " --cure"
	}
	fmt.Printf("| %s | `%s` | %d | %d | %d | %d | %d | %d |\n", title, command, right, wrong, anyway, other, runs[len(runs)/2], runs[len(runs)-1])
	return nil
}

type answer struct {
	Culprits []selection.Pair
	Minimal  bool
	Error    string
}

func (b bench) reduce(args []string) (found answer, runs int, err error) {
	if err := os.RemoveAll(filepath.Join(b.dir, "out")); err != nil {
		return found, 0, err
	}
	var said strings.Builder
	cmd := exec.Command(filepath.Join(b.dir, "jitstress"), append([]string{"reduce", "--json", "--out", "out"}, args...)...)
	cmd.Dir, cmd.Stderr = b.dir, &said
	output, _ := cmd.Output() // an answer may come with any exit code
	made := runsMade.FindStringSubmatch(said.String())
	if err := json.Unmarshal(output, &found); err != nil || made == nil {
		return found, 0, fmt.Errorf("reduce gave no answer: %s", &said)
	}
	runs, err = strconv.Atoi(made[1])
	return found, runs, err
}
