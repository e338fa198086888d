package analysis

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dart-agent/internal/record"
	"dart-agent/internal/store"
)

// MaxJoined is the most records that one Join takes.
const MaxJoined = 500_000

// Cluster is records of different sources, close in time, that name the same thing.
type Cluster struct {
	ID        record.ID     `json:"id"`
	On        string        `json:"joined_on"`
	Value     string        `json:"value"`
	First     record.Time   `json:"first_seen"`
	Last      record.Time   `json:"last_seen"`
	Count     int           `json:"count"`
	Sources   []string      `json:"sources"`
	Kinds     []record.Kind `json:"kinds"`
	RecordIDs []record.ID   `json:"record_ids"`
}

// Join finds the clusters among a query's records. A cluster ends after a quiet of window.
func Join(ctx context.Context, st *store.Store, q store.Query, window record.Time) ([]*Cluster, error) {
	const maxListed = 6
	var all []*Cluster
	open := map[[2]string]*Cluster{}
	columns := []record.Column{record.User, record.Domain, record.Process, record.Path, record.CommandLine, record.SrcAddress, record.DstAddress}
	err := st.Scan(ctx, q, columns, func(r *record.Record) {
		for _, name := range joinKeys(r) {
			key := [2]string{name[0], strings.ToLower(name[1])}
			c := open[key]
			if c == nil || r.Time-c.Last > window {
				c = &Cluster{ID: r.ID, On: name[0], Value: record.Shorten(name[1], 200), First: r.Time}
				open[key] = c
			}
			c.Last, c.Count = r.Time, c.Count+1
			if len(c.Sources) < maxListed && !slices.Contains(c.Sources, r.Source) {
				if c.Sources, c.RecordIDs = append(c.Sources, r.Source), append(c.RecordIDs, r.ID); len(c.Sources) == 2 {
					all = append(all, c)
				}
			}
			if !slices.Contains(c.Kinds, r.Kind) {
				c.Kinds = append(c.Kinds, r.Kind)
			}
		}
	})
	slices.SortStableFunc(all, func(a, b *Cluster) int { return cmp.Compare(a.First, b.First) })
	return all, err
}

func joinKeys(r *record.Record) (keys [][2]string) {
	c := &r.Columns
	add := func(on, value string) {
		if value != "" && !slices.Contains(keys, [2]string{on, value}) {
			keys = append(keys, [2]string{on, value})
		}
	}
	add("account", c.Person())
	add("file", c[record.Process])
	add("file", c[record.Path])
	if r.Kind == record.ServiceInstall || r.Kind == record.TaskCreate {
		add("file", record.ProgramOf(c[record.CommandLine]))
	}
	for _, address := range []string{c[record.SrcAddress], c[record.DstAddress]} {
		if record.IsRemote(address) {
			add("address", address)
		}
	}
	return keys
}
