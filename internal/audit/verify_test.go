package audit

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestVerifyWritesNothing(t *testing.T) {
	c := newCase(t)
	c.remove(lockFile)
	got, err := Verify(c.dir, publicKey(ownKey))
	c.must(err)
	want := Verified{Entries: 3, Head: c.entries()[2].EntryHash, Reports: []string{"report.json"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if !isMissing(c.path(lockFile)) {
		t.Error("Read or Verify created the lock file")
	}
}

func TestTamperedChainFailsAndIsNeverExtended(t *testing.T) {
	rewrite := func(c testCase) chain {
		entries := c.entries()
		entries[0].ToolName = "forged"
		return c.rehash(entries)
	}
	resultB := resultPath("", digest(resultOf("b")))
	for _, tt := range []struct {
		name   string
		tamper func(c testCase)
		want   string
	}{
		{"edited line", func(c testCase) { c.edit(chainFile, `"b"`, `"x"`) }, "line 2: entry_hash"},
		{"removed line", func(c testCase) { c.keepLines(0, 2) }, `line 2: audit_id is "A-000003"`},
		{"swapped lines", func(c testCase) { c.keepLines(1, 0, 2) }, "line 1: audit_id"},
		{"one line re-hashed", func(c testCase) {
			original := c.read(chainFile)
			rewrite(c)
			c.write(chainFile, c.read(chainFile)+original)
			c.keepLines(0, 4, 5)
		}, "line 2: prev_hash"},
		{"cut tail", func(c testCase) { c.keepLines(0, 1) }, "2 entries, not 3"},
		{"emptied", func(c testCase) { c.keepLines() }, "0 entries, not 3"},
		{"emptied, seal removed", func(c testCase) { c.keepLines(); c.remove(sealFile) }, "audit.seal is missing"},
		{"chain removed", func(c testCase) { c.remove(chainFile) }, chainFile},
		{"chain and seal removed", func(c testCase) { c.remove(chainFile); c.remove(sealFile) }, "audit.seal is missing"},
		{"re-hashed", func(c testCase) { rewrite(c) }, "rewritten"},
		{"re-hashed and re-sealed", func(c testCase) {
			forged, s := rewrite(c), emptySeal()
			s.Length, s.Head = len(forged.entries), forged.head()
			c.must(writeSeal(c.dir, s, otherKey))
		}, "not signed by the trusted key"},
		{"two entries added", func(c testCase) { c.rehash(append(c.entries(), c.entries()[:2]...)) }, "no crash explains"},
		{"digest that is a path", func(c testCase) {
			c.rehash(append(c.entries(), Entry{OutputDigest: "../report"}))
		}, "is not a SHA-256"},
		{"edited seal", func(c testCase) { c.edit(sealFile, `"length":3`, `"length":2`) }, "not signed"},
		{"newer seal", func(c testCase) { c.edit(sealFile, `version":1`, `version":2`) }, "format version 2"},
		{"edited result", func(c testCase) { c.write(resultB, "{}") }, "result of A-000002"},
		{"removed result", func(c testCase) { c.remove(resultB) }, "result of A-000002"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c := newCase(t)
			tt.tamper(c)
			_, err := Open(c.dir, ownKey)
			c.wantError(err, tt.want)
			c.wantError(c.verify(), tt.want)
		})
	}
}

func TestAnyChangedByteFails(t *testing.T) {
	c := newCase(t)
	for _, name := range []string{chainFile, sealFile} {
		f, err := os.OpenFile(c.path(name), os.O_WRONLY, 0)
		c.must(err)
		for offset, original := range []byte(c.read(name)) {
			// The original comes last, to restore the file.
			for _, b := range []byte{original ^ 1, original ^ 0x20, '\n', original} {
				_, err := f.WriteAt([]byte{b}, int64(offset))
				c.must(err)
				if b != original && c.verify() == nil {
					t.Errorf("%s verifies with byte %d changed from %q to %q", name, offset, original, b)
				}
			}
		}
		c.must(f.Close())
	}
	c.must(c.verify())
}
