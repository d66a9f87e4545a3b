package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/jitstress/jitstress/internal/text/textfile"
)

// lockPatience outlasts the children of a killed jitstress, which hold its lock
// from their fork until their exec.
const lockPatience = 2 * time.Second

func openLocked(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, FileName), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	for start := time.Now(); inUse(file); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > lockPatience {
			_ = file.Close()
			return nil, fmt.Errorf("%s is in use by another jitstress; wait for it, or give this one its own --out", dir)
		}
	}
	return file, nil
}

// setAside keeps an earlier campaign in a new folder inside this one. The
// journal is copied, since its lock must stay where it is.
func (j *Journal[P, E]) setAside(evidence []string) error {
	aside, err := newNumberedFolder(filepath.Join(j.dir, "earlier-"))
	if err != nil {
		return err
	}
	if err := j.copyTo(aside); err != nil {
		return err
	}
	for _, name := range evidence {
		err := os.Rename(filepath.Join(j.dir, name), filepath.Join(aside, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func newNumberedFolder(prefix string) (string, error) {
	for number := 1; ; number++ {
		dir := prefix + strconv.Itoa(number)
		if err := os.Mkdir(dir, 0o777); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

func (j *Journal[P, E]) copyTo(dir string) error {
	return textfile.Write(filepath.Join(dir, FileName), func(w io.Writer) error {
		_, err := io.Copy(w, io.NewSectionReader(j.file, 0, math.MaxInt64))
		return err
	})
}

// checkInPlace notices that the journal was deleted, as by a target that cleans
// its build folder. The open file still has every run, so it is written back.
func (j *Journal[P, E]) checkInPlace() error {
	if _, err := os.Stat(j.file.Name()); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	removed := fmt.Errorf("%s was removed during a run, probably by the target; its journal has been put back. "+
		"Move that folder to where the target does not clean, and give it as --out to resume", j.dir)
	return errors.Join(removed, j.copyTo(j.dir))
}
