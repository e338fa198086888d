package store

import (
	"context"
	"fmt"
	"strings"

	"dart-agent/internal/record"
)

// Profile describes the records of a query as a whole.
type Profile struct {
	Records int64
	// First and Last span the plausible times; they are zero if there are none.
	First, Last record.Time
	// Top has the commonest values of each column asked for, in any case. Hosts are all listed, by their own names.
	Top map[string]map[string]int64
}

var plausibleTime = fmt.Sprintf(`CASE WHEN "time" >= %d AND "time" < %d THEN "time" END`, record.EarliestPlausible, record.LatestPlausible)

// Profile counts each column's values apart, in one scan. Counting them together
// would make a group of every combination.
func (s *Store) Profile(ctx context.Context, q Query, columns ...string) (Profile, error) {
	const maxValues = 20
	b := builder{store: s}
	sets, which, value := []string{"()"}, "CASE WHEN false THEN ''", "coalesce("
	for _, column := range columns {
		sets = append(sets, `("`+column+`")`)
		which += fmt.Sprintf(` WHEN "%s" IS NOT NULL THEN %s`, column, quote(column))
		value += `"` + column + `", `
	}
	query := fmt.Sprintf(`
		SELECT which, min(value), sum(n)::BIGINT AS records, coalesce(min(earliest), 0), coalesce(max(latest), 0)
		FROM (SELECT %s ELSE '' END AS which, %s'') AS value, count(*) AS n, min(%[3]s) AS earliest, max(%[3]s) AS latest
			FROM records %s GROUP BY GROUPING SETS (%s))
		GROUP BY which, lower(value)
		QUALIFY which = 'host' OR row_number() OVER (PARTITION BY which ORDER BY records DESC, lower(value)) <= %d`,
		which, value, plausibleTime, b.where(q), strings.Join(sets, ", "), maxValues)
	if b.err != nil {
		return Profile{}, b.err
	}
	p := Profile{Top: map[string]map[string]int64{}}
	var column, text string
	var count, first, last int64
	err := s.each(ctx, query, b.args, []any{&column, &text, &count, &first, &last}, func() {
		if column == "" {
			p.Records, p.First, p.Last = count, record.Time(first), record.Time(last)
			return
		}
		if p.Top[column] == nil {
			p.Top[column] = map[string]int64{}
		}
		if column == "host" {
			text = s.HostName(text)
		}
		p.Top[column][text] += count
	})
	return p, err
}
