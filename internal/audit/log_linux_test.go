package audit

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// A limit on file size stands in for a full disk: the line is cut midway.
func TestFullDiskLeavesASoundChain(t *testing.T) {
	const inChild = "AUDIT_TEST_FULL_DISK"
	if os.Getenv(inChild) == "" {
		// The limit binds the whole process, the test runner's own files too.
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), inChild+"=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	c := newCase(t)
	l := c.open()
	var usual syscall.Rlimit
	c.must(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	noRoomForResult, noRoomForSeal, noRoomForLine := 5, 100, len(c.read(chainFile))+50
	for _, size := range []int{noRoomForResult, noRoomForSeal, noRoomForLine} {
		c.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(size), Max: usual.Max}))
		err := call(l, "d")
		c.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
		c.wantError(err, "file too large")
		c.wantTools("a", "b", "c")
	}
	c.must(call(l, "d"))
	c.wantTools("a", "b", "c", "d")
}
