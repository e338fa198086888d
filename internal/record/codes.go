package record

import (
	"cmp"
	"strings"
)

// codeMeanings are the message codes and statuses that a responder meets most.
var codeMeanings = map[string]string{
	"%%1832": "identification", "%%1833": "impersonation", "%%1840": "delegation",
	"%%1842": "yes", "%%1843": "no",
	"%%1904": "value created", "%%1905": "value changed", "%%1906": "value deleted",
	"%%1936": "full token", "%%1937": "elevated token", "%%1938": "limited token",
	"%%2313": "unknown name or wrong password", "%%2307": "account locked out",
	"%%8448": "success removed", "%%8449": "success added", "%%8450": "failure removed", "%%8451": "failure added",
	"%%14592": "inbound", "%%14593": "outbound",
	"%%14674": "value added", "%%14675": "value deleted",
	"0xc0000064": "no such account", "0xc000006a": "wrong password", "0xc000006d": "logon failed",
	"0xc0000071": "password expired", "0xc0000072": "account disabled", "0xc0000234": "account locked out",
}

// CodeMeaning returns what a Windows code stands for, or "".
func CodeMeaning(value string) string {
	if len(value) > len("0xc0000064") {
		return ""
	}
	return codeMeanings[strings.ToLower(value)]
}

var logonTypes = map[string]string{
	"0": "system", "2": LogonConsole, "3": LogonNetwork, "4": "batch", "5": "service", "7": "unlock",
	"8": "network-cleartext", "9": "new-credentials", "10": LogonRDP, "11": "cached-console",
	"12": "cached-rdp", "13": "cached-unlock",
}

// LogonTypeName returns the LogonType column's value for Windows's number.
func LogonTypeName(number string) string { return cmp.Or(logonTypes[number], number) }
