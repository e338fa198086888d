package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"iter"
	"slices"
)

// This file patches real logs in place, which keeps the templates and types that
// Windows wrote. It reads the corpus's sound logs only, and is no parser.

const (
	fileHeaderSize  = 4096
	chunkSize       = 64 << 10
	chunkHeaderSize = 512

	// Each copy is a week later than the last, and numbered well beyond it.
	timeShift   = 7 * 24 * 3600 * 1e7
	numberShift = 1e10
)

var (
	le = binary.LittleEndian

	auditProvider = wide("Microsoft-Windows-Security-Auditing")
	// computerName is the definition of the name "Computer" from its length on.
	computerName = wide("\x08Computer\x00")
	// textFollows closes a start tag and opens fixed text.
	textFollows = []byte{0x02, 0x05, 0x01}
)

// wide is ASCII text in UTF-16.
func wide(text string) (data []byte) {
	for _, b := range []byte(text) {
		data = append(data, b, 0)
	}
	return data
}

// usedPart cuts a log at its first chunk without records.
func usedPart(log []byte) []byte {
	end := min(fileHeaderSize, len(log))
	for end+chunkSize <= len(log) && bytes.HasPrefix(log[end:], []byte("ElfChnk")) && freeOffset(log[end:]) > chunkHeaderSize {
		end += chunkSize
	}
	return log[:end]
}

func freeOffset(chunk []byte) int { return int(le.Uint32(chunk[48:])) }

func chunks(log []byte) iter.Seq[[]byte] {
	return slices.Chunk(log[min(fileHeaderSize, len(log)):], chunkSize)
}

// records yields the offset and the bytes of each record in a chunk.
func records(chunk []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for offset := chunkHeaderSize; offset < freeOffset(chunk) && bytes.HasPrefix(chunk[offset:], []byte("**")); {
			size := int(le.Uint32(chunk[offset+4:]))
			if size == 0 || !yield(offset, chunk[offset:offset+size]) {
				return
			}
			offset += size
		}
	}
}

func mostlySecurity(log []byte) bool {
	var all, audits int
	for chunk := range chunks(log) {
		for _, record := range records(chunk) {
			all++
			if bytes.Contains(record, auditProvider) {
				audits++
			}
		}
	}
	return 2*audits > all
}

// disguise turns a log into its nth copy, whose events no tool can take for
// duplicates of another copy's.
func disguise(log []byte, n int) error {
	for chunk := range chunks(log) {
		for offset, record := range records(chunk) {
			if err := shiftRecord(record, offset, n); err != nil {
				return err
			}
		}
		if !renameComputers(chunk[:freeOffset(chunk)], n) {
			return errors.New("no template holds the computer's name")
		}
		add(chunk[24:], n*numberShift) // The first record's number,
		add(chunk[32:], n*numberShift) // and the last's.
		le.PutUint32(chunk[52:], crc32.ChecksumIEEE(chunk[chunkHeaderSize:freeOffset(chunk)]))
		le.PutUint32(chunk[124:], crc32.ChecksumIEEE(slices.Concat(chunk[:120], chunk[128:chunkHeaderSize])))
	}
	add(log[24:], n*numberShift) // The next record's number.
	le.PutUint32(log[124:], crc32.ChecksumIEEE(log[:120]))
	return nil
}

func add(field []byte, n int) { le.PutUint64(field, le.Uint64(field)+uint64(n)) }

// shiftRecord changes the number and the time, both in the header and among the
// envelope's substitutions, where they are the only values of their types.
func shiftRecord(record []byte, offset, n int) error {
	const (
		templateInstance, uint64Type, fileTimeType = 0x0c, 0x0a, 0x11
		instanceEnd, definitionHeaderSize          = 38, 24
	)
	if record[28] != templateInstance {
		return errors.New("a record has no template")
	}
	add(record[8:], n*numberShift)
	add(record[16:], n*timeShift)

	rest := record[instanceEnd:]
	if definition := int(le.Uint32(record[instanceEnd-4:])); definition == offset+instanceEnd {
		rest = rest[definitionHeaderSize+le.Uint32(rest[definitionHeaderSize-4:]):]
	}
	count := le.Uint32(rest)
	descriptors, values := rest[4:4+4*count], rest[4+4*count:]
	for descriptor := range slices.Chunk(descriptors, 4) {
		switch descriptor[2] {
		case uint64Type:
			add(values, n*numberShift)
		case fileTimeType:
			add(values, n*timeShift)
		}
		values = values[le.Uint16(descriptor):]
	}
	return nil
}

// renameComputers changes the text of every Computer element in a chunk's
// templates, and reports whether there was one.
func renameComputers(chunk []byte, n int) (found bool) {
	const linkAndHashSize = 6
	at := bytes.Index(chunk, computerName)
	if at < 0 {
		return false
	}
	// The first element defines the name, and later ones give its offset.
	for _, name := range [][]byte{computerName, le.AppendUint32(nil, uint32(at-linkAndHashSize))} {
		for _, text := range bytes.Split(chunk, slices.Concat(name, textFollows))[1:] {
			rotateLetters(text[2:][:2*le.Uint16(text)], n)
			found = true
		}
	}
	return found
}

// rotateLetters moves the letters of a UTF-16 host name n places along the
// alphabet, up to its first dot. The length, and so every offset, stays the same.
func rotateLetters(name []byte, n int) {
	for i := 0; i < len(name) && name[i] != '.'; i += 2 {
		for _, a := range []byte{'a', 'A'} {
			if place := int(name[i]) - int(a); place >= 0 && place < 26 {
				name[i] = a + byte((place+n)%26)
			}
		}
	}
}
