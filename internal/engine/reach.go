package engine

// Reacher is a Runtime that knows which of a run's processes took its options.
type Reacher interface {
	// Missed is "" for a process of the runtime that did, and otherwise says what to do about it.
	Missed(runDir string, pid int) string
}
