package stress

import (
	"fmt"
	"os"

	"github.com/jitstress/jitstress/internal/modes/protocol"
)

// FromEnv returns the Selector that the jitstress command chose for this run.
// It tells the command which methods were asked about and which modes were on,
// in a way that survives a crash. Outside the command, the Selector answers
// "off" at almost no cost. Call FromEnv once, when the process starts.
//
// The declared modes are the JIT's catalog, unless the command is given another.
// To learn them, the command starts the JIT once more, and FromEnv then ends
// that process.
func FromEnv(declared ...Mode) (*Selector, error) {
	s := &Selector{}
	var err error
	if path := os.Getenv(protocol.RecordVariable); path != "" {
		s.metrics, err = protocol.OpenRecorder(path)
		if err != nil {
			return nil, fmt.Errorf("stress: %s: %w", protocol.RecordVariable, err)
		}
	}
	if err := s.start(declared); err != nil {
		// On record, so that a target which ignores the error cannot pass as stressed.
		if s.metrics != nil {
			s.metrics.Fail(err)
		}
		return nil, fmt.Errorf("stress: %w", err)
	}
	return s, nil
}

func (s *Selector) start(declared []Mode) error {
	modes, err := selected(declared)
	if err != nil {
		return err
	}
	if len(modes) > 0 && s.metrics != nil && os.Getenv(protocol.DeclareVariable) != "" {
		for i, mode := range declared {
			d := protocol.Declaration{Mode: modes[i], Process: mode.Process, Cure: mode.Cure, Reference: mode.Reference}
			if err := s.metrics.Declare(d); err != nil {
				return err
			}
		}
		os.Exit(protocol.DeclaredExit)
	}
	path := os.Getenv(protocol.PlanVariable)
	if path == "" {
		return nil
	}
	s.decisions = s.metrics
	// A search may plan only a mode that this input never reaches, which must not look like a misspelt one.
	for _, mode := range modes {
		s.find(mode.Name)
	}
	plan, err := protocol.ReadPlan(path)
	if err == nil {
		err = s.follow(plan, modes)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", protocol.PlanVariable, err)
	}
	return nil
}

// Add adds to a metric that the jitstress command reports, such as 1 to
// compiled_methods for each compilation. Amounts are summed over goroutines and
// processes, and survive a crash. Outside the command, it does nothing.
func (s *Selector) Add(metric string, amount float64) {
	if s != nil && s.metrics != nil {
		s.metrics.Add(metric, amount)
	}
}

// Metric sets this process's value of a metric, for a total that the JIT keeps
// itself. Processes are summed. Outside the command, it does nothing.
func (s *Selector) Metric(name string, value float64) {
	if s != nil && s.metrics != nil {
		s.metrics.Metric(name, value)
	}
}
