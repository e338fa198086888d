// Package evtx decodes Windows event logs.
//
// The Go libraries for this format walk each event's XML tree anew, about a
// hundred times slower than this decoder, which compiles every template once
// into a flat list of named values. A file is a header and then independent
// chunks, so callers can decode chunks in parallel, one Decoder each.
//
// Format: [MS-EVEN6] section 2.2.12, and libevtx's "Windows XML Event Log
// (EVTX) format".
package evtx

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"time"
)

// The sizes of a file's header and of each chunk after it. The header's own
// chunk count is stale in live logs and wraps at 4 GiB: use the file's length.
const (
	HeaderSize = 4096
	ChunkSize  = 65536
)

const (
	chunkHeaderSize  = 512
	recordHeaderSize = 24
	recordMinSize    = recordHeaderSize + 4
	flagNoChecksums  = 0x4
)

var (
	le          = binary.LittleEndian
	fileMagic   = []byte("ElfFile\x00")
	chunkMagic  = []byte("ElfChnk\x00")
	recordMagic = []byte("**\x00\x00")
)

// Sniff reports whether head starts an event log, even one whose header is lost.
func Sniff(head []byte) bool {
	return bytes.HasPrefix(head, fileMagic) || len(head) > HeaderSize && bytes.HasPrefix(head[HeaderSize:], chunkMagic)
}

// PromisedChunks returns how many chunks a file header says there are at least.
func PromisedChunks(header []byte) int {
	if len(header) < 44 || !bytes.HasPrefix(header, fileMagic) {
		return 0
	}
	return int(le.Uint16(header[42:]))
}

// Event is one decoded record. It is valid until the next one is decoded; the
// strings in it stay valid.
type Event struct {
	Offset  int    // within the chunk
	Number  uint64 // from the record's header, which exports renumber
	Written time.Time
	Shape   *Shape
	Values  []string // one for each of Shape.Names
}

// Damage is a place in a chunk where events were lost or may be wrong.
type Damage struct {
	Offset int // within the chunk
	Cause  string
}

// Decode calls yield for each event of one chunk, which may be cut short, and
// returns what it had to step over. An unused, all-zero chunk is no damage.
func (d *Decoder) Decode(chunk []byte, yield func(*Event)) []Damage {
	if isZero(chunk) {
		return nil
	}
	if len(chunk) < chunkHeaderSize {
		return []Damage{{0, "the file ends inside a chunk header"}}
	}
	d.start(chunk)
	end, promised, damage := readChunkHeader(chunk)
	found, lost := 0, len(damage)
	var previous uint64
	for at := chunkHeaderSize; at < len(chunk); {
		size := recordSize(chunk[at:])
		// A live log's header can lag behind its records. Older ones in the
		// slack never continue the numbering.
		if at >= end && (size == 0 || found == 0 || le.Uint64(chunk[at+8:]) != previous+1) {
			break
		}
		if size == 0 {
			next := nextRecord(chunk, at+1, end)
			if !isZero(chunk[at:next]) {
				damage = append(damage, Damage{at, fmt.Sprintf("%d bytes hold no whole record", next-at)})
			}
			at = next
			continue
		}
		previous = le.Uint64(chunk[at+8:])
		found++
		if event, err := d.event(at, size); err != nil {
			damage = append(damage, Damage{at, fmt.Sprintf("record %d: %v", previous, err)})
		} else {
			yield(event)
		}
		at += size
	}
	if found < promised && len(damage) == lost {
		damage = append(damage, Damage{0, fmt.Sprintf("the chunk promises %d records and holds %d", promised, found)})
	}
	if len(damage) == 0 && !checksumHolds(chunk, end) {
		damage = append(damage, Damage{0, "the chunk's checksum does not match, so its records may have been altered"})
	}
	return damage
}

// readChunkHeader returns where the records end and how many there should be.
func readChunkHeader(chunk []byte) (end, promised int, damage []Damage) {
	end = int(le.Uint32(chunk[48:]))
	switch {
	case !bytes.HasPrefix(chunk, chunkMagic) || end < chunkHeaderSize || end > ChunkSize:
		return len(chunk), 0, []Damage{{0, "the chunk's header is damaged"}}
	case end > len(chunk):
		return len(chunk), 0, []Damage{{len(chunk), "the file ends inside a chunk"}}
	}
	first, last := le.Uint64(chunk[8:]), le.Uint64(chunk[16:])
	if end > chunkHeaderSize && last >= first && last-first < ChunkSize/recordMinSize {
		promised = int(last-first) + 1
	}
	return end, promised, nil
}

func checksumHolds(chunk []byte, end int) bool {
	stored := le.Uint32(chunk[52:])
	unchecked := stored == 0 || le.Uint32(chunk[120:])&flagNoChecksums != 0
	return unchecked || stored == crc32.ChecksumIEEE(chunk[chunkHeaderSize:end])
}

// recordSize returns the size of the record that starts b, or 0 if none does.
func recordSize(b []byte) int {
	if len(b) < recordMinSize || !bytes.HasPrefix(b, recordMagic) {
		return 0
	}
	size := int(le.Uint32(b[4:]))
	if size < recordMinSize || size > len(b) {
		return 0
	}
	// The size is repeated at the end, except in a record still being written.
	if repeated := int(le.Uint32(b[size-4:])); repeated != size && repeated != 0 {
		return 0
	}
	return size
}

// nextRecord returns the offset of the next whole record before end, or end.
func nextRecord(chunk []byte, from, end int) int {
	for from < end {
		i := bytes.Index(chunk[from:end], recordMagic)
		if i < 0 {
			break
		}
		if recordSize(chunk[from+i:]) > 0 {
			return from + i
		}
		from += i + 1
	}
	return end
}

func isZero(b []byte) bool {
	return len(b) == 0 || b[0] == 0 && bytes.Equal(b[1:], b[:len(b)-1])
}
