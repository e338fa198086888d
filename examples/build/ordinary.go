package main

import (
	"time"

	"dart-agent/internal/format/evtx/evtxtest"
)

func domainAccount(name, rid string) evtxtest.Account {
	return evtxtest.Account{Domain: "CORP", Name: name, SID: evtxtest.SID("S-1-5-21-1846203957-2750391468-3094817265-" + rid)}
}

var (
	backup   = domainAccount("svc-backup", "1108")
	helpdesk = domainAccount("helpdesk", "1112")
	monitor  = domainAccount("svc-monitor", "1109")
	finance  = domainAccount("finance", "1131")
)

// ordinaryDay is the innocent activity. Some of it resembles the intrusion: a
// mistyped password, an RDP session, a new service, the backup account at work.
func ordinaryDay(app, files *host) {
	for _, h := range []*host{app, files} {
		housekeeping(h)
	}

	job := app.logon(at(1, 0, 0), backup, evtxtest.Batch, evtxtest.Origin{Workstation: app.name})
	app.startAs(at(1, 0, 1), app.scheduler, job, system32+"wbadmin.exe", `wbadmin.exe start backup -backupTarget:E: -include:D: -quiet`)
	app.serviceState(at(1, 0, 3), "Volume Shadow Copy", "running")
	app.logoff(at(1, 24, 40), job, evtxtest.Batch)
	app.serviceState(at(1, 27, 45), "Volume Shadow Copy", "stopped")

	desk := evtxtest.Origin{Workstation: "WS-HELPDESK", Address: "10.20.5.21"}
	app.log(evtxtest.FailedLogon(app.fullName(), app.about(at(9, 11, 48)), helpdesk, evtxtest.Network, desk))
	shell := app.remoteDesktop(at(9, 12, 2), helpdesk, desk)
	app.run(at(9, 13, 10), shell, `mmc.exe C:\Windows\system32\services.msc`)
	app.run(at(9, 16, 31), shell, `notepad.exe D:\Orders\logs\orders.log`)
	app.run(at(9, 21, 5), shell, `msiexec.exe /i D:\Installers\print-agent.msi`)
	app.log(evtxtest.ServiceInstalled(app.fullName(), app.about(at(9, 21, 32)), "Print Agent", `"C:\Program Files\Print Agent\agent.exe"`))
	app.startAs(at(9, 21, 33), app.services, evtxtest.LocalSystem, `C:\Program Files\Print Agent\agent.exe`, `"C:\Program Files\Print Agent\agent.exe"`)
	app.serviceState(at(9, 21, 34), "Print Agent", "running")
	app.logoff(at(9, 34, 18), shell.User, evtxtest.RemoteInteractive)

	for hour := 8; hour < 17; hour++ {
		for _, h := range []*host{app, files} {
			t := at(hour, h.random.IntN(40), h.random.IntN(60))
			user := h.logon(t, finance, evtxtest.Network, evtxtest.Origin{Workstation: "WS-FINANCE", Address: "10.20.5.34"})
			h.logoff(t.Add(11*time.Minute), user, evtxtest.Network)
		}
	}
}

// housekeeping is what a server does by itself, all day.
func housekeeping(h *host) {
	for hour := 0; hour < 24; hour += 2 {
		poll := h.logon(at(hour, 5, 0), monitor, evtxtest.Network, evtxtest.Origin{Workstation: "MON01", Address: "10.20.0.30"})
		h.logoff(at(hour, 5, 2), poll, evtxtest.Network)
		h.run(at(hour+1, h.random.IntN(60), h.random.IntN(60)), h.scheduler, "taskhostw.exe")
	}
	for hour := 3; hour < 24; hour += 6 {
		t := at(hour, h.random.IntN(40), h.random.IntN(60))
		h.log(evtxtest.Logon(h.fullName(), h.about(t), evtxtest.LocalSystem, evtxtest.Service, evtxtest.Origin{}))
		h.run(t.Add(time.Second), h.services, "svchost.exe -k netsvcs -p -s wuauserv")
		h.serviceState(t.Add(2*time.Second), "Windows Update", "running")
		h.serviceState(t.Add(12*time.Minute), "Windows Update", "stopped")
	}
}
