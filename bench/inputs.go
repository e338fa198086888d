package main

import (
	"cmp"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	sysmonHeavy   = "sysmon-heavy"
	securityHeavy = "security-heavy"
	small         = "small"

	smallLog = "cases/aptsimulator-server2022/evidence/winevt/Security.evtx"
)

func inputsCommand(args []string) error {
	flags := flag.NewFlagSet("inputs", flag.ExitOnError)
	megabytes := flags.Int64("size", 500, "size of each large input, in MB")
	corpus, dir, err := parseArgs(flags, args)
	if err != nil {
		return err
	}
	for _, input := range []struct {
		name  string
		build func(corpus, dir string, size int64) error
	}{{small, buildSmall}, {sysmonHeavy, buildSysmonHeavy}, {securityHeavy, buildSecurityHeavy}} {
		folder := filepath.Join(dir, input.name)
		if _, err := os.Stat(folder); err == nil {
			log.Printf("%s exists; remove it to have it built again", folder)
			continue
		}
		// An interrupted build must not pass for a whole input.
		partial := folder + ".partial"
		if err := emptyDir(partial); err != nil {
			return err
		}
		if err := input.build(corpus, partial, *megabytes*1e6); err != nil {
			return fmt.Errorf("%s: %w", input.name, err)
		}
		if err := os.Rename(partial, folder); err != nil {
			return err
		}
		files, err := findFiles(folder, ".evtx")
		if err != nil {
			return err
		}
		log.Printf("%s: %d files, %.1f MB", folder, len(files), float64(totalSize(files))/1e6)
	}
	return nil
}

func buildSmall(corpus, dir string, _ int64) error {
	data, err := os.ReadFile(filepath.Join(corpus, smallLog))
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(dir, filepath.Base(smallLog)), data)
}

func buildSysmonHeavy(corpus, dir string, size int64) error {
	return convertAll(corpus, dir, size, func(string) bool { return true })
}

func buildSecurityHeavy(corpus, dir string, size int64) error {
	first := filepath.Join(dir, "copy-00")
	if err := copySecurityLogs(corpus, filepath.Join(first, "real")); err != nil {
		return err
	}
	if err := convertAll(corpus, filepath.Join(first, "otrf"), size, func(channel string) bool { return channel == "Security" }); err != nil {
		return err
	}
	originals, err := findFiles(first, ".evtx")
	if err != nil {
		return err
	}
	for n, written := 1, totalSize(originals); ; n++ {
		for _, original := range originals {
			if written >= size {
				return nil
			}
			data, err := os.ReadFile(original.path)
			if err != nil {
				return err
			}
			if err := disguise(data, n); err != nil {
				return fmt.Errorf("%s: %w", original.path, err)
			}
			path := filepath.Join(dir, fmt.Sprintf("copy-%02d", n), strings.TrimPrefix(original.path, first))
			if err := writeFile(path, data); err != nil {
				return err
			}
			written += original.size
		}
	}
}

func copySecurityLogs(corpus, dir string) error {
	seen := map[[sha256.Size]byte]bool{}
	for _, folder := range []string{"benign", "cases", "labelled"} {
		files, err := findFiles(filepath.Join(corpus, folder), ".evtx")
		if err != nil {
			return err
		}
		for _, f := range files {
			data, err := os.ReadFile(f.path)
			if err != nil {
				return err
			}
			data = usedPart(data)
			sum := sha256.Sum256(data)
			if seen[sum] || !mostlySecurity(data) || disguise(slices.Clone(data), 1) != nil {
				continue
			}
			seen[sum] = true
			if err := writeFile(filepath.Join(dir, fmt.Sprintf("%03d", len(seen)), "Security.evtx"), data); err != nil {
				return err
			}
		}
	}
	return nil
}

// convertAll converts the wanted channels of OTRF logs until dir holds size
// bytes. Taking the smallest logs first gives the most variety.
func convertAll(corpus, dir string, size int64, wanted func(channel string) bool) error {
	folders, err := filepath.Glob(filepath.Join(corpus, "cases", "otrf-lsass-*"))
	if err != nil {
		return err
	}
	var archives []file
	for _, folder := range append(folders, filepath.Join(corpus, "labelled", "Security-Datasets", "windows")) {
		found, err := findFiles(folder, ".zip", ".tar.gz")
		if err != nil {
			return err
		}
		archives = append(archives, found...)
	}
	slices.SortStableFunc(archives, func(a, b file) int { return cmp.Compare(a.size, b.size) })
	for i, archive := range archives {
		name, _, _ := strings.Cut(filepath.Base(archive.path), ".")
		written, err := convert(archive.path, filepath.Join(dir, fmt.Sprintf("%02d-%s", i, name)), wanted)
		if err != nil {
			return fmt.Errorf("%s: %w", archive.path, err)
		}
		if size -= written; size <= 0 {
			break
		}
	}
	return nil
}

type file struct {
	path string
	size int64
}

// findFiles lists the files under dir that have one of the endings, by name.
func findFiles(dir string, endings ...string) ([]file, error) {
	var files []file
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !slices.ContainsFunc(endings, func(e string) bool { return strings.HasSuffix(path, e) }) {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			files = append(files, file{path, info.Size()})
		}
		return err
	})
	return files, err
}

func totalSize(files []file) (size int64) {
	for _, f := range files {
		size += f.size
	}
	return size
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

func emptyDir(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o755)
}
