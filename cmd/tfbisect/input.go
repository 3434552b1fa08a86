package main

import (
	"errors"
	"io/fs"
	"os"
)

// unreadable words a failure to read what the user named.
func unreadable(name string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return usagef("cannot read %s: %v", name, err)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
