package tool

import (
	"encoding/base64"
	"encoding/json"

	"dart-agent/internal/record"
	"dart-agent/internal/store"
)

// cursor is a place in the answer to one query on one generation of the index.
type cursor struct {
	Query string `json:"q"`
	// Offset counts the items before it. Records are found again by After.
	Offset int             `json:"o,omitempty"`
	After  *store.Position `json:"a,omitempty"`
}

func readCursor(text, generation, tool string, arguments json.RawMessage) (cursor, error) {
	var query map[string]any
	_ = json.Unmarshal(arguments, &query) // already validated
	delete(query, "cursor")
	delete(query, "limit")
	start := cursor{Query: record.DerivedID("q", generation, tool, string(encode(query)))}
	if text == "" {
		return start, nil
	}
	var given cursor
	raw, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || json.Unmarshal(raw, &given) != nil || given.Offset < 0 || given.Offset > 1<<40 {
		return start, invalid("the cursor is not one that this server gave")
	}
	if given.Query != start.Query {
		return start, invalid("the cursor belongs to another query or an earlier index; repeat the call without it")
	}
	return given, nil
}

func (c cursor) String() string { return base64.RawURLEncoding.EncodeToString(encode(c)) }
