package evtxtest

import (
	"slices"
	"strconv"
	"time"
)

// Logon types.
const (
	Interactive       uint32 = 2
	Network           uint32 = 3
	Batch             uint32 = 4
	Service           uint32 = 5
	RemoteInteractive uint32 = 10
)

const (
	auditSuccess = 0x8020000000000000
	auditFailure = 0x8010000000000000
)

func audit(host string, at time.Time, id uint16, version uint8, task uint16, data ...[]Field) Event {
	return Event{
		Provider: "Microsoft-Windows-Security-Auditing", ProviderGUID: "{54849625-5478-4994-A5BA-3E3B0328C30D}",
		Channel: "Security", Computer: host, Time: at,
		ID: id, Version: version, Task: task, Keywords: auditSuccess,
		Data: slices.Concat(data...),
	}
}

// logonPath is the way through Windows that a type of logon usually takes.
type logonPath struct {
	subject                           Account
	logonProcess, authPackage, caller string
}

func pathOf(logonType uint32) logonPath {
	switch logonType {
	case Network:
		return logonPath{Account{}, "NtLmSsp ", "NTLM", "-"}
	case Service:
		return logonPath{LocalSystem, "Advapi  ", "Negotiate", `C:\Windows\System32\services.exe`}
	case Batch:
		return logonPath{LocalSystem, "Advapi  ", "Negotiate", `C:\Windows\System32\svchost.exe`}
	}
	return logonPath{LocalSystem, "User32 ", "Negotiate", `C:\Windows\System32\svchost.exe`}
}

func (o Origin) fields() []Field {
	port := "-"
	if o.Address != "" {
		port = strconv.Itoa(int(o.Port))
	}
	return Data("IpAddress", orDash(o.Address), "IpPort", port)
}

// Logon is Security 4624: user logged on, in the session user.LogonID.
func Logon(host string, at time.Time, user Account, logonType uint32, from Origin) Event {
	path := pathOf(logonType)
	lmPackage, keyLength := "-", uint32(0)
	if path.authPackage == "NTLM" {
		lmPackage, keyLength = "NTLM V2", 128
	}
	return audit(host, at, 4624, 2, 12544, path.subject.fields("Subject"), user.fields("Target"), Data(
		"LogonType", logonType,
		"LogonProcessName", path.logonProcess,
		"AuthenticationPackageName", path.authPackage,
		"WorkstationName", orDash(from.Workstation),
		"LogonGuid", nullGUID,
		"TransmittedServices", "-",
		"LmPackageName", lmPackage,
		"KeyLength", keyLength,
		"ProcessId", Hex64(0),
		"ProcessName", path.caller,
	), from.fields(), Data(
		"ImpersonationLevel", "%%1833",
		"RestrictedAdminMode", "-",
		"TargetOutboundUserName", "-",
		"TargetOutboundDomainName", "-",
		"VirtualAccount", "%%1843",
		"TargetLinkedLogonId", Hex64(0),
		"ElevatedToken", "%%1842",
	))
}

// FailedLogon is Security 4625: a wrong password was given for user.
func FailedLogon(host string, at time.Time, user Account, logonType uint32, from Origin) Event {
	path := pathOf(logonType)
	e := audit(host, at, 4625, 0, 12544, path.subject.fields("Subject"), Data(
		"TargetUserSid", Account{}.sid(),
		"TargetUserName", orDash(user.Name),
		"TargetDomainName", orDash(user.Domain),
		"Status", Hex32(0xc000006d),
		"FailureReason", "%%2313",
		"SubStatus", Hex32(0xc000006a),
		"LogonType", logonType,
		"LogonProcessName", path.logonProcess,
		"AuthenticationPackageName", path.authPackage,
		"WorkstationName", orDash(from.Workstation),
		"TransmittedServices", "-",
		"LmPackageName", "-",
		"KeyLength", uint32(0),
		"ProcessId", Hex64(0),
		"ProcessName", path.caller,
	), from.fields())
	e.Keywords = auditFailure
	return e
}

// Logoff is Security 4634: the session user.LogonID ended.
func Logoff(host string, at time.Time, user Account, logonType uint32) Event {
	return audit(host, at, 4634, 0, 12545, user.fields("Target"), Data("LogonType", logonType))
}

// ExplicitCredentials is Security 4648: a process, acting as by.User, gave
// user's credentials for server. The service is a prefix such as "TERMSRV" or
// "cifs", or "" for none.
func ExplicitCredentials(host string, at time.Time, by Process, user Account, service, server string) Event {
	target := server
	if service != "" {
		target = service + "/" + server
	}
	return audit(host, at, 4648, 0, 12544, by.User.fields("Subject"), Data(
		"LogonGuid", nullGUID,
		"TargetUserName", orDash(user.Name),
		"TargetDomainName", orDash(user.Domain),
		"TargetLogonGuid", nullGUID,
		"TargetServerName", server,
		"TargetInfo", target,
		"ProcessId", Hex64(by.PID),
		"ProcessName", by.image(),
	), Origin{}.fields())
}
