package evtxtest

import "time"

// ServiceInstalled is System 7045: a service that starts at boot as LocalSystem
// was installed.
func ServiceInstalled(host string, at time.Time, name, imagePath string) Event {
	return Event{
		Provider: "Service Control Manager", ProviderGUID: "{555908D1-A6D7-4695-8E1E-26931D2012F4}",
		Channel: "System", Computer: host, Time: at,
		ID: 7045, Level: informational, Keywords: 0x8080000000000000,
		ProcessID: 704, // A known rule takes 0 for a sign of an unusual client.
		Data: Data(
			"ServiceName", name,
			"ImagePath", imagePath,
			"ServiceType", "user mode service",
			"StartType", "auto start",
			"AccountName", "LocalSystem",
		),
	}
}

// LogCleared is Security 1102: the Security log was cleared.
func LogCleared(host string, at time.Time, by Account) Event {
	return Event{
		Provider: "Microsoft-Windows-Eventlog", ProviderGUID: "{FC65DDD8-D6EF-4962-83D5-6E5CFE9CE148}",
		Channel: "Security", Computer: host, Time: at,
		ID: 1102, Level: informational, Task: 104, Keywords: 0x4020000000000000,
		UserData: "LogFileCleared", Data: by.fields("Subject"),
	}
}

// ClockChanged is Security 4616: a process set the clock. The event itself
// bears the new time.
func ClockChanged(host string, from, to time.Time, by Process) Event {
	return audit(host, to, 4616, 1, 12288, by.User.fields("Subject"), Data(
		"PreviousTime", from,
		"NewTime", to,
		"ProcessId", Hex64(by.PID),
		"ProcessName", by.image(),
	))
}

// UserCreated is Security 4720: the account user was created.
func UserCreated(host string, at time.Time, by, user Account) Event {
	const notSet, never = "%%1793", "%%1794"
	return audit(host, at, 4720, 0, 13824, changed(user), by.fields("Subject"), Data(
		"PrivilegeList", "-",
		"SamAccountName", user.Name,
		"DisplayName", notSet,
		"UserPrincipalName", "-",
		"HomeDirectory", notSet,
		"HomePath", notSet,
		"ScriptPath", notSet,
		"ProfilePath", notSet,
		"UserWorkstations", notSet,
		"PasswordLastSet", never,
		"AccountExpires", never,
		"PrimaryGroupId", "513",
		"AllowedToDelegateTo", "-",
		"OldUacValue", "0x0",
		"NewUacValue", "0x15",
		"UserAccountControl", "\r\n\t\t%%2080\r\n\t\t%%2082\r\n\t\t%%2084",
		"UserParameters", notSet,
		"SidHistory", "-",
		"LogonHours", "%%1797",
	))
}

// Administrators is the built-in group of local administrators.
var Administrators = Account{Domain: "Builtin", Name: "Administrators", SID: "S-1-5-32-544"}

// GroupMemberAdded is Security 4732: member joined a local group. As in
// Windows, the event gives the member's SID but not its name.
func GroupMemberAdded(host string, at time.Time, by, member, group Account) Event {
	return audit(host, at, 4732, 0, 13826,
		Data("MemberName", "-", "MemberSid", member.sid()),
		changed(group), by.fields("Subject"), Data("PrivilegeList", "-"))
}

// changed names the account that an account management event is about.
func changed(a Account) []Field {
	return Data("TargetUserName", orDash(a.Name), "TargetDomainName", orDash(a.Domain), "TargetSid", a.sid())
}
