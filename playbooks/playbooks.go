// Package playbooks holds the built-in playbook.
package playbooks

import _ "embed" // for the directive below

// Default is the playbook that runs unless --playbook names another.
//
//go:embed default.yml
var Default []byte

// DryRun is the script that stands in for a model in a dry run.
//
//go:embed dry-run.yml
var DryRun []byte
