package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

// memory finds the most that this process's descendants had resident together.
// The kernel keeps an exact peak for each process but not for a family, so the
// sum is sampled as well.
type memory struct {
	mu   sync.Mutex
	peak int64
}

func (m *memory) note(resident int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.peak = max(m.peak, resident)
}

// watch samples until stop is called.
func (m *memory) watch() (stop func()) {
	done := make(chan struct{})
	go func() {
		for tick := time.Tick(50 * time.Millisecond); ; {
			select {
			case <-done:
				return
			case <-tick:
				m.note(residentBelow("self"))
			}
		}
	}()
	return func() { done <- struct{}{} }
}

func (m *memory) exited(state *os.ProcessState) {
	// A child starts with its parent's peak, so only a higher one is its own.
	var own syscall.Rusage
	if child, ok := state.SysUsage().(*syscall.Rusage); ok && syscall.Getrusage(syscall.RUSAGE_SELF, &own) == nil && child.Maxrss > own.Maxrss {
		m.note(int64(child.Maxrss) << 10)
	}
}

// residentBelow sums the resident bytes of pid's descendants. Any of them may
// end while it is being read, and then counts as nothing.
func residentBelow(pid string) (total int64) {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			var size, pages int64
			statm, _ := os.ReadFile("/proc/" + child + "/statm")
			if _, err := fmt.Sscan(string(statm), &size, &pages); err == nil {
				total += pages*int64(os.Getpagesize()) + residentBelow(child)
			}
		}
	}
	return total
}
