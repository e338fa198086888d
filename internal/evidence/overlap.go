package evidence

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Overlaps reports whether dir is inside the evidence or the evidence is
// inside dir, so that writing there could change it. dir need not exist yet.
// A folder beside one-file evidence does not overlap it.
func (r *Root) Overlaps(dir string) (bool, error) {
	// In "link/../x" the system follows the link first, whereas filepath.Join
	// drops it. A writer may take either way.
	for _, spelling := range []string{dir, filepath.Clean(dir)} {
		resolved, err := realPath(spelling)
		if err != nil {
			return false, fmt.Errorf("resolve %q: %w", dir, err)
		}
		if contains(r.path, resolved) || contains(resolved, r.path) {
			return true, nil
		}
	}
	return false, nil
}

// contains reports whether outer is inner or one of its parents. It compares
// files, not names, which differ under bind mounts and case folding.
func contains(outer, inner string) bool {
	outerInfo, err := os.Stat(outer)
	if err != nil {
		return false
	}
	for {
		if info, err := os.Stat(inner); err == nil && os.SameFile(outerInfo, info) {
			return true
		}
		parent := filepath.Dir(inner)
		if parent == inner {
			return false
		}
		inner = parent
	}
}

// realPath makes a path absolute and resolves the links in the part of it that
// exists. It goes name by name because filepath.Abs removes ".." first.
func realPath(name string) (string, error) {
	volume := filepath.VolumeName(name)
	start := "."
	if isRooted(name) {
		start = volume + string(filepath.Separator)
	}
	resolved, err := filepath.Abs(start)
	if err != nil {
		return "", err
	}
	if resolved, err = filepath.EvalSymlinks(resolved); err != nil {
		return "", err
	}
	for _, part := range components(name[len(volume):]) {
		resolved = filepath.Join(resolved, part)
		if _, err := os.Lstat(resolved); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if resolved, err = filepath.EvalSymlinks(resolved); err != nil {
			return "", err
		}
	}
	return resolved, nil
}
