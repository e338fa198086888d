package record

// Kind says what happened, whichever source reported it.
type Kind string

// The kinds. A record that fits none of the others is an Event.
const (
	Event           Kind = "event"
	ProcessStart    Kind = "process.start"
	ProcessEnd      Kind = "process.end"
	ProcessAccess   Kind = "process.access"
	ProcessInject   Kind = "process.inject"
	ImageLoad       Kind = "image.load"
	Script          Kind = "script.run"
	Logon           Kind = "logon.success"
	LogonFailure    Kind = "logon.failure"
	LogonExplicit   Kind = "logon.explicit"
	LogonOutbound   Kind = "logon.outbound"
	Logoff          Kind = "logon.end"
	RemoteSession   Kind = "rdp.session"
	CredentialCheck Kind = "credential.check"
	TicketGranting  Kind = "kerberos.tgt"
	TicketService   Kind = "kerberos.ticket"
	TicketFailure   Kind = "kerberos.failure"
	AccountCreate   Kind = "account.create"
	AccountChange   Kind = "account.change"
	GroupAdd        Kind = "group.add"
	ServiceInstall  Kind = "service.install"
	TaskCreate      Kind = "task.create"
	WMISubscription Kind = "wmi.subscription"
	RegistrySet     Kind = "registry.set"
	RegistryKey     Kind = "registry.key"
	FileCreate      Kind = "file.create"
	FileDelete      Kind = "file.delete"
	FileTimeChange  Kind = "file.time"
	ShareAccess     Kind = "share.access"
	Pipe            Kind = "pipe"
	Connection      Kind = "network.connection"
	DNSQuery        Kind = "dns.query"
	Download        Kind = "download"
	Malware         Kind = "malware.detected"
	LogCleared      Kind = "log.cleared"
	ClockChange     Kind = "clock.change"
	ZoneReport      Kind = "clock.zone"
	Boot            Kind = "system.boot"
)

// Kinds lists every kind.
var Kinds = []Kind{
	Event, ProcessStart, ProcessEnd, ProcessAccess, ProcessInject, ImageLoad, Script, Logon, LogonFailure,
	LogonExplicit, LogonOutbound, Logoff, RemoteSession, CredentialCheck, TicketGranting, TicketService,
	TicketFailure, AccountCreate, AccountChange, GroupAdd, ServiceInstall, TaskCreate, WMISubscription,
	RegistrySet, RegistryKey, FileCreate, FileDelete, FileTimeChange, ShareAccess, Pipe, Connection,
	DNSQuery, Download, Malware, LogCleared, ClockChange, ZoneReport, Boot,
}
