package shell

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Users is the shell into which the user pastes: the nearest one above this process, or else cmd.
func Users() Dialect { return nearestShell() }

var nearestShell = sync.OnceValue(func() Dialect {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return Cmd
	}
	defer func() { _ = windows.CloseHandle(snapshot) }()
	processes := map[uint32]windows.ProcessEntry32{}
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err = windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		processes[entry.ProcessID] = entry
	}
	for id := uint32(os.Getpid()); ; id = entry.ParentProcessID {
		var alive bool
		if entry, alive = processes[id]; !alive {
			return Cmd
		}
		if dialect, err := ParseDialect(windows.UTF16ToString(entry.ExeFile[:])); err == nil {
			return dialect
		}
		delete(processes, id) // ids are reused, so parents can form a circle
	}
})

// Script is the command that has the system's shell run a line. Each pair after
// it is a placeholder in the line and its value, which is never read as syntax.
func Script(line string, pairs ...string) []string {
	var quoted []string
	for pair := range slices.Chunk(pairs, 2) {
		quoted = append(quoted, pair[0], Cmd.quote(pair[1]))
	}
	return []string{"cmd", "/d", "/c", strings.NewReplacer(quoted...).Replace(line)}
}

// Unsplit makes the line that [Split] turns into these words.
func Unsplit(words []string) string { return Cmd.Join(words...) }

func splitWords(line string) ([]string, error) {
	return windows.DecomposeCommandLine(strings.TrimSpace(line))
}

var (
	quotedText = regexp.MustCompile(`"[^"]*"`)
	// Quotes do not stop a variable, and cmd's own commands are no programs.
	shellWords = regexp.MustCompile(`%\w+%|(?i)^\s*(call|cd|chdir|copy|del|dir|echo|erase|exit|for|if|md|mkdir|mklink|move|pushd|rd|ren|rename|rmdir|set|start|type)(\s|$)`)
)

func needsShell(line string) bool {
	return shellWords.MatchString(line) || strings.ContainsAny(quotedText.ReplaceAllString(line, ""), "&|<>^")
}
