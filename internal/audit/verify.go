package audit

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// How long Verify waits for a writer, and how often it asks.
const (
	writerWait = 5 * time.Second
	writerPoll = 2 * time.Millisecond
)

// Verified describes a case that passed [Verify].
type Verified struct {
	Entries int
	Head    string   // the last entry's hash
	Reports []string // the sealed reports' names, sorted
}

// Verify checks every line, link and stored result of the case in dir, its seal
// against key, and its reports against the seal. It writes nothing.
func Verify(dir string, key ed25519.PublicKey) (Verified, error) {
	defer pauseWriters(dir)()
	v, err := verify(dir, key)
	if err != nil {
		return Verified{}, fmt.Errorf("verify case %q: %w", dir, err)
	}
	return v, nil
}

func verify(dir string, key ed25519.PublicKey) (Verified, error) {
	s, err := readSeal(dir, key)
	if err != nil {
		return Verified{}, err
	}
	var c chain
	if err := c.readMore(dir); err != nil {
		return Verified{}, err
	}
	if err := s.covers(&c); err != nil {
		return Verified{}, err
	}
	if err := checkResults(dir, c.entries); err != nil {
		return Verified{}, err
	}
	if r, needed := findRecovery(dir, &c, s); needed {
		return Verified{}, fmt.Errorf("%s; a crash can cause this, and opening the case again records it", describe(r, s))
	}
	var changed []error
	for _, change := range findReportChanges(dir, s) {
		changed = append(changed, change.err())
	}
	return Verified{Entries: s.Length, Head: s.Head, Reports: slices.Sorted(maps.Keys(s.Reports))}, errors.Join(changed...)
}

func describe(r Recovery, s seal) string {
	switch {
	case len(r.Unsealed) > 0:
		return fmt.Sprintf("%s line %d (%s) is not sealed", chainFile, s.Length+1, r.Unsealed[0])
	case r.TornLineHex != "":
		return fmt.Sprintf("%s line %d is half written", chainFile, s.Length+1)
	default:
		return r.Reports[0] + " is sealed but not in place"
	}
}

// pauseWriters keeps an append in progress from looking like a crash. Going
// without the lock can only make a sound case fail, never the reverse, so a
// lock that cannot be had, as in a copy of the case, is no error.
func pauseWriters(dir string) (resume func()) {
	path := filepath.Join(dir, lockFile)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return func() {}
	}
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	ctx, cancel := context.WithTimeout(context.Background(), writerWait)
	defer cancel()
	_, _ = lock.TryRLockContext(ctx, writerPoll)
	return func() { _ = lock.Unlock() }
}
