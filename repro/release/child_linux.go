package release

import (
	"os/exec"
	"runtime"
	"syscall"
)

// runChild runs a command that dies with this process, and whose own children
// die when its context ends.
func runChild(cmd *exec.Cmd) error {
	// Pdeathsig fires when the thread that forked ends, not the process.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd.Run()
}
