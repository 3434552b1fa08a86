package release

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A folder is the source in the layout of Terraform's filesystem mirror, packed
// or unpacked. It is only ever read: releases are copied into the cache.
//
//	HOST/hashicorp/aws/terraform-provider-aws_5.0.0_linux_amd64.zip
//	HOST/hashicorp/aws/5.0.0/linux_amd64/terraform-provider-aws_v5.0.0
//	terraform/terraform_1.9.8_linux_amd64.zip
//	terraform/1.9.8/linux_amd64/terraform
type folder string

// origin follows the file, so that a provider that is built again under the
// same version is never answered for by the old copy.
func (f folder) origin(r Release) string {
	stamps := []string{string(f)}
	for _, o := range f.find(r.Product, r.Version) {
		if info, err := fs.Stat(os.DirFS(string(f)), o.Location); err == nil {
			stamps = append(stamps, fmt.Sprintln(o.Location, info.Size(), info.ModTime().UnixNano()))
		}
	}
	return "folder-" + digest(stamps...)
}

// list passes over nothing, since someone has put each build there to have it run.
func (f folder) list(_ context.Context, p Product) ([]offer, error) {
	offers := f.find(p, "*")
	for _, o := range offers {
		if !isVersion(o.Version) {
			return nil, fmt.Errorf("%s is filed under %q, which is not a version such as 5.1.0 or 5.2.0-dev",
				filepath.Join(string(f), o.Location), o.Version)
		}
	}
	return offers, nil
}

// find returns the releases whose version matches a pattern.
func (f folder) find(p Product, versions string) (offers []offer) {
	home, build := string(p), thisPlatform.OS+"_"+thisPlatform.Arch
	if !p.IsCLI() {
		home = path.Join("*", home)
	}
	glob := func(parts ...string) []string {
		matches, _ := fs.Glob(os.DirFS(string(f)), path.Join(parts...))
		return matches
	}
	for _, file := range glob(home, versions, build, "*") {
		if isExecutableOf(p, file) {
			offers = append(offers, offer{Version: path.Base(path.Dir(path.Dir(file))), Location: file})
		}
	}
	for _, file := range glob(home, p.command()+"_"+versions+"_"+build+".zip") {
		offers = append(offers, offer{Version: strings.Split(path.Base(file), "_")[1], Location: file})
	}
	return offers
}

func (f folder) fetch(ctx context.Context, p Product, o offer, dir string) error {
	if path.Ext(o.Location) == ".zip" {
		return unzip(ctx, filepath.Join(string(f), o.Location), p, dir)
	}
	return copyExecutable(ctx, os.DirFS(string(f)), o.Location, p, dir)
}
