package proc

// Files is what a process tree was seen to do. Its paths are absolute.
type Files struct {
	// Read holds the files and folders that it tried to open, and Run those that it tried to execute.
	Read, Run map[string]bool
	// Writes holds each attempt, and whether its path existed before the first.
	Writes map[Write]bool
	// Processes holds, by its id, each that executed a program.
	Processes map[int]*Process
	// Partial says that some of the work was out of sight: the system does not
	// show it, or the tree called a server that it had not started.
	Partial bool
	// Hindered says that being watched kept a program from its setuid rights.
	Hindered bool
}

// Process is the last program that a process tried to execute, and what it then tried to read.
type Process struct {
	Program string
	Read    map[string]bool
}

// Wrote reports whether the tree tried to make, change or remove a path.
func (f Files) Wrote(path string) bool {
	_, changed := f.Writes[Write{path, false}]
	_, removed := f.Writes[Write{path, true}]
	return changed || removed
}

// Write is an attempt to make, change or remove a file or folder.
type Write struct {
	Path    string
	Removes bool
}

// Confinement leaves a run no process and no network but its own, and makes the
// file system read-only but for some folders.
type Confinement struct {
	// Own can be written to. There must be at least one.
	Own []string
	// Overlaid seem writable, but the changes are dropped after the run.
	Overlaid []string
}

// View is the file system as a confined run left it. The caller must Close it.
type View struct {
	// Root is put before an absolute path.
	Root  string
	close func()
}

// Close drops the run's changes. A nil view needs none.
func (v *View) Close() {
	if v != nil {
		v.close()
	}
}
