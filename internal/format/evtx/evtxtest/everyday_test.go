package evtxtest

import (
	"slices"
	"testing"
	"time"
)

func TestEverydayEvents(t *testing.T) {
	user := Account{Domain: "CORP", Name: "helpdesk", SID: "S-1-5-21-1-2-3-1104", LogonID: 0x1000000000000abc}
	shell := Process{PID: 8, Image: `C:\Windows\explorer.exe`, User: user}
	tool := Process{PID: 12, CommandLine: `"C:\Program Files\a.exe" /x`, User: user, Parent: &shell}
	from := Origin{Address: "203.0.113.7", Port: 50000}
	tests := []struct {
		event Event
		id    string
		want  []string
	}{
		{Logon("h", noon, user, RemoteInteractive, from), "4624", []string{"LogonType=10", "IpAddress=203.0.113.7", "TargetLogonId=0x1000000000000abc"}},
		{FailedLogon("h", noon, user, Network, Origin{Workstation: "w"}), "4625", []string{"SubStatus=0xc000006a", "IpAddress=-", "WorkstationName=w"}},
		{Logoff("h", noon, user, Network), "4634", []string{"TargetUserName=helpdesk"}},
		{ExplicitCredentials("h", noon, tool, user, "TERMSRV", "fs"), "4648", []string{"TargetInfo=TERMSRV/fs"}},
		{ProcessCreated("h", noon, tool), "4688", []string{`NewProcessName=C:\Program Files\a.exe`, `ParentProcessName=C:\Windows\explorer.exe`}},
		{SysmonProcess("h", noon, tool), "1", []string{"OriginalFileName=a.exe", "ParentProcessId=8", `User=CORP\helpdesk`}},
		{ServiceInstalled("h", noon, "s", "a.exe").With("StartType", "disabled", "New", "n"), "7045", []string{"ImagePath=a.exe", "StartType=disabled", "New=n"}},
		{LogCleared("h", noon, user), "1102", []string{"SubjectUserName=helpdesk"}},
		{ClockChanged("h", noon, noon.Add(-time.Hour), tool), "4616", []string{"NewTime=2024-03-05T11:00:00.123456700Z"}},
		{UserCreated("h", noon, LocalSystem, user), "4720", []string{"SamAccountName=helpdesk", "SubjectUserSid=S-1-5-18"}},
		{GroupMemberAdded("h", noon, LocalSystem, user, Administrators), "4732", []string{"MemberSid=S-1-5-21-1-2-3-1104", "TargetSid=S-1-5-32-544"}},
		{ScriptBlock("h", noon, "Get-Date"), "4104", []string{"ScriptBlockText=Get-Date"}},
	}
	for _, test := range tests {
		t.Run(test.id, func(t *testing.T) {
			got := export(t, test.event)[0]
			check(t, test.id, got.System.EventID)
			for _, field := range test.want {
				if !slices.Contains(got.fields(), field) {
					t.Errorf("%s is not in %q", field, got.fields())
				}
			}
		})
	}
}
