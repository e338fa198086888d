package evtxtest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
)

const informational = 4

// ProcessCreated is Security 4688: p started.
func ProcessCreated(host string, at time.Time, p Process) Event {
	label := SID("S-1-16-12288")
	if p.User.SID == LocalSystem.SID {
		label = "S-1-16-16384"
	}
	return audit(host, at, 4688, 2, 13312, p.User.fields("Subject"), Data(
		"NewProcessId", Hex64(p.PID),
		"NewProcessName", p.image(),
		"TokenElevationType", "%%1936",
		"ProcessId", Hex64(p.parent().PID),
		"CommandLine", p.commandLine(),
	), Account{}.fields("Target"), Data(
		"ParentProcessName", p.parent().image(),
		"MandatoryLabel", label,
	))
}

// Sysmon is a Sysmon event of any id: data follows RuleName and UtcTime.
func Sysmon(host string, at time.Time, id uint16, data []Field) Event {
	return Event{
		Provider: "Microsoft-Windows-Sysmon", ProviderGUID: "{5770385F-C22A-43E0-BF4C-06F5698FFBD9}",
		Channel: "Microsoft-Windows-Sysmon/Operational", Computer: host, Time: at,
		ID: id, Task: id, Level: informational, Keywords: 1 << 63, UserSID: string(LocalSystem.SID),
		Data: append(Data("RuleName", "-", "UtcTime", at.UTC().Format("2006-01-02 15:04:05.000")), data...),
	}
}

// SysmonProcess is Sysmon 1: p started. Its hash is made up from its path.
func SysmonProcess(host string, at time.Time, p Process) Event {
	image, parent := p.image(), p.parent()
	integrity, terminal := "High", uint32(1)
	if p.User.SID == LocalSystem.SID {
		integrity, terminal = "System", 0
	}
	e := Sysmon(host, at, 1, Data(
		"ProcessGuid", cmp.Or(p.GUID, nullGUID),
		"ProcessId", p.PID,
		"Image", image,
		"FileVersion", "-",
		"Description", "-",
		"Product", "-",
		"Company", "-",
		"OriginalFileName", cmp.Or(p.OriginalFileName, image[strings.LastIndexByte(image, '\\')+1:]),
		"CommandLine", p.commandLine(),
		"CurrentDirectory", `C:\Windows\system32\`,
		"User", p.User.qualifiedName(),
		"LogonGuid", nullGUID,
		"LogonId", Hex64(p.User.LogonID),
		"TerminalSessionId", terminal,
		"IntegrityLevel", integrity,
		"Hashes", fmt.Sprintf("SHA256=%X", sha256.Sum256([]byte(strings.ToLower(image)))),
		"ParentProcessGuid", cmp.Or(parent.GUID, nullGUID),
		"ParentProcessId", parent.PID,
		"ParentImage", orDash(parent.image()),
		"ParentCommandLine", orDash(parent.commandLine()),
		"ParentUser", parent.User.qualifiedName(),
	))
	e.Version = 5
	return e
}

// ScriptBlock is PowerShell 4104: a script was compiled, and logged in one part.
func ScriptBlock(host string, at time.Time, script string) Event {
	const verbose = 5
	id := sha256.Sum256([]byte(script))
	return Event{
		Provider: "Microsoft-Windows-PowerShell", ProviderGUID: "{A0C1853B-5C40-4B15-8766-3CF1C58F985A}",
		Channel: "Microsoft-Windows-PowerShell/Operational", Computer: host, Time: at,
		ID: 4104, Version: 1, Level: verbose, Task: 2, Opcode: 15,
		Data: Data(
			"MessageNumber", int32(1),
			"MessageTotal", int32(1),
			"ScriptBlockText", script,
			"ScriptBlockId", fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16]),
			"Path", "",
		),
	}
}
