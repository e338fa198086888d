package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"dart-agent/internal/agent"
	"dart-agent/internal/audit"
	"dart-agent/internal/ledger"
	"dart-agent/internal/record"
	"dart-agent/internal/report"
	"dart-agent/internal/tool"
	"dart-agent/playbooks"
)

const progressFile = "progress.jsonl"

type runFlags struct {
	caseFlags
	mode, playbook string
	maxIterations  int
}

func runCommand() *cobra.Command {
	var f runFlags
	c := &cobra.Command{
		Use:     "run [EVIDENCE]",
		Short:   "Investigate the evidence and write a report",
		Example: "  dart-agent run triage/\n  dart-agent run triage/ --rules sigma/rules --case acme-dc01",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(c *cobra.Command, args []string) error { return f.run(c.Context(), args) },
	}
	f.register(c)
	c.Flags().StringVar(&f.mode, "mode", "deterministic", "who chooses the calls; deterministic is the playbook")
	c.Flags().StringVar(&f.playbook, "playbook", "", "run this playbook `FILE` and not the built-in one")
	c.Flags().IntVar(&f.maxIterations, "max-iterations", 25, "stop after `N` iterations")
	return c
}

func (f *runFlags) run(ctx context.Context, args []string) error {
	if err := oneOf("--mode", f.mode, "deterministic"); err != nil {
		return err
	}
	if f.maxIterations < 1 {
		return usageError("--max-iterations must be at least 1")
	}
	policy, err := f.loadPlaybook()
	if err != nil {
		return err
	}
	config, err := f.config(args)
	if err != nil {
		return err
	}
	defer config.Evidence.Close()
	log, err := audit.Open(config.Dir, config.Key)
	if err != nil {
		return err
	}
	defer log.Close()
	stopped, answered, failure := f.investigate(ctx, config, policy, log)
	if failure != nil && !answered {
		return failure
	}
	if failure != nil {
		stopped = describe(failure)
	}
	written, err := report.Write(log, config.Dir, report.Run{Case: f.id, Mode: f.mode, Stopped: stopped})
	if err != nil {
		return errors.Join(failure, err)
	}
	written.Closing(os.Stdout, f.out)
	if written.Status != ledger.Complete {
		return exitError{fmt.Errorf("the investigation is %s: %s", written.Status, stopped), exitIncomplete}
	}
	return nil
}

func (f *runFlags) loadPlaybook() (_ *agent.Playbook, err error) {
	text := playbooks.Default
	if f.playbook != "" {
		if text, err = os.ReadFile(f.playbook); err != nil {
			return nil, err
		}
	}
	var names []string
	for _, t := range tool.Surface() {
		names = append(names, t.Name)
	}
	playbook, err := agent.ParsePlaybook(text, names)
	if err != nil {
		return nil, usageError("the playbook %s: %v", f.playbook, err)
	}
	playbook.Warn = func(err error) { fmt.Fprintln(os.Stderr, "dart-agent: warning:", record.Visible(err.Error())) }
	return playbook, nil
}

// investigate runs the loop against a server of its own. answered tells whether
// an iteration was completed, so that the chain is known to be about this evidence.
func (f *runFlags) investigate(ctx context.Context, config tool.Config, policy agent.Policy, log *audit.Log) (stopped string, answered bool, err error) {
	progress, err := os.ReadFile(filepath.Join(config.Dir, progressFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", false, err
	}
	self, err := os.Executable()
	if err != nil {
		return "", false, err
	}
	server := exec.Command(self, f.serverArguments(config)...)
	server.Stderr = os.Stderr
	bar := newProgressBar()
	defer bar.close()
	client, err := agent.Connect(ctx, server, version(), bar.set)
	if err != nil {
		return "", false, err
	}
	defer client.Close()
	stopped, err = agent.Run(ctx, client, policy, f.maxIterations, func(state agent.State) error {
		bar.close()
		line, err := json.Marshal(state)
		if answered = true; err != nil {
			return err
		}
		progress = append(append(progress, record.Visible(string(line))...), '\n')
		return log.Update(func(tx *audit.Tx) error { return tx.WriteReports(map[string][]byte{progressFile: progress}) })
	})
	return stopped, answered, err
}
