// Package release lists, downloads and caches the binaries that probes run:
// providers, the Terraform CLI, and the tools of the sandbox.
package release

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// A Product is a provider, as in "hashicorp/aws", or a command-line tool.
type Product string

// The products that are not providers.
const (
	Terraform Product = "terraform"
	OpenTofu  Product = "opentofu"
)

// providers are the only ones that are ever fetched, whatever a report names.
var providers = []Product{
	"hashicorp/archive",
	"hashicorp/aws",
	"hashicorp/awscc",
	"hashicorp/azurerm",
	"hashicorp/google",
	"hashicorp/google-beta",
	"hashicorp/null",
	"hashicorp/random",
	"hashicorp/time",
	"hashicorp/tls",
}

var (
	// ErrNotFound means that the source lacks a product or a release.
	ErrNotFound = errors.New("not found")
	// ErrNotAllowed means that a product is not on the allow-list.
	ErrNotAllowed = errors.New("not among the providers that tfbisect runs")
)

// Allowed reports whether a store will list and fetch a product.
func Allowed(p Product) bool { return p.isCLI() || slices.Contains(providers, p) }

func (p Product) isCLI() bool { return p == Terraform || p == OpenTofu }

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
