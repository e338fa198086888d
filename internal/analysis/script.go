package analysis

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"dart-agent/internal/record"
	"dart-agent/internal/store"
)

// maxScriptParts is about 10 MB of script.
const maxScriptParts = 500

// Script is a PowerShell block put together from the events that it was split over.
type Script struct {
	Text string
	// Parts are its records in order. Missing counts those that are not in the evidence.
	Parts   []record.ID
	Missing int
}

// WholeScript reassembles the block that a record is part of. It returns nil
// for any record that is not one of several parts.
func WholeScript(ctx context.Context, st *store.Store, r *record.Record) (*Script, error) {
	total, _ := strconv.Atoi(r.Field("MessageTotal"))
	if r.Kind != record.Script || total < 2 {
		return nil, nil
	}
	block := store.Query{Host: st.HostName(r.Host), Period: record.Period{Start: r.Time - record.Hour, End: r.Time + record.Hour}}.
		Of(record.Script).Where(store.Filter{Field: "ScriptBlockId", Operator: store.Equals, Values: []string{r.Field("ScriptBlockId")}})
	parts, err := st.Page(ctx, block, store.Paging{Limit: maxScriptParts})
	if err != nil {
		return nil, err
	}
	number := func(part *record.Record) int { n, _ := strconv.Atoi(part.Field("MessageNumber")); return n }
	slices.SortStableFunc(parts, func(a, b *record.Record) int { return cmp.Compare(number(a), number(b)) })
	parts = slices.CompactFunc(parts, func(a, b *record.Record) bool { return number(a) == number(b) })
	script := &Script{Missing: max(total-len(parts), 0)}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Columns[record.CommandLine])
		script.Parts = append(script.Parts, part.ID)
	}
	script.Text = text.String()
	return script, nil
}
