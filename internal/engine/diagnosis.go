package engine

import "github.com/jitstress/jitstress/internal/modes/catalog"

// Recorder is a Runtime that can show how it compiled some methods.
type Recorder interface {
	// Record returns how to make one run write that into a file, whose path
	// is the stem and an ending of the runtime's choice.
	Record(methods []string, stem string) Recording
	ReadRecord(text string) RecordFacts
}

// RecordFacts are what a search can use of a record.
type RecordFacts struct {
	// Switches are more cures to try, for what is in use.
	Switches []catalog.Mode
	// Listings gives each method's instructions without their operands. It is nil
	// unless the record is a disassembly.
	Listings map[string][]string
}

// A Recording is the making of one record.
type Recording struct {
	Path string
	// Mode is process-wide, and changes no compilation.
	Mode catalog.Mode
	// Gather, if set, completes the record from the files that the run left.
	Gather func(runDir string) error
}

// Inspector is a Runtime that can read what the code of a method does.
type Inspector interface {
	// Hazards returns those of the profile's hazards that the methods' own code has.
	Hazards(methods []string) []Hazard
}
