// Shrink buries each bug of examples/bugs in a generated program, shrinks that,
// and prints a Markdown table. It needs the runtimes that .ci/install --bench pins.
//
//	go run ./bench/shrink [-jitstress BIN] [-set tuning|aside|all] [-only REGEX] [-cvise] [-keep DIR]
//
// With -cvise, Debian's C-Vise also reduces each program, by the same question.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jitstress/jitstress/bench/buglist"
	"github.com/jitstress/jitstress/internal/job/shrink"
	"github.com/jitstress/jitstress/internal/program/source"
)

// onePage is the number of lines that counts as a success.
const onePage = 40

// bench holds what the command line chose.
type bench struct {
	jitstress, keep string
	lines, jobs     int
	sweep, cvise    bool
	budget          time.Duration
}

// outcome is what became of one bug.
type outcome struct {
	shrink.Result
	took ran
	// rival is C-Vise's, if it ran.
	rival      ran
	rivalLines int
	rivalBytes int
}

func main() {
	log.SetFlags(0)
	if err := measure(); err != nil {
		log.Fatal(err)
	}
}

func measure() error {
	b := &bench{}
	flag.StringVar(&b.jitstress, "jitstress", "./jitstress", "path of jitstress")
	set := flag.String("set", "tuning", "which bugs to run: tuning, aside or all")
	only := flag.String("only", "", "run only the bugs whose file name matches this regular expression")
	flag.StringVar(&b.keep, "keep", "", "folder in which to keep each program and its result")
	flag.IntVar(&b.lines, "lines", 1500, "least size of a buried program, without blank lines")
	flag.IntVar(&b.jobs, "jobs", runtime.NumCPU(), "candidates at once, for both reducers")
	flag.BoolVar(&b.sweep, "sweep", false, "take each repro from a default sweep, and not from the bug's known trigger")
	flag.BoolVar(&b.cvise, "cvise", false, "also run cvise, for at most five times as long as shrink took")
	flag.DurationVar(&b.budget, "budget", 10*time.Minute, "budget of each shrink")
	flag.Parse()
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	b.jitstress, err = filepath.Abs(b.jitstress)
	if err != nil {
		return err
	}
	bugs, err := buglist.Bugs()
	if err != nil {
		return err
	}
	bugs = slices.DeleteFunc(bugs, func(bug buglist.Bug) bool {
		chosen := *set == "all" || *set == "aside" && bug.Aside || *set == "tuning" && !bug.Aside
		return !chosen || !pattern.MatchString(filepath.Base(bug.File)) || filepath.Ext(bug.File) == ".js"
	})
	if len(bugs) == 0 {
		return fmt.Errorf("no bug of -set %s matches -only %q", *set, *only)
	}
	b.tabulate(bugs)
	return nil
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func seconds(d time.Duration) string { return fmt.Sprintf("%.0f s", d.Seconds()) }

func (b *bench) tabulate(bugs []buglist.Bug) {
	columns := []string{"Bug", "Lines before", "Lines after", "Bytes", "Time", "CPU", "Candidates", "Runs", "Fails", "Regression test"}
	if b.cvise {
		columns = append(columns, "C-Vise's lines", "C-Vise's bytes", "C-Vise's time")
	}
	row(columns...)
	row(slices.Repeat([]string{"---"}, len(columns))...)
	small := 0
	var times []time.Duration
	for _, bug := range bugs {
		o, err := b.try(bug)
		if err != nil {
			log.Printf("%s: %v", bug.Name(), err)
			row(append([]string{filepath.Base(bug.File), "no result"}, make([]string, len(columns)-2)...)...)
			times = append(times, b.budget)
			continue
		}
		if o.LinesAfter <= onePage {
			small++
		}
		times = append(times, o.took.elapsed)
		row(b.cells(bug, o)...)
	}
	slices.Sort(times)
	median := (times[len(times)/2] + times[(len(times)-1)/2]) / 2
	fmt.Printf("\nAt most %d lines: %d of %d. Median time, with no result counted as the whole budget: %s. Jobs: %d.\n", onePage, small, len(bugs), seconds(median), b.jobs)
}

func (b *bench) cells(bug buglist.Bug, o outcome) []string {
	after, test := strconv.Itoa(o.LinesAfter), "yes"
	if !o.Complete {
		after += " (budget spent)"
	}
	if o.Test == "" {
		test = "no"
	}
	cells := []string{
		filepath.Base(bug.File), strconv.Itoa(o.LinesBefore), after, strconv.Itoa(visibleBytes(o.Program)), seconds(o.took.elapsed), seconds(o.took.cpu),
		strconv.Itoa(o.Candidates), strconv.Itoa(o.Runs), fmt.Sprintf("%d of %d", o.Failures, o.Trials), test,
	}
	if !b.cvise {
		return cells
	}
	took := seconds(o.rival.elapsed)
	if o.rival.stopped {
		took += " (stopped)"
	}
	return append(cells, strconv.Itoa(o.rivalLines), strconv.Itoa(o.rivalBytes), took)
}

// visibleBytes is a size that does not depend on layout.
func visibleBytes(program source.Program) (size int) {
	for _, file := range program {
		size += len(strings.Join(strings.Fields(file.Text), ""))
	}
	return size
}

func (b *bench) try(bug buglist.Bug) (o outcome, err error) {
	dir, err := os.MkdirTemp(b.keep, bug.Name()+"-")
	if err != nil {
		return o, err
	}
	if b.keep == "" {
		defer func() { _ = os.RemoveAll(dir) }()
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return o, err
	}
	repro, err := b.prepare(bug, dir)
	if err != nil {
		return o, err
	}
	command := []string{b.jitstress, "shrink", repro, "--source", "src", "--json", "--jobs", strconv.Itoa(b.jobs)}
	o.took, err = run(dir, 0, append(command, "--out", filepath.Join(dir, "small"), "--budget", b.budget.String())...)
	if err != nil {
		return o, err
	}
	if err := json.Unmarshal(o.took.stdout, &o.Result); err != nil {
		return o, err
	}
	o.Program, err = source.Read(dir, o.Sources)
	if err != nil || !b.cvise {
		return o, err
	}
	return o, b.runRival(&o, dir, command)
}

// prepare writes the buried program into src, and returns the path of its repro.
func (b *bench) prepare(bug buglist.Bug, dir string) (string, error) {
	program, err := bury(bug, b.lines)
	if err != nil {
		return "", err
	}
	sources, err := program.Write(filepath.Join(dir, "src"))
	if err != nil {
		return "", err
	}
	command, err := compile(bug, sources, dir)
	if err != nil {
		return "", err
	}
	if b.sweep {
		return b.reproFromSweep(command, dir)
	}
	return reproFromTrigger(bug, command, dir)
}

// runRival does not count the time that it takes to prepare the question, though shrink's time has that.
func (b *bench) runRival(o *outcome, dir string, shrinkCommand []string) error {
	const timesAsLong = 5
	prepared, err := run(dir, 0, append(shrinkCommand, "--out", "rival", "--question")...)
	if err != nil {
		return err
	}
	var handover shrink.Handover
	if err := json.Unmarshal(prepared.stdout, &handover); err != nil {
		return err
	}
	cvise := append([]string{"cvise", "--not-c", "--tidy", "--n", strconv.Itoa(b.jobs), handover.Script}, handover.Files...)
	o.rival, err = run(handover.Folder, timesAsLong*o.took.elapsed, cvise...)
	if err != nil {
		return err
	}
	for i, file := range handover.Files {
		handover.Files[i] = filepath.Join(handover.Folder, file)
	}
	left, err := source.Read(handover.Folder, handover.Files)
	o.rivalLines, o.rivalBytes = left.Lines(), visibleBytes(left)
	return err
}

// ran is a finished command. Its processor time includes that of its children.
type ran struct {
	elapsed, cpu time.Duration
	stdout       []byte
	stopped      bool
}

// run runs a command, and interrupts it after a limit if there is one.
func run(dir string, limit time.Duration, args ...string) (ran, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if limit > 0 {
		defer time.AfterFunc(limit, cancel).Stop()
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 30 * time.Second
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	start := time.Now()
	err := cmd.Run()
	if cmd.ProcessState == nil {
		return ran{}, err
	}
	result := ran{elapsed: time.Since(start), cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), stdout: stdout.Bytes(), stopped: ctx.Err() != nil}
	if err != nil && !result.stopped {
		return result, errors.Join(err, errors.New(strings.TrimSpace(stderr.String())))
	}
	return result, nil
}
