package evidence

import (
	"errors"
	"os"
	"syscall"
)

// openReadOnly opens without waiting for a pipe's writer and, where the caller
// owns the file or is privileged, without changing its access time.
func openReadOnly(dir *os.Root, name string) (*os.File, error) {
	const flags = os.O_RDONLY | syscall.O_NONBLOCK | syscall.O_NOCTTY
	f, err := dir.OpenFile(name, flags|syscall.O_NOATIME, 0)
	if errors.Is(err, syscall.EPERM) {
		return dir.OpenFile(name, flags, 0)
	}
	return f, err
}
