package main

import "github.com/spf13/cobra"

// appCommands are the commands of the GitHub App.
func appCommands() []*cobra.Command {
	return nil
}
