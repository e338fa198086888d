package tool

import (
	"cmp"
	"slices"
	"strings"

	"dart-agent/internal/analysis"
	"dart-agent/internal/correlate"
	"dart-agent/internal/record"
)

type correlateEventsArguments struct {
	HypothesisID string `json:"hypothesis_id"`
	Paged
}

// bearing is one thing that bears on a hypothesis.
type bearing struct {
	ID          string           `json:"id,omitempty"`
	Relation    string           `json:"relation"`
	Conflict    *record.Conflict `json:"conflict,omitempty"`
	WouldSettle string           `json:"would_settle,omitempty"`
	Detection   any              `json:"detection,omitempty"`
}

var correlateEvents = defineOnLedger("correlate_events", `Tests a hypothesis: what contradicts it and what would settle that, then the detections that support it.
	Support from one log is weaker than from several that agree.`,
	func(c *call, a *correlateEventsArguments) (*page, error) {
		h := c.ledger.Hypothesis(a.HypothesisID)
		if h == nil {
			return nil, invalid("there is no hypothesis %q", a.HypothesisID)
		}
		conflicts, err := c.Conflicts(c.ctx, testOf(h))
		if err != nil {
			return nil, err
		}
		var items []bearing
		for _, conflict := range conflicts {
			items = append(items, bearing{conflict.RecordIDs[0].String(), "contradicts", &conflict, correlate.WouldSettle(conflict.Kind), nil})
		}
		if host := c.HostNamed(h.Claim.Host); host != nil && len(host.CollectNext) > 0 {
			items = append(items, bearing{Relation: "unknown", WouldSettle: "Collect " + strings.Join(host.CollectNext, "; ") + "."})
		}
		support, logs := c.Support(testOf(h)), tally{}
		for _, d := range support {
			items = append(items, bearing{ID: d.ID, Relation: "supports"})
			logs.add("supporting_log", d.Samples[0].Columns[record.Channel], 1)
		}
		s := say("%s has confidence %.2f, with %s for it and %s.", h.ID, h.Confidence, record.Counted(len(support), "detection"), record.Counted(len(conflicts), "conflict"))
		return pageOf(c, s.withTop(logs), items, func(item bearing) any {
			if item.Relation == "supports" {
				item.Detection = c.detectionItem(c.Detection(item.ID))
			}
			return item
		}), nil
	})

type correlateTimelineArguments struct {
	Start         string         `json:"start" jsonschema:"RFC 3339, or a date in UTC"`
	End           string         `json:"end" jsonschema:"RFC 3339, or a date, which includes its whole day"`
	Sources       []evidencePath `json:"sources,omitempty" jsonschema:"files, folders or bare file names; all by default"`
	WindowSeconds positive       `json:"window_seconds,omitempty" jsonschema:"the longest quiet within a cluster; 60 by default"`
	Host          string         `json:"host,omitempty" jsonschema:"one host, by any of its names"`
	Paged
}

var correlateTimeline = define("correlate_timeline", `Joins the records of different sources that name the same account, program, file or address close together in time.
	Each cluster lists one record of each source. Closeness in time does not prove cause.`, nil,
	func(c *call, a *correlateTimelineArguments) (*page, error) {
		if a.Start == "" || a.End == "" {
			return nil, invalid("start and end must not be blank")
		}
		q := c.scope
		for _, path := range a.Sources {
			paths, err := c.sources(path)
			if err != nil {
				return nil, err
			}
			q.Sources = slices.Concat(q.Sources, paths)
		}
		all, err := c.Store.Profile(c.ctx, q)
		if err != nil {
			return nil, err
		}
		if all.Records > analysis.MaxJoined {
			return nil, invalid("the period holds %s, and %d is the most that can be joined; narrow the period, host or sources", record.Counted(all.Records, "record"), analysis.MaxJoined)
		}
		clusters, err := analysis.Join(c.ctx, c.Store, q, record.Time(cmp.Or(a.WindowSeconds, 60))*record.Second)
		counts := tally{}
		for _, cluster := range clusters {
			counts.add(cluster.On, cluster.Value, 1)
		}
		s := say("%s among %s.", record.Counted(len(clusters), "cluster"), record.Counted(all.Records, "record"))
		p := pageOf(c, s.withTop(counts), clusters, asIs)
		p.sources = q.Sources
		return p, err
	})
