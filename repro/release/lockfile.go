package release

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
)

// lockedPackage is an entry of a conda-lock file, version 1.
type lockedPackage struct {
	Name     string            `json:"name"`
	Version  string            `json:"version"`
	Manager  string            `json:"manager"`
	Platform string            `json:"platform"`
	URL      string            `json:"url"`
	Hash     map[string]string `json:"hash"`
}

// writeLockFile names one package for micromamba, with both of its hashes. A plain
// list has room for one, and micromamba then computes the other, which takes half a
// second for a release of the AWS provider. It is the SHA-256 that is checked.
func writeLockFile(dir, name string, o offer) (string, error) {
	platform := path.Base(path.Dir(o.Location))
	var lock struct {
		Version  int `json:"version"`
		Metadata struct {
			Platforms   []string          `json:"platforms"`
			Sources     []string          `json:"sources"`
			ContentHash map[string]string `json:"content_hash"`
		} `json:"metadata"`
		Packages []lockedPackage `json:"package"`
	}
	lock.Version = 1
	// micromamba requires these, and makes no use of them.
	lock.Metadata.Platforms, lock.Metadata.Sources = []string{platform}, []string{CondaForge}
	lock.Metadata.ContentHash = map[string]string{platform: o.SHA256}
	lock.Packages = []lockedPackage{{
		Name: name, Version: o.Version, Manager: "conda", Platform: platform, URL: o.Location,
		Hash: map[string]string{"sha256": o.SHA256, "md5": o.MD5},
	}}
	text, err := json.Marshal(lock) // JSON is YAML
	if err != nil {
		return "", err
	}
	file := filepath.Join(dir, "conda-lock.yml")
	return file, os.WriteFile(file, text, 0o644)
}
