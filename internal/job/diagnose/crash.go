package diagnose

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/jitstress/jitstress/hash"
	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/harness/subject"
	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/trial"
	"github.com/jitstress/jitstress/internal/verdict"
)

const crashLogName = "crash.log"

// A Crash is what a runtime's crash log says, with nothing run.
type Crash struct {
	Signature string      `json:"signature"`
	Site      engine.Site `json:"site"`
	// Method is empty unless one compilation is under suspicion.
	Method   string `json:"method"`
	Hash     string `json:"hash,omitempty"`
	Compiler string `json:"compiler,omitempty"`
	// Account says where the crash was.
	Account string `json:"account"`
	// Workarounds are flags to try, the gentlest first.
	Workarounds    []string `json:"workarounds"`
	RuntimeVersion string   `json:"runtime_version,omitempty"`
	// Command is the crashed command, as well as the log shows it.
	Command string `json:"command,omitempty"`

	runtime string
	log     engine.CrashLog
	text    string
}

// ReadCrash reads a crash log, or reports that the text is none.
func ReadCrash(text string) (Crash, bool) {
	runtime, log := subject.ReadCrashLog(text)
	if runtime == "" {
		return Crash{}, false
	}
	c := Crash{
		Signature: trial.Observation{Outcome: trial.Crash, Fatal: &log.Fatal}.Signature(), Method: log.Method, Compiler: log.Compiler,
		Site: log.Site, Account: log.Account,
		Workarounds: []string{}, RuntimeVersion: log.Version, Command: shell.Join(log.Args...), runtime: runtime, log: log, text: text,
	}
	if log.Method != "" {
		c.Hash = fmt.Sprintf("%016x", hash.MethodKey(log.Method))
	}
	for _, flags := range log.Workarounds {
		c.Workarounds = append(c.Workarounds, shell.Join(flags...))
	}
	return c, true
}

// Args is the crashed command, or nil if the log does not show it.
func (c Crash) Args() []string { return c.log.Args }

// Diagnosis gives what the log alone says, and keeps a copy of it in a folder.
func (c Crash) Diagnosis(dir string) (Diagnosis, error) {
	d := newDiagnosis(dir)
	d.Signature, d.Program, d.Actual = c.Signature, c.Command, c.Signature
	d.Host = Host{Runtime: c.runtime, RuntimeVersion: c.RuntimeVersion, CPU: c.log.CPU}
	d.Judgement = verdict.Judgement{Verdict: verdict.Unknown, Reason: c.Account + " Nothing was run, so nothing is verified."}
	if c.Site == engine.InCompiler {
		d.Verdict = verdict.JITBug
	}
	if c.Method != "" && c.Site != engine.OutOfMemory {
		d.Methods, d.Tiers, d.MethodBasis = []string{c.Method}, []string{c.Compiler}, "The crash log names it."
	}
	for _, flags := range c.Workarounds {
		d.Notes = append(d.Notes, "a workaround to try: "+flags)
	}
	d.Evidence = []Evidence{{crashLogName, "the crash log"}}
	return d, textfile.Write(filepath.Join(dir, crashLogName), func(w io.Writer) error {
		_, err := io.WriteString(w, c.text)
		return err
	})
}
