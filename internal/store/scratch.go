package store

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Scratch is one process's folder for temporary files. The process holds a lock
// in it, so that a folder whose lock is free is known to be left from a crash.
type Scratch struct {
	Dir  string
	lock *flock.Flock
}

// NewScratch makes a folder under indexDir and removes those that crashes left.
// Only one process may call it at a time.
func NewScratch(indexDir string) (*Scratch, error) {
	parent := filepath.Join(indexDir, "scratch")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	others, err := os.ReadDir(parent)
	if err != nil {
		return nil, err
	}
	for _, other := range others {
		if left, abandoned, _ := claim(filepath.Join(parent, other.Name())); abandoned {
			_ = left.Remove() // the next start tries again
		}
	}
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return nil, err
	}
	scratch, _, err := claim(dir)
	return scratch, err
}

func claim(dir string) (s *Scratch, claimed bool, err error) {
	s = &Scratch{dir, flock.New(filepath.Join(dir, "lock"))}
	claimed, err = s.lock.TryLock()
	return s, claimed, err
}

// Remove deletes the folder.
func (s *Scratch) Remove() error { return errors.Join(s.lock.Close(), os.RemoveAll(s.Dir)) }
