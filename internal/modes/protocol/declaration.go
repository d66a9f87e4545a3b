package protocol

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/jitstress/jitstress/internal/modes/selection"
)

// A Declaration is a mode as the target itself lists it.
type Declaration struct {
	selection.Mode
	Process, Cure, Reference bool
}

type trait struct {
	word string
	has  *bool
}

func (d *Declaration) traits() []trait {
	return []trait{{"process", &d.Process}, {"cure", &d.Cure}, {"reference", &d.Reference}}
}

// Declare records one of the target's own modes.
func (r *Recorder) Declare(d Declaration) error {
	fields := []string{d.Name, strconv.Itoa(d.Points), d.Key}
	for _, trait := range d.traits() {
		if *trait.has {
			fields = append(fields, trait.word)
		}
	}
	return r.write(kindDeclare, fields...)
}

// declare takes the union of what a run's processes declare.
func (t *tally) declare(fields []string) error {
	mode, err := decodeMode(fields[0], fields[1], cmp.Or(fields[2], fields[0]))
	if err != nil {
		return err
	}
	d := Declaration{Mode: mode}
	for _, trait := range d.traits() {
		*trait.has = slices.Contains(fields[3:], trait.word)
	}
	if earlier, known := t.declared[d.Name]; known && earlier != d {
		return fmt.Errorf("mode %q is declared twice, in different ways; give the command of one JIT, or a catalog with --modes", d.Name)
	}
	t.declared[d.Name] = d
	return nil
}
