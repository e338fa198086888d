// Package correlate ties detections into leads, and tests claims against the
// evidence. It keeps no state.
package correlate

import (
	"cmp"
	"slices"
	"strings"

	"dart-agent/internal/record"
)

// linkWindow is the longest quiet between two detections that a shared thing still bridges.
const linkWindow = 2 * record.Hour

// sharedParents start unrelated programs, so having one in common means nothing.
var sharedParents = []string{"explorer.exe", "services.exe", "svchost.exe", "wininit.exe", "winlogon.exe", "smss.exe", "system", "lsass.exe"}

// Leads groups detections, which must be in time order. The most severe lead comes first.
func Leads(detections []record.Detection) []record.Lead {
	sets := newUnion(len(detections))
	byLink := map[string][]int{}
	for i := range detections {
		if detections[i].Level >= record.Low {
			for _, link := range links(&detections[i]) {
				byLink[link] = append(byLink[link], i)
			}
		}
	}
	serious := func(i int) bool { return detections[i].Level >= record.Medium }
	for _, linked := range byLink {
		chain(detections, linked, serious, sets)
	}
	// Low detections are context. Each joins the nearest serious one, but never
	// bridges two, or a busy account would make one lead of everything.
	attached := make([]bool, len(detections))
	for i, anchor := range nearestSerious(detections, byLink) {
		sets.join(i, anchor)
		attached[i] = true
	}
	for _, linked := range byLink {
		chain(detections, linked, func(i int) bool { return !serious(i) && !attached[i] }, sets)
	}
	leads := []record.Lead{}
	for _, members := range sets.groups(func(i int) *record.Detection { return &detections[i] }) {
		if members[0].Level >= record.Low {
			leads = append(leads, newLead(members))
		}
	}
	slices.SortStableFunc(leads, func(a, b record.Lead) int { return cmp.Compare(b.Severity, a.Severity) })
	return leads
}

// links names the things through which a detection can belong with others.
func links(d *record.Detection) (all []string) {
	add := func(kind, scope, value string) {
		if link := kind + "|" + scope + "|" + strings.ToLower(value); value != "" && !slices.Contains(all, link) {
			all = append(all, link)
		}
	}
	add("rule", d.Host, d.RuleID)
	for _, s := range d.Samples {
		c := &s.Columns
		add("record", "", s.ID.String())
		if c.Person() != "" {
			add("session", d.Host, c[record.LogonID])
		}
		add("account", "", c.Person())
		add("account", "", c[record.TargetUser])
		for _, address := range otherEnds(&s) {
			add("address", "", address)
		}
		for _, p := range [][3]record.Column{{record.Process, record.PID, record.ProcessGUID}, {record.Parent, record.ParentPID, record.ParentGUID}} {
			if name := strings.ToLower(record.BaseName(c[p[0]])); !slices.Contains(sharedParents, name) && c[p[1]] != "" {
				add("process", d.Host, c[p[1]]+name)
				add("process", d.Host, c[p[2]])
			}
		}
		for _, path := range []string{c[record.Process], c[record.Path], record.ProgramOf(c[record.CommandLine])} {
			if record.IsOwnFile(path) {
				add("file", "", path)
			}
		}
		if s.Kind == record.ServiceInstall || s.Kind == record.TaskCreate {
			add("name", d.Host, c[record.Name])
		}
	}
	return all
}

// otherEnds returns a sample's addresses of other machines.
func otherEnds(s *record.Sample) []string {
	addresses := []string{s.Columns[record.SrcAddress], s.Columns[record.DstAddress]}
	if s.Kind == record.Connection && addresses[1] != "" {
		addresses = addresses[1:] // the source is usually the host itself
	}
	return slices.DeleteFunc(addresses, func(address string) bool { return !record.IsRemote(address) })
}

// chain joins each chosen detection to the earlier ones that it follows closely enough.
func chain(detections []record.Detection, linked []int, chosen func(int) bool, sets union) {
	previous, reach := -1, record.Time(0)
	for _, i := range linked {
		if !chosen(i) {
			continue
		}
		if previous >= 0 && detections[i].First-reach <= linkWindow {
			sets.join(previous, i)
		}
		if previous < 0 || detections[i].Last > reach {
			previous, reach = i, detections[i].Last
		}
	}
}

// nearestSerious maps low detections to the serious one that is closest in time
// among those they share a link with. What an account did before the first
// serious detection is its owner's work, so only the same record reaches back far.
func nearestSerious(detections []record.Detection, byLink map[string][]int) map[int]int {
	const lookBack = 5 * record.Minute
	nearest, distances := map[int]int{}, map[int]record.Time{}
	consider := func(i, anchor int, distance, limit record.Time) {
		best, known := distances[i]
		if distance <= limit && (!known || distance < best || distance == best && anchor < nearest[i]) {
			nearest[i], distances[i] = anchor, distance
		}
	}
	for link, linked := range byLink {
		sameRecord := strings.HasPrefix(link, "record|")
		before, pending := -1, []int{}
		for _, i := range linked {
			if detections[i].Level < record.Medium {
				if pending = append(pending, i); before >= 0 && sameRecord {
					consider(i, before, -1, 0)
				} else if before >= 0 {
					consider(i, before, max(detections[i].First-detections[before].Last, 0), linkWindow)
				}
				continue
			}
			for _, low := range pending {
				if sameRecord {
					consider(low, i, -1, 0)
				} else {
					consider(low, i, detections[i].First-detections[low].First, lookBack)
				}
			}
			if pending = pending[:0]; before < 0 || detections[i].Last > detections[before].Last {
				before = i
			}
		}
	}
	return nearest
}

// newLead takes its detections in time order.
func newLead(members []*record.Detection) record.Lead {
	const maxNamed = 8
	top := slices.MinFunc(members, byStrength)
	lead := record.Lead{
		ID: record.DerivedID("l", top.ID), Title: top.Title, Severity: top.Level, First: members[0].First, Steps: steps(members),
	}
	for _, d := range members {
		lead.Last, lead.Hosts = max(lead.Last, d.Last), record.AddNew(lead.Hosts, d.Hosts()...)
		for _, s := range d.Samples {
			if len(lead.Accounts) < maxNamed {
				lead.Accounts = record.AddNew(lead.Accounts, s.Columns.Person())
			}
			if len(lead.Addresses) < maxNamed {
				lead.Addresses = record.AddNew(lead.Addresses, otherEnds(&s)...)
			}
		}
	}
	lead.Claim = suggestClaim(&lead, members)
	return lead
}

// byStrength puts first the detection that says most: the highest level, then the earliest.
func byStrength(a, b *record.Detection) int {
	return cmp.Or(cmp.Compare(b.Level, a.Level), cmp.Compare(a.First, b.First), strings.Compare(a.ID, b.ID))
}

// suggestClaim takes a lead's first logon from outside as the entry.
func suggestClaim(lead *record.Lead, members []*record.Detection) record.Claim {
	var entry *record.Claim
	for _, d := range members {
		for _, s := range d.Samples {
			if !d.HasTactic("initial-access") || !isLogon(s.Kind) || !s.Time.Plausible() {
				continue
			}
			claim := entryAt(d.HostOf(&s), s.Time, &s.Columns)
			switch {
			case entry == nil || s.Time < entry.Start-sameMoment:
				entry = &claim
			case s.Time <= entry.Start+sameMoment && claim.Host == entry.Host && strings.EqualFold(claim.Account, entry.Account):
				// One logon is several records, and not all of them have the address.
				entry.Start, entry.Address = min(entry.Start, s.Time), cmp.Or(entry.Address, claim.Address)
			}
		}
	}
	if entry != nil {
		return *entry
	}
	claim := record.Claim{Kind: record.ClaimActivity, Start: lead.First, End: lead.Last}
	if len(lead.Hosts) == 1 {
		claim.Host = claimable(lead.Hosts[0])
	}
	if len(lead.Accounts) == 1 {
		claim.Account = claimable(lead.Accounts[0])
	}
	return claim
}

// claimable leaves out a name longer than any real one: a claim that held it
// would be refused, and the lead could never be written up.
func claimable(name string) string {
	if len(name) > 256 {
		return ""
	}
	return name
}

func isLogon(kind record.Kind) bool { return kind == record.Logon || kind == record.RemoteSession }

func entryAt(host string, at record.Time, c *record.Columns) record.Claim {
	claim := record.Claim{Kind: record.ClaimEntry, Host: claimable(host), Account: claimable(c.Person()), Start: at}
	if record.IsRemote(c[record.SrcAddress]) {
		claim.Address = c[record.SrcAddress]
	}
	return claim
}
