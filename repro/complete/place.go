package complete

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfbisect/tfbisect/repro/hclsafe"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

// A place is where the affected resource lives. Stand-ins must live there too.
type place struct {
	// provider is its configuration, as in "aws.replica", or empty for the default one.
	provider string
	region   string
	// network is the first two numbers of its VPC's addresses, as in "10.0".
	network string
}

// The place in which the stand-ins are written, and the sandbox's.
const (
	defaultRegion  = "us-east-1"
	defaultNetwork = "10.0"
)

const regionName = `[a-z]{2}(?:-gov)?-(?:north|south|east|west|central){1,2}-\d`

var (
	// regionSigns are tried in order.
	regionSigns = []*pattern.Pattern{
		pattern.New(`(?m)^\s*(?:(?:aws_)?region|default)\s*=\s*"(` + regionName + `)"`),
		pattern.New(`"(?:(` + regionName + `)[a-f]"|com\.amazonaws\.(` + regionName + `)\.)`),
	}
	regionInAlias = pattern.New(`(?:us|eu|ap|ca|sa)[-_](?:north|south|east|west|central)\w*?[-_]\d`)
	networkSign   = pattern.New(`cidr_block\s*=\s*"(\d+\.\d+)\.`)
)

func (d *Draft) findPlace() place {
	blocks := blocksOf(d.after)
	var p place
	if i := slices.IndexFunc(blocks, func(b *hclsyntax.Block) bool { return d.isAffected(typeOf(b)) }); i >= 0 {
		p.provider = providerOf(blocks[i])
	}
	var own, others, networks strings.Builder
	for _, doc := range d.after {
		for _, b := range doc.body.Blocks {
			switch text := doc.source(b.Range()) + "\n"; {
			case b.Type == "provider" && aliasOf(b) == p.provider:
				own.WriteString(text)
			case typeOf(b) == "aws_vpc" || typeOf(b) == "aws_subnet":
				networks.WriteString(text)
				fallthrough
			case b.Type != "provider":
				others.WriteString(text)
			}
		}
	}
	p.region = regionOfAlias(p.provider)
	for _, sign := range regionSigns {
		if m := sign.Find(own.String() + others.String()); m != nil {
			p.region = strings.Join(m[1:], "")
			break
		}
	}
	p.region, p.network = cmp.Or(p.region, defaultRegion), defaultNetwork
	if m := networkSign.Find(networks.String()); m != nil {
		p.network = m[1]
	}
	return p
}

// move rewrites a stand-in for the place.
func (p place) move(standIn string) string {
	return strings.NewReplacer(defaultRegion, p.region, defaultNetwork+".", p.network+".").Replace(standIn)
}

// providerOf returns the aliased configuration that a resource asks for, if any.
func providerOf(b *hclsyntax.Block) string {
	if provider := b.Body.Attributes["provider"]; provider != nil {
		if t, _ := hcl.AbsTraversalForExpr(provider.Expr); len(t) == 2 {
			if alias, ok := t[1].(hcl.TraverseAttr); ok {
				return t.RootName() + "." + alias.Name
			}
		}
	}
	return ""
}

// aliasOf returns how resources ask for a provider block, which is empty for a default one.
func aliasOf(provider *hclsyntax.Block) string {
	if alias := provider.Body.Attributes["alias"]; alias != nil {
		name, _ := hclsafe.String(alias.Expr)
		return strings.Join(provider.Labels, "") + "." + name
	}
	return ""
}

func regionOfAlias(alias string) string {
	return strings.ReplaceAll(append(regionInAlias.Find(alias), "")[0], "_", "-")
}

// declareProviders adds the provider configurations that resources ask for, and
// a default one when the place is not the sandbox's own.
func (d *Draft) declareProviders() {
	declared, wanted := map[string]bool{}, map[string]bool{}
	for _, b := range blocksOf(d.documents()) {
		if b.Type == "provider" && (aliasOf(b) != "" || addressOf(b) == "provider.aws") {
			declared[aliasOf(b)] = true
		} else if providerOf(b) != "" || strings.Contains(typeOf(b), "aws_") {
			wanted[providerOf(b)] = true
		}
	}
	for _, reference := range slices.Sorted(maps.Keys(wanted)) {
		provider, alias, aliased := strings.Cut(cmp.Or(reference, "aws"), ".")
		region := cmp.Or(regionOfAlias(alias), d.place.region)
		if reference != d.place.provider && regionOfAlias(alias) == "" {
			region = map[bool]string{true: "us-west-2", false: defaultRegion}[d.place.region == defaultRegion]
		}
		if declared[reference] || !aliased && region == defaultRegion {
			continue
		}
		var settings string
		if aliased {
			settings = fmt.Sprintf("alias = %q\n", alias)
		}
		if strings.HasPrefix(provider, "aws") {
			settings += fmt.Sprintf("region = %q\n", region)
		}
		d.standins.set(d.standins.text + fmt.Sprintf("provider %q {\n%s}\n\n", provider, settings))
	}
}
