package generic

import (
	"fmt"
	"path/filepath"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/modes/protocol"
)

func (program) AskForModes(launch engine.Launch) engine.Launch {
	launch.Env = append(launch.Env, protocol.DeclareVariable+"=1")
	return launch
}

func (program) Declared(run engine.Run) ([]catalog.Mode, error) {
	records, err := protocol.ReadRecords(filepath.Join(run.Dir, recordFile))
	if err != nil {
		return nil, err
	}
	var modes []catalog.Mode
	for _, declared := range records.Declared {
		mode := catalog.Mode{Name: declared.Name, Weight: float64(declared.Points) / 100, Scope: catalog.PerMethod, Cure: declared.Cure}
		if declared.Key != declared.Name {
			mode.Key = declared.Key
		}
		if declared.Process || declared.Reference {
			mode.Scope = catalog.ProcessWide
		}
		if declared.Reference {
			mode.Reference = 1
		}
		modes = append(modes, mode)
	}
	if err := catalog.Validate(modes); err != nil {
		return nil, fmt.Errorf("in what the target declares: %w", err)
	}
	return modes, nil
}
