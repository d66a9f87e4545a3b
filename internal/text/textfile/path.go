package textfile

import "path/filepath"

// Physical makes a path absolute and resolves its links. Its end need not exist yet.
func Physical(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Physical(parent), filepath.Base(path))
	}
	return path
}
