package main

import (
	"errors"
	"io/fs"
)

// unreadable words a failure to read what the user named.
func unreadable(name string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return usagef("cannot read %s: %v", name, err)
}
