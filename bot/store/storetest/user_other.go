//go:build !linux

package storetest

import (
	"context"
	"os/exec"
)

func unprivileged(program string, args ...string) *exec.Cmd {
	return exec.CommandContext(context.Background(), program, args...)
}
