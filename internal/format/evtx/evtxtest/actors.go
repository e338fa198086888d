package evtxtest

import (
	"cmp"
	"strings"
)

// Account is a user or a group. Events show "-" or the null SID for what is
// left empty, as Windows does.
type Account struct {
	Domain, Name string
	SID          SID
	// LogonID is the logon session in which the account acts.
	LogonID uint64
}

// LocalSystem is the account of the operating system.
var LocalSystem = Account{Domain: "NT AUTHORITY", Name: "SYSTEM", SID: "S-1-5-18", LogonID: 0x3e7}

// Origin is where a logon came from. Any part may be empty.
type Origin struct {
	Workstation, Address string
	Port                 uint16
}

// Process is a running program. Only CommandLine or Image is needed.
type Process struct {
	PID  uint32
	GUID GUID
	// Image and CommandLine each default to the other; Image takes the first word.
	Image, CommandLine string
	// OriginalFileName defaults to the last element of Image.
	OriginalFileName string
	User             Account
	Parent           *Process
}

const nullGUID GUID = "{00000000-0000-0000-0000-000000000000}"

func orDash(s string) string { return cmp.Or(s, "-") }

func (a Account) sid() SID { return cmp.Or(a.SID, "S-1-0-0") }

func (a Account) qualifiedName() string {
	if a.Domain == "" {
		return orDash(a.Name)
	}
	return a.Domain + `\` + a.Name
}

// fields names the account in a role, "Subject" or "Target".
func (a Account) fields(role string) []Field {
	return Data(
		role+"UserSid", a.sid(),
		role+"UserName", orDash(a.Name),
		role+"DomainName", orDash(a.Domain),
		role+"LogonId", Hex64(a.LogonID),
	)
}

func (p Process) image() string {
	if p.Image != "" {
		return p.Image
	}
	line, end := p.CommandLine, " "
	if rest, quoted := strings.CutPrefix(line, `"`); quoted {
		line, end = rest, `"`
	}
	image, _, _ := strings.Cut(line, end)
	return image
}

func (p Process) commandLine() string { return cmp.Or(p.CommandLine, p.Image) }

func (p Process) parent() Process {
	if p.Parent == nil {
		return Process{}
	}
	return *p.Parent
}
