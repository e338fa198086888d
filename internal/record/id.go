package record

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
)

// ID names a record by its source and its place there, so it is the same on
// every machine. It reads as "r-SOURCE-OFFSET", both in hexadecimal.
type ID struct {
	Source uint64
	Offset int64
}

// SourceKey is the Source half of the ids of one file: 48 bits of the SHA-256
// of its path within the evidence.
func SourceKey(path string) uint64 {
	sum := sha256.Sum256([]byte(path))
	return binary.BigEndian.Uint64(sum[:]) >> 16
}

// ParseID reads the form that String writes.
func ParseID(text string) (ID, error) {
	source, offset, _ := strings.Cut(strings.TrimPrefix(text, "r-"), "-")
	key, keyErr := strconv.ParseUint(source, 16, 48)
	place, placeErr := strconv.ParseUint(offset, 16, 63)
	id := ID{key, int64(place)}
	if keyErr != nil || placeErr != nil || id.String() != text {
		return ID{}, fmt.Errorf("%q is not a record id", text)
	}
	return id, nil
}

// Append writes the id's text to dst.
func (id ID) Append(dst []byte) []byte {
	dst = append(dst, "r-"...)
	for shift := 44; shift >= 0; shift -= 4 {
		dst = append(dst, hexDigits[id.Source>>shift&15])
	}
	return strconv.AppendInt(append(dst, '-'), id.Offset, 16)
}

func (id ID) String() string { return string(id.Append(nil)) }

// MarshalText implements encoding.TextMarshaler.
func (id ID) MarshalText() ([]byte, error) { return id.Append(nil), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *ID) UnmarshalText(text []byte) (err error) {
	*id, err = ParseID(string(text))
	return err
}

// Compare orders ids by source, then offset.
func (id ID) Compare(other ID) int {
	return cmp.Or(cmp.Compare(id.Source, other.Source), cmp.Compare(id.Offset, other.Offset))
}

// DerivedID names a detection, step or lead by what it consists of.
func DerivedID(prefix string, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%s-%x", prefix, sum[:6])
}
