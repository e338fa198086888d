package audit

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Tx is exclusive access to a case during one [Log.Update], for one goroutine.
type Tx struct {
	log      *Log
	unusable error // why nothing more may be written
}

// Entries returns the whole chain so far. The caller must not change it.
func (tx *Tx) Entries() []Entry { return slices.Clip(tx.log.chain.entries) }

// NextID returns the audit id that the next entry will get.
func (tx *Tx) NextID() string { return tx.log.chain.nextID() }

// Append stores result, adds e to the chain and seals it, all durably, and
// returns the entry as a reader will see it. The caller sets Iteration, ToolName,
// Inputs, Outcome and the token counts. Inputs that are not JSON in UTF-8 are
// recorded as {"invalid_hex": …}. After an error the chain still verifies.
func (tx *Tx) Append(e Entry, result []byte) (Entry, error) {
	e.AuditID = tx.NextID()
	e.TS = time.Now().UTC().Format(timeLayout)
	e.OutputDigest = digest(result)
	e.PrevHash = tx.log.chain.head()
	if err := tx.append(e, result); err != nil {
		return Entry{}, fmt.Errorf("append %s to the audit chain: %w", e.AuditID, err)
	}
	entries := tx.Entries()
	return entries[len(entries)-1], nil
}

// append makes the result, the line and the seal durable in that order, so that
// none ever refers to something that a power cut took.
func (tx *Tx) append(e Entry, result []byte) error {
	if tx.unusable != nil {
		return tx.unusable
	}
	l := tx.log
	line, err := encodeEntry(e)
	if err != nil {
		return err
	}
	grown := chain{entries: l.chain.entries, size: l.chain.size}
	if err := grown.add(line); err != nil {
		return err
	}
	s := l.seal
	s.Length, s.Head = len(grown.entries), grown.head()

	if err := storeResult(resultPath(l.dir, e.OutputDigest), result); err != nil {
		return err
	}
	// Staged first, so that once the line is written only a rename remains.
	if err := stageSeal(l.dir, s, l.key); err != nil {
		return err
	}
	if err := tx.commit(line); err != nil {
		// Whether or not the line was taken back, the next Update reads the truth.
		tx.unusable = err
		return err
	}
	l.chain, l.seal = grown, s
	return syncFolder(l.dir)
}

// commit writes the line and publishes the staged seal, or does neither.
func (tx *Tx) commit(line []byte) (err error) {
	l := tx.log
	f, err := openRegular(filepath.Join(l.dir, chainFile), os.O_WRONLY)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	if err = replaceTail(f, l.chain.size, line); err == nil {
		err = publishSeal(l.dir)
	}
	if err != nil {
		return errors.Join(err, replaceTail(f, l.chain.size, l.chain.torn))
	}
	l.seen, err = f.Stat()
	return err
}

// appendOwn records something that this package noticed itself.
func (tx *Tx) appendOwn(toolName string, inputs any) error {
	e := Entry{ToolName: toolName, Outcome: "ok"}
	var err error
	if e.Inputs, err = json.Marshal(inputs); err != nil {
		return err
	}
	if entries := tx.Entries(); len(entries) > 0 {
		e.Iteration = entries[len(entries)-1].Iteration
	}
	_, err = tx.Append(e, []byte("{}"))
	return err
}
