// Command dart-agent investigates raw evidence and writes findings that lead back to their bytes.
package main

import (
	"os"

	"dart-agent/internal/cli"
)

func main() { os.Exit(cli.Main()) }
