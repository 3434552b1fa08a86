package release

import (
	"archive/tar"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"time"
)

// conda-forge packs the AWS provider with bzip2 until late in 4.x. Nine tenths
// of such a fetch is micromamba unpacking it on one core. lbzip2 needs less CPU
// time and uses every core, so micromamba only downloads these packages.
var lbzip2 = tool{name: "lbzip2", version: "2.5", without: []string{"_openmp_mutex", "bzip2", "libgcc", "libgomp"}}

// largeBzip2 is the size of archive from which installing lbzip2 pays.
const largeBzip2 = 16 << 20

func fetchBzip2(ctx context.Context, unpacker string, p Product, o offer, dir string) error {
	scratch := filepath.Join(dir, "download")
	archive, err := downloadArchive(ctx, o, scratch)
	if err != nil {
		return err
	}
	if err := verifyFile(archive, o.SHA256); err != nil {
		return err
	}
	if err := untar(ctx, unpacker, archive, p, dir); err != nil {
		return err
	}
	return os.RemoveAll(scratch)
}

// downloadArchive stops micromamba as soon as the whole archive is on disk,
// because no option keeps it from unpacking.
func downloadArchive(ctx context.Context, o offer, dir string) (string, error) {
	if err := makeEmpty(dir); err != nil {
		return "", err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for ctx.Err() == nil && findArchive(dir, o) == "" {
			time.Sleep(20 * time.Millisecond)
		}
		stop()
	}()
	err := downloadPackage(ctx, o, dir)
	if archive := findArchive(dir, o); archive != "" {
		return archive, nil
	} else if err != nil {
		return "", err
	}
	return "", errChecksum
}

// findArchive returns the path of an offer's archive once it has its full size.
func findArchive(dir string, o offer) (found string) {
	_ = filepath.Walk(dir, func(file string, info fs.FileInfo, err error) error {
		if err == nil && info.Name() == path.Base(o.Location) && info.Size() == o.Size {
			found = file
		}
		return nil
	})
	return found
}

func verifyFile(path, sum string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != sum {
		return errChecksum
	}
	return nil
}

// untar extracts the product's executable, and nothing else, into dir.
func untar(ctx context.Context, unpacker, archive string, p Product, dir string) error {
	unpacked, w := io.Pipe()
	cmd := exec.CommandContext(ctx, unpacker, "--decompress", "--stdout", archive)
	cmd.Env, cmd.Stdout = []string{}, w
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if _, log, err := runChild(cmd); err != nil {
			w.CloseWithError(fmt.Errorf("lbzip2 failed (%w: %q)", err, log))
		}
		w.Close()
	}()
	defer func() {
		unpacked.Close()
		<-ended
	}()

	files, largest := tar.NewReader(unpacked), int64(0)
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if header.Typeflag == tar.TypeReg && isExecutableOf(p, header.Name) && header.Size > largest {
			largest = header.Size
			if err := save(ctx, filepath.Join(dir, p.command()), files); err != nil {
				return err
			}
		}
	}
}
