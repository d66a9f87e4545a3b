package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/explain"
	"github.com/jitstress/jitstress/internal/modes/ryujit/faillog"
	"github.com/jitstress/jitstress/internal/report"
	"github.com/jitstress/jitstress/internal/text/shell"
	"github.com/jitstress/jitstress/internal/text/textfile"
)

const maxLog = 256 << 20

func (a *app) explainLog(f *explainFlags, dialect shell.Dialect) error {
	setup := explain.Setup{Seed: uint64(f.seed), Round: uint64(f.round)}
	var err error
	setup.Scheme, setup.Settings, err = f.given()
	if err != nil {
		return err
	}
	if f.modes != "" {
		setup.Catalog, err = catalog.Load(f.modes)
		if err != nil {
			return err
		}
		setup.Scheme = cmp.Or(setup.Scheme, setup.Catalog.Scheme)
	}
	name, input := "no METHOD was given, so standard input was read as a log", a.stdin
	if f.log == "-" {
		name = "standard input"
	} else if f.log != "" {
		input, err = os.Open(f.log)
		if err != nil {
			return fmt.Errorf("--log: %w", err)
		}
		defer func() { _ = input.Close() }()
		name = f.log
	}
	text, err := textfile.Limited(input, maxLog)
	if err != nil {
		return fmt.Errorf("%s: %w; give only the part with the failure", name, err)
	}
	crash, isCrash, whole := readCrashLog(text)
	if isCrash {
		return a.explainCrash(crash)
	}
	log, err := faillog.Read(whole)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	result, err := setup.Log(log, dialect)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return a.show(result, report.FailureLog(result))
}
