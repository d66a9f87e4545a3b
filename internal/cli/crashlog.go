package cli

import (
	"bytes"
	"io"

	"github.com/jitstress/jitstress/internal/job/diagnose"
	"github.com/jitstress/jitstress/internal/report"
	"github.com/jitstress/jitstress/internal/text/secret"
	"github.com/jitstress/jitstress/internal/text/textfile"
)

// mostCrashLog is how much of a file is read as a crash log, which is usually under 1 MiB.
const mostCrashLog = 16 << 20

// readCrashLog looks for a crash log at the start of a stream, and returns the stream whole.
func readCrashLog(input io.Reader) (crash diagnose.Crash, found bool, whole io.Reader) {
	var start bytes.Buffer
	// Whoever reads the stream next meets any error again, and reports it.
	if decoded, err := textfile.Decode(io.TeeReader(io.LimitReader(input, mostCrashLog), &start)); err == nil {
		text, _ := io.ReadAll(decoded)
		crash, found = diagnose.ReadCrash(string(text))
		secret.Remember(crash.Args())
	}
	return crash, found, io.MultiReader(&start, input)
}

func (a *app) explainCrash(crash diagnose.Crash) error {
	result := report.NewCrashExplanation(crash)
	return a.show(result, result.View())
}
