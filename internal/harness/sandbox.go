package harness

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/jitstress/jitstress/internal/harness/proc"
	"github.com/jitstress/jitstress/internal/text/textfile"
)

// Sandbox confines the runs of a program and of candidates made from it. A run
// reaches no other process and no network, and really writes only to its own
// folders. The folders in which the original writes are overlaid, so that it works
// as usual. A candidate that tries to write anywhere else fails.
//
// A nil Sandbox confines nothing. It is safe for concurrent runs.
type Sandbox struct {
	// Shared is a folder in which every run may write, if any.
	Shared string

	mu        sync.Mutex
	footprint Footprint
	// made holds the paths that runs have made in their own folders, where they last.
	made map[string]bool
	// settled holds the folders in which a whole run of the original has been seen.
	settled map[string]bool
}

// Footprint is where the original writes. Paths in its own folder are relative.
type Footprint struct {
	// Changes and Removals hold paths, and for new files also their shapes.
	Changes  map[string]bool `json:"changes"`
	Removals map[string]bool `json:"removals"`
	// Folders holds those that it writes in, and whether the names of its new files there vary.
	Folders map[string]bool `json:"folders"`
}

// A NoSandboxError is a system on which runs cannot be confined.
type NoSandboxError struct{ Cause error }

func (e *NoSandboxError) Error() string {
	return "a candidate is a program that nobody has read, and it cannot be confined here (" + e.Cause.Error() + ")"
}

// NewSandbox starts from what is known of the original, which may be nothing.
func NewSandbox(known Footprint) (*Sandbox, error) {
	if err := proc.CheckConfinement(); err != nil {
		return nil, &NoSandboxError{err}
	}
	return &Sandbox{footprint: known.clone(), made: map[string]bool{}, settled: map[string]bool{}}, nil
}

func (f Footprint) clone() Footprint {
	clone := Footprint{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	maps.Copy(clone.Changes, f.Changes)
	maps.Copy(clone.Removals, f.Removals)
	maps.Copy(clone.Folders, f.Folders)
	return clone
}

// Footprint returns what has been seen of the original, or nil for a nil Sandbox.
func (s *Sandbox) Footprint() *Footprint {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return new(s.footprint.clone())
}

// Confined says how a harness's runs are confined. The zero value leaves them free.
type Confined struct {
	Sandbox *Sandbox
	// Dir is the folder in which the program is built.
	Dir string
	// Original says that the runs show where writing is in order.
	Original bool
	// Build lets them do as they like in Dir, and in the tools' caches that the original uses.
	Build bool
}

func (c Confined) confinement(scratch string) *proc.Confinement {
	if c.Sandbox == nil {
		return nil
	}
	c.Sandbox.mu.Lock()
	defer c.Sandbox.mu.Unlock()
	own := slices.DeleteFunc([]string{scratch, c.Dir, c.Sandbox.Shared}, func(dir string) bool { return dir == "" })
	for i := range own {
		own[i] = textfile.Physical(own[i])
	}
	overlaid := slices.AppendSeq(temporaryFolders(), maps.Keys(c.Sandbox.footprint.Folders))
	return &proc.Confinement{Own: own, Overlaid: slices.DeleteFunc(overlaid, func(dir string) bool { return !filepath.IsAbs(dir) })}
}

func temporaryFolders() []string {
	return []string{textfile.Physical(os.TempDir()), "/tmp", "/dev/shm"}
}

func within(dir, path string) bool { return path == dir || strings.HasPrefix(path, dir+"/") }

var (
	number = regexp.MustCompile(`\d+`)
	// perfData is where every JVM keeps a file, and removes those of JVMs that it cannot see.
	perfData = regexp.MustCompile(`^/tmp/hsperfdata_`)
)

// A StrayError is a candidate that tried to write where the original does not.
type StrayError struct{ Path string }

func (e *StrayError) Error() string {
	return "it tried to change " + e.Path + ", which the original program does not"
}

// A place is a write in the terms of a footprint.
type place struct {
	path, folder   string
	isNew, removes bool
}

// shape keeps a process id or a date in a name from making another place of it.
func (p place) shape() string { return number.ReplaceAllString(p.path, "#") }

func (f Footprint) pathsFor(p place) map[string]bool {
	if p.removes {
		return f.Removals
	}
	return f.Changes
}

func (f Footprint) covers(p place) bool {
	return f.pathsFor(p)[p.path] || p.isNew && (f.pathsFor(p)[p.shape()] || f.Folders[p.folder])
}

// review refuses a candidate that strayed. For the original it widens the
// footprint, and has the run made again if that lacked a folder.
func (c Confined) review(confinement *proc.Confinement, writes map[proc.Write]bool) (err error) {
	s := c.Sandbox
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range slices.DeleteFunc(c.places(confinement, writes), s.footprint.covers) {
		if !c.Original {
			return &StrayError{p.path}
		}
		varies, overlaid := s.footprint.Folders[p.folder]
		if !overlaid && filepath.IsAbs(p.folder) {
			err = errAgain
		}
		s.footprint.Folders[p.folder] = varies || p.isNew && s.settled[p.folder]
		s.footprint.pathsFor(p)[p.path] = true
		if p.isNew {
			s.footprint.pathsFor(p)[p.shape()] = true
		}
	}
	if err == nil && c.Original && !c.Build {
		for folder := range s.footprint.Folders {
			s.settled[folder] = true
		}
	}
	return err
}

// places leaves out the writes that any run may make.
func (c Confined) places(confinement *proc.Confinement, writes map[proc.Write]bool) (places []place) {
	s, dir := c.Sandbox, textfile.Physical(c.Dir)
	for write, existed := range writes {
		if !existed && within(dir, write.Path) {
			s.made[write.Path] = true
		}
	}
	name := func(path string) string {
		if within(dir, path) {
			return "." + path[len(dir):]
		}
		return path
	}
	for write, existed := range writes {
		if slices.ContainsFunc(confinement.Own, func(own string) bool { return within(own, write.Path) && (c.Build || own != dir) }) {
			continue
		}
		p := place{name(write.Path), name(s.oldFolder(write.Path)), !existed || s.made[write.Path], write.Removes}
		if cache := toolCache(p.path); c.Build && cache != "" {
			p = place{path: cache, folder: s.oldFolder(filepath.Join(cache, "file"))}
		}
		if temporary := p.isNew && slices.Contains(temporaryFolders(), p.folder); !temporary && !perfData.MatchString(p.path) {
			places = append(places, p)
		}
	}
	slices.SortFunc(places, func(a, b place) int { return strings.Compare(a.path, b.path) })
	return places
}

// oldFolder is the nearest folder above a path that no run has made.
func (s *Sandbox) oldFolder(path string) string {
	for {
		path = filepath.Dir(path)
		if info, err := os.Stat(path); path == "/" || err == nil && info.IsDir() && !s.made[path] {
			return path
		}
	}
}

// toolCache is the user's cache, or the hidden folder of their home, that holds a path.
func toolCache(path string) string {
	if cache, err := os.UserCacheDir(); err == nil && within(textfile.Physical(cache), path) {
		return textfile.Physical(cache)
	}
	home, _ := os.UserHomeDir()
	rest, hidden := strings.CutPrefix(path, textfile.Physical(home)+"/.")
	if first, _, inFolder := strings.Cut(rest, "/"); hidden && inFolder {
		return textfile.Physical(home) + "/." + first
	}
	return ""
}
