package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// LedgerName is the file in which a folder lists what jitstress wrote there,
// with a digest and a quoted relative path on each line. A file that is not
// listed, or has changed since, is the user's. Lines are only ever appended,
// and before their file is written, so no kill can disown a file.
const LedgerName = ".jitstress-files"

const maxLedger = 256 << 20

func entry(digest, name string) string { return fmt.Sprintf("%s %q\n", digest, filepath.ToSlash(name)) }

func digestOf(content io.Reader) string {
	sum := xxhash.New()
	_, _ = io.Copy(sum, content) // what cannot be read has a digest that no ledger lists
	return fmt.Sprintf("%016x", sum.Sum64())
}

// digestFile takes a link for its text, and is empty for what is no file.
func digestFile(path string) string {
	if target, err := os.Readlink(path); err == nil {
		return digestOf(strings.NewReader(target))
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	return digestOf(file)
}

func record(dir, entries string) error {
	if entries == "" {
		return nil
	}
	ledger, err := os.OpenFile(filepath.Join(dir, LedgerName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = ledger.WriteString(entries)
	return errors.Join(err, ledger.Close())
}

// ledgers holds the entries of each folder that has been asked about.
type ledgers map[string]map[string]bool

// owns looks for a file in the ledger of each folder above it.
func (l ledgers) owns(path string) bool {
	path, _ = filepath.Abs(path)
	digest := digestFile(path)
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if l[dir] == nil {
			l[dir] = map[string]bool{}
			text, _ := Read(filepath.Join(dir, LedgerName), maxLedger) // most folders have none
			for line := range strings.Lines(string(text)) {
				l[dir][line] = true
			}
		}
		if l[dir][entry(digest, path[len(dir)+1:])] {
			return true
		}
	}
	return false
}

// Replaceable reports whether a path has nothing of the user's: no file, an empty one, or one of ours.
func Replaceable(path string) bool {
	info, err := os.Lstat(path)
	return err != nil || info.Mode().IsRegular() && info.Size() == 0 || ledgers{}.owns(path)
}

// contents lists the files at or under a path, and then its folders from the deepest up.
func contents(root string) (files, folders []string) {
	_ = filepath.WalkDir(root, func(path string, found fs.DirEntry, _ error) error {
		switch {
		case found == nil: // nothing is there
		case found.IsDir():
			folders = append(folders, path)
		default:
			files = append(files, path)
		}
		return nil
	})
	slices.Reverse(folders)
	return files, folders
}

// Remove deletes what jitstress wrote at or under a path, and leaves the user's files.
func Remove(path string) (err error) {
	files, folders := contents(path)
	known := ledgers{}
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return filepath.Base(file) != LedgerName && !known.owns(file) }) {
		err = errors.Join(err, os.Remove(file))
	}
	for _, folder := range folders {
		_ = os.Remove(folder) // only an empty one goes
	}
	return err
}

// Refill clears a path, has fill make a file or folder there by any means, such
// as a compiler, and records that as ours. The user's files wait beside the path
// meanwhile, and stay there if their name was taken.
func Refill(path string, fill func() error) error {
	if err := Remove(path); err != nil {
		return err
	}
	aside := ""
	if _, err := os.Lstat(path); err == nil {
		if aside, err = moveAside(path); err != nil {
			return err
		}
	}
	return errors.Join(fill(), adopt(path), moveBack(aside, path))
}

func adopt(path string) error {
	var entries strings.Builder
	files, _ := contents(path)
	for _, file := range files {
		name, err := filepath.Rel(filepath.Dir(path), file)
		if err != nil {
			return err
		}
		entries.WriteString(entry(digestFile(file), name))
	}
	return record(filepath.Dir(path), entries.String())
}

func moveAside(path string) (string, error) {
	for number := 1; ; number++ {
		aside := fmt.Sprintf("%s.earlier-%d", filepath.Clean(path), number)
		if _, err := os.Lstat(aside); err != nil {
			return aside, os.Rename(path, aside)
		}
	}
}

func moveBack(aside, path string) (err error) {
	files, folders := contents(aside)
	for _, file := range files {
		home := path + strings.TrimPrefix(file, aside)
		switch _, absent := os.Lstat(home); {
		case errors.Is(absent, fs.ErrNotExist):
			err = errors.Join(err, os.MkdirAll(filepath.Dir(home), 0o777), os.Rename(file, home))
		case digestFile(file) != "" && digestFile(file) == digestFile(home):
			err = errors.Join(err, os.Remove(file))
		default:
			remark(&remarks.MovedAside, file)
		}
	}
	for _, folder := range folders {
		_ = os.Remove(folder) // only an empty one goes
	}
	return err
}

// Remarks are the files that the user should hear of when a command ends.
type Remarks struct {
	// Private files hold a secret. Those MovedAside were in the way, and not known to be ours.
	Private, MovedAside []string
}

var (
	remarks     Remarks
	remarksLock sync.Mutex
)

func remark(list *[]string, path string) {
	remarksLock.Lock()
	defer remarksLock.Unlock()
	if len(*list) == 0 || (*list)[len(*list)-1] != path {
		*list = append(*list, path)
	}
}

// TakeRemarks returns the remarks so far on files that are still there, and forgets them.
func TakeRemarks() Remarks {
	remarksLock.Lock()
	defer remarksLock.Unlock()
	tidy := func(paths []string) []string {
		return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(path string) bool {
			_, err := os.Lstat(path)
			return err != nil
		})
	}
	taken := Remarks{tidy(remarks.Private), tidy(remarks.MovedAside)}
	remarks = Remarks{}
	return taken
}
