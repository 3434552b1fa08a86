package release

import (
	"os"
	"path/filepath"
	"strconv"
)

// A receipt is a file that is written last, and marks something as complete. It holds
// the size of that, which exposes a file that a power cut left short. Syncing instead
// would wait for the gigabytes that downloads have written.
type receipt string

// receiptIn returns that of a release or a tool. Its time is the last use.
func receiptIn(dir string) receipt { return receipt(filepath.Join(dir, "receipt")) }

func (r receipt) write(size int64) error {
	return os.WriteFile(string(r), strconv.AppendInt(nil, size, 10), 0o644)
}

func (r receipt) read() (size int64, ok bool) {
	text, _ := os.ReadFile(string(r))
	size, err := strconv.ParseInt(string(text), 10, 64)
	return size, err == nil
}

// covers reports whether a file is whole.
func (r receipt) covers(file string) bool {
	size, ok := r.read()
	info, err := os.Stat(file)
	return ok && err == nil && info.Size() == size
}
