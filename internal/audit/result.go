package audit

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
)

const resultsFolder = "results"

// Result returns an entry's stored result, checked against its digest.
func Result(dir string, e Entry) ([]byte, error) {
	// The digest becomes a file name, and the chain may come from anyone.
	if sum, err := hex.DecodeString(e.OutputDigest); err != nil || len(sum) != sha256.Size {
		return nil, fmt.Errorf("result of %s: output_digest %q is not a SHA-256", e.AuditID, e.OutputDigest)
	}
	path := resultPath(dir, e.OutputDigest)
	result, err := readRegular(path)
	if err != nil {
		return nil, fmt.Errorf("result of %s: %w", e.AuditID, err)
	}
	if digest(result) != e.OutputDigest {
		return nil, fmt.Errorf("result of %s: %s does not match its digest", e.AuditID, path)
	}
	return result, nil
}

func resultPath(dir, outputDigest string) string {
	return filepath.Join(dir, resultsFolder, outputDigest+".json")
}

func checkResults(dir string, entries []Entry) error {
	for _, e := range entries {
		if _, err := Result(dir, e); err != nil {
			return err
		}
	}
	return nil
}

// storeResult writes a result, unless an equal one is there already.
func storeResult(path string, result []byte) error {
	stored, err := readRegular(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return replaceFile(path, result)
	case err != nil:
		return err
	case !bytes.Equal(stored, result):
		// Writing over it would hide that it was edited.
		return fmt.Errorf("%s does not match its digest", path)
	}
	return nil
}
