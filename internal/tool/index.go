package tool

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"dart-agent/internal/analysis"
	"dart-agent/internal/audit"
	"dart-agent/internal/correlate"
	"dart-agent/internal/ingest"
	"dart-agent/internal/ledger"
	"dart-agent/internal/record"
	"dart-agent/internal/sigma"
	"dart-agent/internal/store"
)

// index is the evidence, ready for questions.
type index struct {
	correlate.Evidence
	rules   *sigma.Set
	scratch *store.Scratch

	treeMu sync.Mutex
	tree   []*analysis.Process
}

func (d *Dispatcher) buildIndex(ctx context.Context) (_ *index, err error) {
	x, dir := &index{}, filepath.Join(d.Dir, "index")
	defer func() {
		if err != nil {
			err = errors.Join(err, x.close())
		}
	}()
	if x.rules, err = sigma.Load(d.Rules...); err != nil {
		return nil, err
	}
	if len(x.rules.Rules) == 0 {
		return nil, errors.New("no rule loaded; 'dart-agent rules check' says why")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// Another process on this case waits here, and then finds the work done.
	lock := flock.New(filepath.Join(dir, "lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	defer lock.Close()
	if x.scratch, err = store.NewScratch(dir); err != nil {
		return nil, err
	}
	indexed, err := ingest.Index(ctx, d.Evidence, x.rules, d.Options, dir)
	if err != nil {
		return nil, err
	}
	if x.Store, err = store.Open(ctx, indexed.Files, x.scratch.Dir); err != nil {
		return nil, err
	}
	overview, err := d.overview(ctx, x, indexed)
	if err != nil {
		return nil, err
	}
	x.Catalogue = record.NewCatalogue(overview)
	return x, nil
}

// overview takes the chain's if nothing has changed. Otherwise it makes one and
// appends it, which starts the ledger afresh.
func (d *Dispatcher) overview(ctx context.Context, x *index, indexed *ingest.Indexed) (overview *record.Overview, err error) {
	indexing := ledger.Indexing{
		Generation: record.DerivedID("g", indexed.Digest, fmt.Sprint(analysis.Version, d.Zones)),
		Evidence:   d.Evidence.Path(), Note: "the evidence was indexed",
	}
	err = d.log.Update(func(tx *audit.Tx) (err error) {
		if err = d.replay.CatchUp(tx.Entries()); err == nil && d.replay.Generation == indexing.Generation {
			overview, err = d.replay.Overview()
		} else if d.replay.Generation != "" {
			indexing.Note = "the evidence, rules, time settings or program changed, so the ledger starts afresh"
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if overview != nil {
		return overview, analysis.Restore(ctx, x.Store, overview)
	}
	overview, err = analysis.Survey(ctx, x.Store, analysis.Inputs{Sources: indexed.Sources, Rules: x.rules, Tried: indexed.Tried, Zones: d.Zones})
	if err != nil {
		return nil, err
	}
	overview.Generation, overview.Period, overview.Leads = indexing.Generation, d.Options.Period, correlate.Leads(overview.Detections)
	return overview, d.log.Update(func(tx *audit.Tx) error {
		_, err := tx.Append(audit.Entry{ToolName: ledger.IndexedEntry, Inputs: encode(indexing), Outcome: ledger.OK}, encode(overview))
		return err
	})
}

// processes builds the process tree on first use.
func (x *index) processes(ctx context.Context) ([]*analysis.Process, error) {
	x.treeMu.Lock()
	defer x.treeMu.Unlock()
	if x.tree == nil {
		tree, err := analysis.ProcessTree(ctx, x.Store)
		if err != nil {
			return nil, err
		}
		x.tree = tree
	}
	return x.tree, nil
}

func (x *index) close() (err error) {
	if x != nil && x.Store != nil {
		err = x.Store.Close()
	}
	if x != nil && x.scratch != nil {
		err = errors.Join(err, x.scratch.Remove())
	}
	return err
}
