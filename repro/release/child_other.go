//go:build !linux

package release

import "syscall"

// dieWithParent has no means outside Linux.
func dieWithParent(*syscall.SysProcAttr) {}
