// Package audit keeps a hash chain of calls and their results in a case folder,
// sealed with a key that lives outside it. docs/audit.md gives the format.
package audit

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// Entry is one line of the chain.
type Entry struct {
	AuditID       string          `json:"audit_id"` // "A-000001" and up
	TS            string          `json:"ts"`       // RFC 3339, UTC
	Iteration     int             `json:"iteration"`
	ToolName      string          `json:"tool_name"`
	Inputs        json.RawMessage `json:"inputs"`
	Outcome       string          `json:"outcome"`       // "ok" or an error class
	OutputDigest  string          `json:"output_digest"` // hex SHA-256 of the stored result
	TokenCountIn  int             `json:"token_count_in"`
	TokenCountOut int             `json:"token_count_out"`
	PrevHash      string          `json:"prev_hash"`
	EntryHash     string          `json:"entry_hash"`
}

const (
	hashField  = "entry_hash"
	timeLayout = "2006-01-02T15:04:05.000000Z"
)

func auditID(position int) string { return fmt.Sprintf("A-%06d", position) }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// encodeEntry returns the entry's line, with its hash and its newline.
func encodeEntry(e Entry) ([]byte, error) {
	e.Inputs = recordable(e.Inputs)
	e.EntryHash = ""
	return encodeWithProof(e, hashField, digest)
}

func decodeEntry(line []byte) (Entry, error) {
	if body, hash, ok := cutProof(line, hashField); !ok || hash != digest(body) {
		return Entry{}, errors.New("entry_hash does not match the line")
	}
	var e Entry
	err := json.Unmarshal(line, &e)
	return e, err
}

// recordable returns inputs in a form that a line can hold without loss.
func recordable(inputs []byte) json.RawMessage {
	if len(inputs) == 0 {
		return json.RawMessage("{}")
	}
	// A line nests the inputs one level deeper, and the decoder limits depth.
	nested := slices.Concat([]byte("["), inputs, []byte("]"))
	if utf8.Valid(inputs) && json.Valid(inputs) && json.Valid(nested) {
		return inputs
	}
	return fmt.Appendf(nil, `{"invalid_hex":"%x"}`, inputs)
}

// encodeWithProof encodes a struct as one line. Its last field, which must be
// empty, is set to a hash or signature of the bytes before that field, so that
// checking it takes no canonical form of JSON.
func encodeWithProof(v any, field string, prove func(body []byte) string) ([]byte, error) {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return nil, err
	}
	body, _, _ := cutProof(buf.Bytes(), field)
	return fmt.Appendf(body, ",%q:%q}\n", field, prove(body)), nil
}

// cutProof splits a line into its last field's value and the bytes before that field.
func cutProof(line []byte, field string) (body []byte, proof string, ok bool) {
	marker := []byte(`,"` + field + `":"`)
	line, ok = bytes.CutSuffix(line, []byte("\"}\n"))
	at := bytes.LastIndex(line, marker)
	if !ok || at < 0 {
		return nil, "", false
	}
	return line[:at], string(line[at+len(marker):]), true
}
