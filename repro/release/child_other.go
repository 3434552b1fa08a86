//go:build !linux

package release

import "os/exec"

func runChild(cmd *exec.Cmd) error { return cmd.Run() }
