package audit

import (
	"crypto/ed25519"
	"os"
	"runtime"
	"sync"
	"testing"
)

// newUser gives the test an empty configuration folder, and returns the key's path.
func newUser(t *testing.T) (testCase, string) {
	c := testCase{t, t.TempDir()}
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, c.dir)
	}
	path, err := keyPath()
	c.must(err)
	return c, path
}

func TestRacingFirstUsesShareOneKey(t *testing.T) {
	c, path := newUser(t)
	keys := make([]ed25519.PrivateKey, 8)
	errs := make([]error, len(keys))
	var wg sync.WaitGroup
	for i := range keys {
		wg.Go(func() { keys[i], errs[i] = LoadKey() })
	}
	wg.Wait()
	trusted, err := TrustedKey("")
	c.must(err)
	for i, key := range keys {
		c.must(errs[i])
		if !trusted.Equal(key.Public()) {
			t.Errorf("caller %d got another key", i)
		}
	}
	info, err := os.Stat(path)
	c.must(err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the key has mode %v", info.Mode())
	}
}

func TestTrustedKey(t *testing.T) {
	c, path := newUser(t)
	_, err := TrustedKey("")
	c.wantError(err, "--key")
	if !isMissing(path) {
		t.Error("TrustedKey created a key")
	}
	c.write("other.pem", string(EncodePublicKey(publicKey(otherKey))))
	if got, err := TrustedKey(c.path("other.pem")); err != nil || !got.Equal(otherKey.Public()) {
		t.Errorf("the encoded key reads back as %x, %v", got, err)
	}
	c.write("junk.pem", "junk")
	_, err = TrustedKey(c.path("junk.pem"))
	c.wantError(err, "does not hold a PEM PUBLIC KEY")
}

func TestDamagedKeyIsNotReplaced(t *testing.T) {
	c, path := newUser(t)
	_, err := LoadKey()
	c.must(err)
	c.must(os.WriteFile(path, nil, privateFile))
	_, err = LoadKey()
	c.wantError(err, "does not hold a PEM PRIVATE KEY")
}
