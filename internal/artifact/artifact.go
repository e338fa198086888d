// Package artifact defines what a family of evidence offers to ingest: a way to
// recognise its sources and to turn them into records. The families are its
// subpackages.
package artifact

import (
	"io"
	"iter"

	"dart-agent/internal/record"
)

// HeadSize is how much of a file Recognise is shown.
const HeadSize = 4096 + 512

// Parser reads one format.
type Parser struct {
	Name string
	// Version rises whenever the same bytes give other records, so that
	// indexes made before are rebuilt.
	Version int
	// Description completes "looked for …".
	Description string
	// Recognise decides by content first and by name second.
	Recognise func(path string, head []byte) bool
	// Split reads a source once, from start to end, and yields parts that can
	// be decoded in any order. An error ends the source; its parts are kept.
	Split func(r io.Reader) iter.Seq2[Part, error]
}

// Part is a piece of a source that decodes independently of the others.
type Part interface {
	// Decode emits the part's records, with everything but their source filled
	// in. It is called once.
	Decode(emit func(*record.Record)) []record.Damage
}
