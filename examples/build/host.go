package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dart-agent/internal/format/evtx/evtxtest"
)

const (
	dnsDomain = ".corp.example"
	system32  = `C:\Windows\System32\`
)

// at is a time on the day of the example, in UTC.
func at(hour, minute, second int) time.Time {
	return time.Date(2025, time.March, 11, hour, minute, second, 0, time.UTC)
}

// host is a machine and what it has logged so far, in any order.
type host struct {
	name, address string
	machineID     uint32
	random        *rand.Rand
	events        []evtxtest.Event
	pids          map[uint32]bool

	// These have run since before the logs begin.
	services, scheduler, sessionManager, lsass *evtxtest.Process
}

func newHost(name, address string, seed uint64) *host {
	h := &host{name: name, address: address, random: rand.New(rand.NewPCG(seed, seed)), pids: map[uint32]bool{}}
	h.machineID = h.random.Uint32()
	boot := at(0, 0, 0).AddDate(0, 0, -6)
	h.sessionManager = h.process(boot, nil, evtxtest.LocalSystem, system32+"smss.exe", `\SystemRoot\System32\smss.exe`)
	h.services = h.process(boot, nil, evtxtest.LocalSystem, system32+"services.exe", system32+"services.exe")
	h.lsass = h.process(boot, nil, evtxtest.LocalSystem, system32+"lsass.exe", system32+"lsass.exe")
	h.scheduler = h.process(boot, h.services, evtxtest.LocalSystem, system32+"svchost.exe", system32+"svchost.exe -k netsvcs -p -s Schedule")
	return h
}

func (h *host) fullName() string { return h.name + dnsDomain }

func (h *host) log(events ...evtxtest.Event) { h.events = append(h.events, events...) }

// about returns a moment in the 100 ms after t. Events at least that far apart
// keep their order.
func (h *host) about(t time.Time) time.Time {
	return t.Add(time.Duration(h.random.IntN(1e6)) * 100)
}

// process gives a process its ids without logging its start.
func (h *host) process(t time.Time, parent *evtxtest.Process, user evtxtest.Account, image, commandLine string) *evtxtest.Process {
	var pid uint32
	for pid == 0 || h.pids[pid] {
		pid = 4 * (150 + h.random.Uint32N(2400))
	}
	h.pids[pid] = true
	// Like Sysmon's, the GUID holds the machine, the start time and a counter.
	guid := fmt.Sprintf("%08x-%04x-%04x-%04x-000000000700", h.machineID, t.Unix()&0xffff, t.Unix()>>16, len(h.pids))
	return &evtxtest.Process{PID: pid, GUID: evtxtest.GUID(guid), Image: image, CommandLine: commandLine, User: user, Parent: parent}
}

// startAs logs the start of a process, in Security and in Sysmon.
func (h *host) startAs(t time.Time, parent *evtxtest.Process, user evtxtest.Account, image, commandLine string) *evtxtest.Process {
	t = h.about(t)
	p := h.process(t, parent, user, image, commandLine)
	audited := evtxtest.ProcessCreated(h.fullName(), t, *p)
	if creator := parent.User; creator != user {
		// The subject is the creator; a different owner is named as the target.
		audited = audited.With(
			"SubjectUserSid", creator.SID, "SubjectUserName", creator.Name,
			"SubjectDomainName", creator.Domain, "SubjectLogonId", evtxtest.Hex64(creator.LogonID),
			"TargetUserSid", user.SID, "TargetUserName", user.Name,
			"TargetDomainName", user.Domain, "TargetLogonId", evtxtest.Hex64(user.LogonID))
	}
	h.log(audited, evtxtest.SysmonProcess(h.fullName(), t.Add(time.Millisecond), *p))
	return p
}

// run starts a program from System32 as its parent's user.
func (h *host) run(t time.Time, parent *evtxtest.Process, commandLine string) *evtxtest.Process {
	program, _, _ := strings.Cut(commandLine, " ")
	return h.startAs(t, parent, parent.User, system32+strings.TrimSuffix(program, ".exe")+".exe", commandLine)
}

// logon opens a logon session and returns the account as it acts in it.
func (h *host) logon(t time.Time, user evtxtest.Account, logonType uint32, from evtxtest.Origin) evtxtest.Account {
	t = h.about(t)
	// Logon ids grow with time, as Windows's do.
	user.LogonID = 0x2a00000 + uint64(t.Sub(at(0, 0, 0)).Milliseconds())
	if from.Address != "" && logonType == evtxtest.Network {
		from.Port = uint16(49152 + h.random.IntN(16000))
	}
	h.log(evtxtest.Logon(h.fullName(), t, user, logonType, from))
	return user
}

func (h *host) logoff(t time.Time, user evtxtest.Account, logonType uint32) {
	h.log(evtxtest.Logoff(h.fullName(), h.about(t), user, logonType))
}

// remoteDesktop logs an RDP logon and returns the shell, which is up within
// five seconds. Network Level Authentication first checks the password with a
// network logon, the only one of the two that names the client.
func (h *host) remoteDesktop(t time.Time, user evtxtest.Account, from evtxtest.Origin) *evtxtest.Process {
	h.logoff(t.Add(time.Second), h.logon(t, user, evtxtest.Network, from), evtxtest.Network)
	manager := h.startAs(t.Add(500*time.Millisecond), h.sessionManager, evtxtest.LocalSystem, system32+"smss.exe", `\SystemRoot\System32\smss.exe 000000c4 00000084`)
	winlogon := h.run(t.Add(time.Second), manager, "winlogon.exe")
	user = h.logon(t.Add(2*time.Second), user, evtxtest.RemoteInteractive, evtxtest.Origin{Workstation: h.name, Address: from.Address})
	userinit := h.startAs(t.Add(3*time.Second), winlogon, user, system32+"userinit.exe", system32+"userinit.exe")
	return h.startAs(t.Add(4*time.Second), userinit, user, `C:\Windows\explorer.exe`, `C:\Windows\Explorer.EXE`)
}

// sysmon logs a Sysmon event that begins by naming the process behind it.
func (h *host) sysmon(t time.Time, id uint16, p *evtxtest.Process, pairs ...any) {
	data := evtxtest.Data("ProcessGuid", p.GUID, "ProcessId", p.PID, "Image", p.Image)
	h.log(evtxtest.Sysmon(h.fullName(), h.about(t), id, data).With(pairs...).With("User", userName(p)))
}

func userName(p *evtxtest.Process) string { return p.User.Domain + `\` + p.User.Name }

func (h *host) fileCreated(t time.Time, by *evtxtest.Process, path string) {
	h.sysmon(t, 11, by, "TargetFilename", path, "CreationUtcTime", t.Format("2006-01-02 15:04:05.000"))
}

func (h *host) connected(t time.Time, by *evtxtest.Process, address string, port uint16) {
	h.sysmon(t, 3, by, "Protocol", "tcp", "Initiated", true,
		"SourceIsIpv6", false, "SourceIp", h.address, "SourcePort", uint16(49152+h.random.IntN(16000)),
		"DestinationIsIpv6", false, "DestinationIp", address, "DestinationPort", port)
}

// serviceState logs System 7036.
func (h *host) serviceState(t time.Time, service, state string) {
	e := evtxtest.ServiceInstalled(h.fullName(), h.about(t), "", "")
	e.ID, e.Data = 7036, evtxtest.Data("param1", service, "param2", state)
	h.log(e)
}

// write saves one log for each channel, in order of time.
func (h *host) write(dir string) error {
	slices.SortStableFunc(h.events, func(a, b evtxtest.Event) int { return a.Time.Compare(b.Time) })
	logs := map[string][]evtxtest.Event{}
	written := map[string]uint64{}
	for _, e := range h.events {
		if e.Channel == "System" {
			e.ProcessID = h.services.PID
		}
		written[e.Channel]++
		e.RecordID = written[e.Channel]
		if e.ID == 1102 { // Clearing empties the log, but its numbering goes on.
			logs[e.Channel] = nil
		}
		logs[e.Channel] = append(logs[e.Channel], e)
	}
	dir = filepath.Join(dir, h.name)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for channel, events := range logs {
		name := strings.ReplaceAll(channel, "/", "%4") + ".evtx"
		if err := evtxtest.WriteFile(filepath.Join(dir, name), events...); err != nil {
			return err
		}
	}
	return nil
}
