package evtxtest

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
)

const fileHeaderSize = 4096

// ErrTooLarge means that an event does not fit in a chunk of its own.
var ErrTooLarge = errors.New("event is larger than a chunk")

// Writer streams events to a log of any size, holding one chunk in memory.
type Writer struct {
	out             io.WriteSeeker
	chunk           *chunk
	chunks, records uint64 // written to out so far
	nextID          uint64
}

// NewWriter starts a log at offset 0 of out.
func NewWriter(out io.WriteSeeker) *Writer {
	return &Writer{out: out, chunk: newChunk(), nextID: 1}
}

// Add appends an event. If the event itself is at fault, because of a bad
// value or [ErrTooLarge], it is left out and the Writer can still be used.
func (w *Writer) Add(e Event) error {
	if e.RecordID == 0 {
		e.RecordID = w.nextID
	}
	if e.Written.IsZero() {
		e.Written = e.Time
	}
	if err := w.add(e); err != nil {
		return fmt.Errorf("record %d, event %d: %w", e.RecordID, e.ID, err)
	}
	w.nextID = e.RecordID + 1
	return nil
}

func (w *Writer) add(e Event) error {
	t, err := e.template()
	if err != nil {
		return err
	}
	for !w.chunk.add(e, t) {
		if w.chunk.records == 0 {
			w.chunk = newChunk()
			return ErrTooLarge
		}
		if err := w.flush(); err != nil {
			return err
		}
	}
	return nil
}

// Close writes the last chunk and the file header. It does not close out.
func (w *Writer) Close() error {
	// Even an empty log has one chunk.
	if w.chunk.records > 0 || w.chunks == 0 {
		if err := w.flush(); err != nil {
			return err
		}
	}
	header := make([]byte, fileHeaderSize)
	copy(header, "ElfFile\x00")
	le.PutUint64(header[16:], w.chunks-1)
	le.PutUint64(header[24:], w.nextID)
	le.PutUint32(header[32:], 128) // The part of the header in use.
	le.PutUint16(header[36:], 1)   // Version 3.1, minor first.
	le.PutUint16(header[38:], 3)
	le.PutUint16(header[40:], fileHeaderSize)
	le.PutUint16(header[42:], uint16(w.chunks)) // Wraps past 4 GiB, as in Windows.
	le.PutUint32(header[124:], crc32.ChecksumIEEE(header[:120]))
	return w.writeAt(0, header)
}

func (w *Writer) flush() error {
	offset := fileHeaderSize + int64(w.chunks)*chunkSize
	if err := w.writeAt(offset, w.chunk.seal(w.records)); err != nil {
		return err
	}
	w.chunks++
	w.records += w.chunk.records
	w.chunk = newChunk()
	return nil
}

func (w *Writer) writeAt(offset int64, data []byte) error {
	if _, err := w.out.Seek(offset, io.SeekStart); err != nil {
		return err
	}
	_, err := w.out.Write(data)
	return err
}

// Bytes returns a log of the events. It panics if one cannot be written, which
// is a mistake in the calling test.
func Bytes(events ...Event) []byte {
	var file memoryFile
	if err := writeAll(&file, events); err != nil {
		panic("evtxtest: " + err.Error())
	}
	return file.data
}

// WriteFile writes a log of the events to path, whose folder must exist.
func WriteFile(path string, events ...Event) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(writeAll(file, events), file.Close())
}

func writeAll(out io.WriteSeeker, events []Event) error {
	w := NewWriter(out)
	for _, e := range events {
		if err := w.Add(e); err != nil {
			return err
		}
	}
	return w.Close()
}

// memoryFile is as much of a file as a Writer needs: it seeks from the start only.
type memoryFile struct {
	data   []byte
	offset int
}

func (f *memoryFile) Seek(offset int64, _ int) (int64, error) {
	f.offset = int(offset)
	return offset, nil
}

func (f *memoryFile) Write(p []byte) (int, error) {
	if missing := f.offset + len(p) - len(f.data); missing > 0 {
		f.data = append(f.data, make([]byte, missing)...)
	}
	f.offset += copy(f.data[f.offset:], p)
	return len(p), nil
}
