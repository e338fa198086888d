package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dart-agent/internal/evidence"
	"dart-agent/internal/ingest"
	"dart-agent/internal/record"
	"dart-agent/internal/sigma"
	"dart-agent/rules"
)

const evidenceVariable = "DART_EVIDENCE_ROOT"

// openEvidence opens the first argument, or else the folder in the environment.
func openEvidence(args []string) (*evidence.Root, error) {
	path := os.Getenv(evidenceVariable)
	if len(args) > 0 && args[0] != "" {
		path = args[0]
	}
	if path == "" {
		return nil, usageError("name the evidence, or set %s", evidenceVariable)
	}
	return evidence.Open(path)
}

// ruleFlags choose the rules.
type ruleFlags struct {
	folders   []string
	noBuiltin bool
}

func (f *ruleFlags) register(c *cobra.Command) {
	c.Flags().StringArrayVar(&f.folders, "rules", nil, "add the Sigma rules in `DIR` (repeatable)")
	c.Flags().BoolVar(&f.noBuiltin, "no-builtin-rules", false, "leave out the built-in rules")
}

func (f *ruleFlags) sources() (folders []sigma.Folder, err error) {
	if !f.noBuiltin {
		folders = append(folders, rules.Builtin)
	}
	for _, path := range f.folders {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		folder := sigma.Folder{Name: path, FS: os.DirFS(path)}
		if !info.IsDir() {
			folder = sigma.Folder{Name: filepath.Dir(path), FS: os.DirFS(filepath.Dir(path)), Root: filepath.Base(path)}
		}
		folders = append(folders, folder)
	}
	if folders == nil {
		return nil, usageError("--no-builtin-rules needs --rules")
	}
	return folders, nil
}

func (f *ruleFlags) load() (*sigma.Set, error) {
	folders, err := f.sources()
	if err != nil {
		return nil, err
	}
	return sigma.Load(folders...)
}

// timeFlags correct and limit the records' times.
type timeFlags struct {
	from, to     string
	clockOffsets []string
}

func (f *timeFlags) register(c *cobra.Command) {
	c.Flags().StringVar(&f.from, "from", "", "ignore records before this `TIME` (RFC 3339, or a date in UTC)")
	c.Flags().StringVar(&f.to, "to", "", "ignore records after this `TIME` (a date includes its whole day)")
	c.Flags().StringArrayVar(&f.clockOffsets, "clock-offset", nil, "add this to a wrong clock, as `[HOST=]DURATION`: -1h for one that ran an hour ahead (repeatable)")
}

func (f *timeFlags) options() (options ingest.Options, err error) {
	if options.Period, err = record.ParsePeriod(f.from, f.to); err != nil {
		return options, usageError("--from, --to: %v", err)
	}
	options.ClockOffsets, err = byHost("--clock-offset", f.clockOffsets, time.ParseDuration)
	return options, err
}

// byHost reads values of the form [HOST=]VALUE. The key for all hosts is "".
func byHost[T any](flag string, settings []string, parse func(string) (T, error)) (map[string]T, error) {
	values := map[string]T{}
	for _, setting := range settings {
		host, text, forHost := strings.Cut(setting, "=")
		if !forHost {
			host, text = "", setting
		}
		value, err := parse(text)
		if err != nil {
			return nil, usageError("%s: %v", flag, err)
		}
		values[record.ShortHost(host)] = value
	}
	return values, nil
}

func oneOf(flag, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return usageError("%s is one of %s, not %q", flag, strings.Join(allowed, ", "), value)
}
