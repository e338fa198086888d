package analysis

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dart-agent/internal/record"
	"dart-agent/internal/store"
)

// Edge is an account going from one machine to another in one way.
type Edge struct {
	// ID is a detection's, or else the first record's.
	ID     string `json:"id"`
	From   string `json:"from,omitempty"`
	To     string `json:"to,omitempty"`
	User   string `json:"user,omitempty"`
	Method string `json:"method"`
	// Level is that of the detection; an edge without one is ordinary so far.
	Level *record.Level `json:"level,omitempty"`
	Count int64         `json:"count"`
	First record.Time   `json:"first_seen"`
	Last  record.Time   `json:"last_seen"`
	// Inferred is set when From and User come only from a network logon just before, which is RecordID.
	Inferred bool      `json:"origin_inferred,omitempty"`
	RecordID record.ID `json:"record_id,omitzero"`
}

// arrivalWindow is how soon after a network logon a remote service or task is put down to it.
const arrivalWindow = record.Minute

// Edges lists the moves between hosts: those that rules flagged first, then the
// remote logons of people.
func Edges(ctx context.Context, st *store.Store, scope store.Query, detections []*record.Detection) ([]Edge, error) {
	logons, err := remoteLogons(ctx, st, scope)
	if err != nil {
		return nil, err
	}
	var edges []Edge
	for _, d := range detections {
		// Low rules only restate the logons below.
		if kind := d.Samples[0].Kind; d.Level >= record.Medium || kind != record.Logon && kind != record.LogonOutbound {
			edge, err := detectedEdge(ctx, st, d, len(edges) < maxTracedEdges)
			if err != nil {
				return nil, err
			}
			edges = append(edges, edge)
		}
	}
	for _, g := range logons {
		var c record.Columns
		c[record.User], c[record.TargetUser], c[record.LogonType] = g.Values[2], g.Values[3], g.Values[4]
		c[record.SrcAddress], c[record.SrcHost], c[record.DstHost] = g.Values[5], g.Values[6], g.Values[7]
		edge := newEdge(st, g.Values[1], &c)
		// The RDP logs outlast a Security log that was cleared or has wrapped.
		if edge.Method = cmp.Or(c[record.LogonType], "explicit credentials"); record.Kind(g.Values[0]) == record.RemoteSession {
			edge.Method = "rdp session"
		}
		edge.ID, edge.Count, edge.First, edge.Last = g.FirstID.String(), g.Count, g.First, g.Last
		if edge.From != "" && !strings.EqualFold(edge.From, edge.To) {
			edges = append(edges, edge)
		}
	}
	rank := func(e Edge) int {
		switch {
		case e.Level != nil:
			return -2 - int(*e.Level)
		case e.Method != record.LogonNetwork:
			return -1
		}
		return 0
	}
	slices.SortStableFunc(edges, func(a, b Edge) int { return cmp.Compare(rank(a), rank(b)) })
	return edges, nil
}

// remoteLogons groups people's logons by who went where, and how. Where network
// logons are very many, as on a file server, theirs are grouped by origin alone.
func remoteLogons(ctx context.Context, st *store.Store, scope store.Query) ([]store.Group, error) {
	const maxByAccount = 200_000
	scope = scope.Of(record.Logon, record.LogonOutbound, record.RemoteSession)
	scope.PeopleOnly = true
	network := scope.Where(store.Is(record.LogonType, record.LogonNetwork))
	profile, err := st.Profile(ctx, network)
	if err != nil {
		return nil, err
	}
	byAccount := store.Grouping{By: []string{"kind", "host", "user", "target_user", "logon_type", "src_address", "src_host", "dst_host"}, Order: store.EarliestFirst}
	if profile.Records <= maxByAccount {
		all, err := st.Count(ctx, scope, byAccount)
		return all.List, err
	}
	others, err := st.Count(ctx, scope.Where(store.Filter{Field: record.LogonType.String(), Operator: store.NotEquals, Values: []string{record.LogonNetwork}}), byAccount)
	if err != nil {
		return nil, err
	}
	byOrigin, err := st.Count(ctx, network, store.Grouping{By: []string{"kind", "host", "src_address"}, Order: store.EarliestFirst})
	for _, g := range byOrigin.List {
		g.Values = []string{g.Values[0], g.Values[1], "", "", record.LogonNetwork, g.Values[2], "", ""}
		others.List = append(others.List, g)
	}
	return others.List, err
}

// maxTracedEdges bounds the look-ups of origins, which cost a query each.
const maxTracedEdges = 20

func detectedEdge(ctx context.Context, st *store.Store, d *record.Detection, trace bool) (Edge, error) {
	edge := newEdge(st, d.Host, &d.Samples[0].Columns)
	edge.ID, edge.Method, edge.Level = d.ID, d.Title, &d.Level
	edge.Count, edge.First, edge.Last = int64(d.Count), d.First, d.Last
	if edge.From != "" {
		return edge, nil
	}
	// The record does not say which end this host was, unless a logon just came in.
	edge.From, edge.To = d.Host, ""
	if kind := d.Samples[0].Kind; kind != record.ProcessStart && kind != record.Script {
		edge.From, edge.To = "", d.Host
	}
	if !trace {
		return edge, nil
	}
	arrivals := store.Query{Host: d.Host, PeopleOnly: true, Period: record.Period{Start: d.First - arrivalWindow, End: d.First}}.
		Of(record.Logon).Where(store.Is(record.LogonType, record.LogonNetwork))
	err := st.Scan(ctx, arrivals, []record.Column{record.User, record.SrcAddress, record.SrcHost}, func(r *record.Record) {
		if arrival := newEdge(st, d.Host, &r.Columns); arrival.From != "" {
			edge.From, edge.To, edge.User = arrival.From, d.Host, arrival.User
			edge.Inferred, edge.RecordID = true, r.ID
		}
	})
	return edge, err
}

func newEdge(st *store.Store, host string, c *record.Columns) Edge {
	known := func(name string) string {
		if found, ok := st.FindHost(name); ok && name != "" {
			return found.Name
		}
		return name
	}
	if to := cmp.Or(c[record.DstHost], c[record.DstAddress]); to != "" {
		return Edge{From: host, To: known(strings.TrimSuffix(to, "$")), User: cmp.Or(c[record.TargetUser], c[record.User])}
	}
	from := known(c[record.SrcHost])
	if record.IsRemote(c[record.SrcAddress]) && (from == "" || from == host) {
		from = c[record.SrcAddress]
	}
	return Edge{From: from, To: host, User: c.Person()}
}
