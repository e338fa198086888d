package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"

	"dart-agent/internal/format/evtx/evtxtest"
)

// convert writes the wanted channels of the OTRF log in archive to dir, one file
// for each, and returns their size.
func convert(archive, dir string, wanted func(channel string) bool) (int64, error) {
	lines, err := openLog(archive)
	if err != nil {
		return 0, err
	}
	decoder := json.NewDecoder(lines)
	decoder.UseNumber()
	channels := map[string][]evtxtest.Event{}
	for decoder.More() {
		var line object
		if err := decoder.Decode(&line); err != nil {
			return 0, err
		}
		e, err := line.event()
		if err != nil {
			return 0, err
		}
		if wanted(e.Channel) {
			channels[e.Channel] = append(channels[e.Channel], e)
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return 0, err
	}
	for channel, events := range channels {
		if err := writeChannel(filepath.Join(dir, strings.ReplaceAll(channel, "/", "%4")+".evtx"), events); err != nil {
			return 0, err
		}
	}
	files, err := findFiles(dir, ".evtx")
	return totalSize(files), err
}

func writeChannel(path string, events []evtxtest.Event) (err error) {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, out.Close()) }()
	w := evtxtest.NewWriter(out)
	for _, e := range events {
		if err := w.Add(e); errors.Is(err, evtxtest.ErrTooLarge) {
			log.Printf("%s: left out %v", path, err)
		} else if err != nil {
			return err
		}
	}
	return w.Close()
}

// openLog opens the one JSON log that an OTRF archive holds.
func openLog(archive string) (io.Reader, error) {
	data, err := os.ReadFile(archive)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(archive, ".zip") {
		files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return nil, err
		}
		for _, f := range files.File {
			if isLog(f.Name) {
				return f.Open()
			}
		}
		return nil, fs.ErrNotExist
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	for files := tar.NewReader(unpacked); ; {
		if header, err := files.Next(); err != nil || isLog(header.Name) {
			return files, err
		}
	}
}

func isLog(name string) bool {
	return strings.HasSuffix(name, ".json") && !strings.HasPrefix(name, "__MACOSX/")
}
