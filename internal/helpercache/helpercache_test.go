package helpercache

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestConcurrentBuildsShareOneFolder(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	const builders = 8
	sources := map[string]string{"source": t.TempDir()}
	var building, all sync.WaitGroup
	building.Add(builders)
	for range builders {
		all.Go(func() {
			dir, err := Build("test", sources, nil, func(dir string) error {
				building.Done()
				building.Wait()
				return os.WriteFile(filepath.Join(dir, "built"), nil, 0o600)
			})
			if _, missing := os.Stat(filepath.Join(dir, "built")); err != nil || missing != nil {
				t.Errorf("%q is incomplete: %v", dir, err)
			}
		})
	}
	all.Wait()
	dir, err := Build("test", sources, nil, func(string) error { return errors.New("built again") })
	check(t, err)
	check(t, os.RemoveAll(dir))
	if left, _ := filepath.Glob(filepath.Join(filepath.Dir(dir), "building-*")); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}

func TestDamagedHelperIsRebuilt(t *testing.T) {
	sources := map[string]string{"source": t.TempDir()}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	build := func(dir string) error {
		return errors.Join(os.Mkdir(filepath.Join(dir, "bin"), 0o700), os.WriteFile(filepath.Join(dir, "bin", "built"), []byte("code"), 0o700))
	}
	for name, damage := range map[string]func(built string) error{
		"emptied":        func(built string) error { return os.Truncate(built, 0) },
		"changed":        func(built string) error { return os.WriteFile(built, []byte("cove"), 0) },
		"removed":        os.Remove,
		"not executable": func(built string) error { return os.Chmod(built, 0o600) },
		"all removed": func(built string) error {
			return errors.Join(os.RemoveAll(filepath.Dir(built)), os.Mkdir(filepath.Dir(built), 0o700))
		},
	} {
		dir, err := Build("test", sources, nil, build)
		check(t, err)
		built := filepath.Join(dir, "bin", "built")
		check(t, damage(built))
		_, err = Build("test", sources, nil, build)
		check(t, err)
		text, _ := os.ReadFile(built)
		if _, err := exec.LookPath(built); err != nil || string(text) != "code" {
			t.Errorf("%s: it holds %q, %v", name, text, err)
		}
	}
}
