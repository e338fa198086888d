package cli

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// withoutCredentials is the environment for a process that handles evidence.
func withoutCredentials() []string {
	return slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(strings.ToUpper(setting), "ANTHROPIC_") })
}

// shedCredentials starts this program again if a client passed its own key on.
// Unsetting it would not do: a process keeps the environment that it began with.
func shedCredentials() error {
	clean := withoutCredentials()
	if len(clean) == len(os.Environ()) || runtime.GOOS == "windows" { // which cannot replace a process
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return syscall.Exec(self, os.Args, clean)
}
