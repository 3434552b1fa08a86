// Package release lists, downloads and caches the binaries that probes run:
// providers, the Terraform CLI, and the tools of the sandbox.
package release

import (
	"errors"
	"path"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfbisect/tfbisect/repro/provider"
)

// A Product is a provider, as in "hashicorp/aws", or a command-line tool.
type Product string

// The products that are not providers.
const (
	Terraform Product = "terraform"
	OpenTofu  Product = "opentofu"
)

var (
	// ErrNotFound means that the source lacks a product or a release.
	ErrNotFound = errors.New("not found")
	// ErrNotAllowed means that a product is not on the allow-list.
	ErrNotAllowed = errors.New("not among the providers that tfbisect runs")
)

// Allowed reports whether every store will list and fetch a product. See also Store.Allows.
func Allowed(p Product) bool { return p.IsCLI() || p.Profile().Allowed }

// Profile returns what is known of a provider.
func (p Product) Profile() provider.Profile { return provider.At(string(p)) }

// oldest is the first release that is searched, or empty for the first of all.
func (p Product) oldest() string {
	switch p {
	case Terraform:
		return "0.12.0" // The first whose language is today's.
	case OpenTofu:
		return "1.6.0"
	default:
		return p.Profile().Oldest
	}
}

// IsTooOld reports whether a version comes before the oldest that is searched.
func (p Product) IsTooOld(version string) bool {
	return version != "" && Compare(version, p.oldest()) < 0
}

// IsCLI reports whether the product is Terraform or OpenTofu.
func (p Product) IsCLI() bool { return p == Terraform || p == OpenTofu }

// command is the name of the product's executable, without any version.
func (p Product) command() string {
	switch p {
	case Terraform:
		return "terraform"
	case OpenTofu:
		return "tofu"
	default:
		return "terraform-provider-" + path.Base(string(p))
	}
}

// fileName stands for the product in the cache. Any maker may use a name, so
// only one provider of each name goes without its namespace.
func (p Product) fileName() string {
	if profile := p.Profile(); !p.IsCLI() && provider.Named(profile.Name()).Address != profile.Address {
		return profile.Namespace() + "_" + p.command()
	}
	return p.command()
}

// A Release is one version of a product. The version has no "v".
type Release struct {
	Product Product `json:"product"`
	Version string  `json:"version"`
}

func (r Release) String() string { return string(r.Product) + " " + r.Version }

// Compare orders two versions. What is not a version, such as the empty string, comes first.
func Compare(a, b string) int {
	x, errX := version.NewVersion(a)
	y, errY := version.NewVersion(b)
	switch {
	case errX != nil && errY != nil:
		return strings.Compare(a, b)
	case errX != nil:
		return -1
	case errY != nil:
		return +1
	}
	return x.Compare(y)
}
