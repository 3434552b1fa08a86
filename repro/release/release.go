// Package release lists, downloads and caches the binaries that probes run:
// providers, the Terraform CLI, and the tools of the sandbox.
package release

// A Product is a provider, as in "hashicorp/aws", or a command-line tool.
type Product string

// The products that are not providers.
const (
	Terraform Product = "terraform"
	OpenTofu  Product = "opentofu"
)

// A Release is one version of a product. The version has no "v".
type Release struct {
	Product Product `json:"product"`
	Version string  `json:"version"`
}

func (r Release) String() string { return string(r.Product) + " " + r.Version }
