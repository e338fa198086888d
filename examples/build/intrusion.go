package main

import (
	"fmt"
	"time"

	"dart-agent/internal/format/evtx/evtxtest"
)

const (
	intruderAddress     = "203.0.113.47"
	intruderWorkstation = "WIN-7Q2KD9XM4TB"
)

// intrusion is the evening's break-in, from the first guess to the cleared log.
func intrusion(app, files *host) {
	guessPassword(app)
	shell := app.remoteDesktop(at(21, 14, 9), backup, evtxtest.Origin{Workstation: intruderWorkstation, Address: intruderAddress})
	prompt := app.run(at(21, 15, 2), shell, "cmd.exe")
	lookAround(app, prompt)
	dumpCredentials(app, prompt)
	installService(app, shell, prompt)

	// Clearing the Security log takes the first logon there with it. Sysmon still
	// shows that session, and the second visit leaves a logon to find.
	first := moveOn(at(21, 31, 12), app, prompt, files)
	files.run(at(21, 33, 6), first, "vssadmin delete shadows /all /quiet")
	files.run(at(21, 35, 41), first, "wevtutil cl Security")
	files.log(evtxtest.LogCleared(files.fullName(), files.about(at(21, 35, 42)), first.User))
	files.logoff(at(21, 36, 10), first.User, evtxtest.RemoteInteractive)

	second := moveOn(at(21, 39, 30), app, prompt, files)
	files.run(at(21, 40, 52), second, "vssadmin list shadows")
	files.run(at(21, 41, 15), second, "net share")
	files.logoff(at(21, 43, 27), second.User, evtxtest.RemoteInteractive)

	app.logoff(at(21, 44, 51), shell.User, evtxtest.RemoteInteractive)
}

// guessPassword logs what guessing over RDP leaves with Network Level
// Authentication: network logons that name a workstation but no address.
func guessPassword(h *host) {
	for guess := range 60 {
		t := h.about(at(21, 6, 7*guess+h.random.IntN(4)))
		h.log(evtxtest.FailedLogon(h.fullName(), t, backup, evtxtest.Network, evtxtest.Origin{Workstation: intruderWorkstation}))
	}
}

func lookAround(h *host, prompt *evtxtest.Process) {
	for i, command := range []string{
		"whoami /all",
		"ipconfig /all",
		"systeminfo",
		`net group "Domain Admins" /domain`,
		"nltest /dclist:corp.example",
		"net view /domain",
		"tasklist /svc",
	} {
		h.run(at(21, 15, 20+25*i+h.random.IntN(10)), prompt, command)
	}
}

func dumpCredentials(h *host, prompt *evtxtest.Process) {
	const dump = `C:\Users\Public\debug.bin`
	p := h.run(at(21, 19, 44), prompt, fmt.Sprintf(`rundll32.exe C:\Windows\System32\comsvcs.dll, MiniDump %d %s full`, h.lsass.PID, dump))
	h.log(evtxtest.Sysmon(h.fullName(), h.about(at(21, 19, 44).Add(200*time.Millisecond)), 10, evtxtest.Data(
		"SourceProcessGUID", p.GUID, "SourceProcessId", p.PID, "SourceThreadId", p.PID+4, "SourceImage", p.Image,
		"TargetProcessGUID", h.lsass.GUID, "TargetProcessId", h.lsass.PID, "TargetImage", h.lsass.Image,
		"GrantedAccess", evtxtest.Hex32(0x1fffff),
		"CallTrace", `C:\Windows\SYSTEM32\ntdll.dll+9feb4|C:\Windows\System32\KERNELBASE.dll+2c13e|C:\Windows\System32\comsvcs.dll+23f1b|C:\Windows\System32\rundll32.exe+42eb`,
		"SourceUser", userName(p), "TargetUser", userName(h.lsass),
	)))
	h.fileCreated(at(21, 19, 45), p, dump)
}

func installService(h *host, shell, prompt *evtxtest.Process) {
	const name, image = "UpdateHealth", `C:\Users\Public\updhealth.exe`
	h.fileCreated(at(21, 24, 3), shell, image) // Pasted through the RDP clipboard.
	h.run(at(21, 25, 17), prompt, "sc create "+name+" binPath= "+image+" start= auto")
	installed := evtxtest.ServiceInstalled(h.fullName(), h.about(at(21, 25, 18)), name, image)
	installed.UserSID = string(prompt.User.SID)
	h.log(installed)
	h.run(at(21, 25, 30), prompt, "sc start "+name)
	service := h.startAs(at(21, 25, 31), h.services, evtxtest.LocalSystem, image, image)
	h.serviceState(at(21, 25, 32), name, "running")
	h.connected(at(21, 25, 34), service, intruderAddress, 443)
}

// moveOn opens RDP to another host with the password of helpdesk, who was on the
// first host that morning, and returns a prompt there, up within a minute.
func moveOn(t time.Time, from *host, prompt *evtxtest.Process, to *host) *evtxtest.Process {
	client := from.run(t, prompt, "mstsc /v:"+to.fullName())
	from.connected(t.Add(2*time.Second), client, to.address, 3389)
	from.log(evtxtest.ExplicitCredentials(from.fullName(), from.about(t.Add(14*time.Second)), *client, helpdesk, "TERMSRV", to.fullName()))
	shell := to.remoteDesktop(t.Add(15*time.Second), helpdesk, evtxtest.Origin{Workstation: from.name, Address: from.address})
	return to.run(t.Add(50*time.Second), shell, "cmd.exe")
}
