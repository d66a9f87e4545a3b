package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jitstress/jitstress/internal/doc"
	"github.com/jitstress/jitstress/internal/job/diagnose"
	"github.com/jitstress/jitstress/internal/report"
	"github.com/jitstress/jitstress/internal/store"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/trial"
	"github.com/jitstress/jitstress/internal/verdict"
)

type diagnoseFlags struct {
	targetFlags
	storeFlags
	searchFlags
	sourceFlags
	also []string
	run  bool
}

func (a *app) diagnoseCommand() *cobra.Command {
	var flags diagnoseFlags
	cmd := &cobra.Command{
		Use:         "diagnose --out DIR [flags] (REPRO | CRASH-LOG | -- CMD...)",
		Annotations: map[string]string{firstOperand: aFile},
		Short:       "Take a suspect program to a report for its runtime's developers",
		Long: `Say whether a failure is the JIT's, and find its method, its optimisation and a workaround.
A program that passes is swept first. Exits 0 only if no failure was found.`,
		Example: `  jitstress diagnose --out why -- java -cp classes App
  jitstress diagnose --out why --also /opt/jdk-25 found/failures/round-3/repro.json
  jitstress diagnose --out why hs_err_pid4711.log`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.diagnose(cmd, &flags, args) },
	}
	flags.register(cmd)
	flags.registerJudging(cmd)
	flags.registerStore(cmd, "`folder` for the results")
	flags.registerSearch(cmd)
	flags.registerSources(cmd, "`path` of sources to shrink into the report; repeatable")
	set := cmd.Flags()
	_ = set.MarkHidden("no-stress")
	set.StringArrayVar(&flags.also, "also", nil, "also test another `runtime`, given as a folder or a program")
	set.BoolVar(&flags.run, "run", false, "run the command line that a crash log shows")
	return cmd
}

func (a *app) diagnose(cmd *cobra.Command, f *diagnoseFlags, args []string) error {
	switch {
	case f.out == "":
		return errors.New("--out is needed: a folder for the report and its evidence")
	case len(args) == 0:
		return errors.New("nothing to diagnose; give a repro, an hs_err file, or a command after --")
	case f.noStress:
		return errors.New("--no-stress would leave a passing program unexamined; to cure one that fails, use jitstress reduce --cure")
	}
	if cmd.ArgsLenAtDash() != 0 && sameFile(trial.ReproPath(args[0]), filepath.Join(f.out, trial.ReproName)) {
		return fmt.Errorf("the diagnosis would replace %s with its own repro; give another --out, such as %s", args[0], filepath.Join(f.out, "diagnosis"))
	}
	names := diagnose.Files
	// In a diagnosis's own folder, evidence that is in the way is set aside.
	if kind, _ := store.Kind(f.out); kind == diagnose.Kind {
		names = []string{diagnose.ReportName, diagnose.FileName, trial.ReproName}
	}
	if err := checkResults(f.store(), names...); err != nil {
		return err
	}
	job := diagnose.Job{
		Store: f.store(), Lab: a.labOptions("diagnose", f.searchFlags, f.failIf), Also: f.also, ExitGiven: cmd.Flags().Changed("expect-exit"),
		Found: func(text string) { a.note("%s", doc.OneLine(text)) },
	}
	crash, isCrash, err := crashLogIn(cmd, args)
	switch {
	case err != nil:
		return err
	case f.run && !isCrash:
		return errors.New("--run is for a crash log; leave it out")
	case isCrash && len(args) == 1 && !f.run:
		return a.diagnoseCrashLog(cmd, f, crash, args)
	case isCrash:
		job.Sought = crash.Signature
		args, err = a.crashedCommand(crash, args)
	case cmd.ArgsLenAtDash() != 0:
		return a.diagnoseRepro(cmd, f, job, args)
	}
	if err != nil {
		return err
	}
	f.noStress = true
	job.Subject, err = a.openSubject(cmd.Context(), &f.targetFlags, args)
	if err != nil {
		return err
	}
	return a.runDiagnosis(cmd.Context(), f, job)
}

// crashLogIn reads the first argument, if that is a crash log.
func crashLogIn(cmd *cobra.Command, args []string) (crash diagnose.Crash, isCrash bool, err error) {
	if cmd.ArgsLenAtDash() == 0 {
		return crash, false, nil
	}
	file, err := os.Open(trial.ReproPath(args[0]))
	if err != nil {
		return crash, false, fmt.Errorf("%w; a command goes after --", err)
	}
	defer func() { _ = file.Close() }()
	crash, isCrash, _ = readCrashLog(file)
	return crash, isCrash, nil
}

func (a *app) crashedCommand(crash diagnose.Crash, args []string) ([]string, error) {
	switch {
	case len(args) > 1:
		return args[1:], nil
	case crash.Args() == nil:
		return nil, fmt.Errorf("%s does not show a command line; give the command after --", args[0])
	}
	a.note("running %s", doc.OneLine(crash.Command))
	return crash.Args(), nil
}

func (a *app) diagnoseCrashLog(cmd *cobra.Command, f *diagnoseFlags, crash diagnose.Crash, args []string) error {
	if _, err := os.Stat(filepath.Join(f.out, store.FileName)); err == nil {
		return fmt.Errorf("%s holds the runs of another job, whose report this would replace; choose another --out", f.out)
	}
	d, err := crash.Diagnosis(f.out)
	if err != nil {
		return err
	}
	d.Remedy = "The log shows no command line, so give the command after -- to go on."
	if crash.Command != "" {
		d.Remedy = "If the command is safe to run from this folder, go on with: " + strings.Replace(commandLine(cmd, args), " diagnose ", " diagnose --run ", 1)
	}
	return a.deliverDiagnosis(d, f.out, nil)
}

func (a *app) diagnoseRepro(cmd *cobra.Command, f *diagnoseFlags, job diagnose.Job, args []string) error {
	if err := checkReproFlags(cmd, args, "also", "source", "build", "compiler"); err != nil {
		return err
	}
	s, repro, err := a.openRepro(cmd, &f.targetFlags, args)
	if err != nil {
		return err
	}
	job.Subject, job.Repro = s, &repro
	return a.runDiagnosis(cmd.Context(), f, job)
}

func (a *app) runDiagnosis(ctx context.Context, f *diagnoseFlags, job diagnose.Job) error {
	defer job.Subject.Close()
	d, err := job.Run(ctx)
	if d.Verdict == "" {
		return err
	}
	a.noteRuns(job.Store, &d.Runs)
	a.addReproducer(ctx, f, job, &d)
	return a.deliverDiagnosis(d, job.Store.Dir, errors.Join(err, ctx.Err()))
}

// deliverDiagnosis stores and prints a diagnosis, even one that an error has cut short.
func (a *app) deliverDiagnosis(d diagnose.Diagnosis, dir string, failed error) error {
	written := textfile.WriteReport(d.Report, report.Diagnosis(d).WriteMarkdown)
	if written != nil {
		d.Report = ""
	}
	err := errors.Join(failed, written, d.Write(dir), a.show(d, report.Diagnosis(d)))
	switch {
	case err != nil:
		return err
	case d.Verdict == verdict.Unknown && d.Signature == "":
		return errors.New("no failure was seen, and none was ruled out")
	}
	return finding(d.Verdict != verdict.NoFailure)
}
