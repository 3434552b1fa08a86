package complete

import (
	"path"
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro"
	"github.com/tfbisect/tfbisect/repro/hclsafe"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

// credentials are the settings of a provider that tie it to the reporter's
// account or machine. All others stay, since any may be the trigger.
var credentials = []string{
	"version", "access_key", "secret_key", "token", "profile", "shared_credentials_file", "shared_credentials_files", "shared_config_files",
	"allowed_account_ids", "forbidden_account_ids", "custom_ca_bundle", "http_proxy", "https_proxy", "no_proxy",
	"assume_role", "assume_role_with_web_identity", "endpoints", "credentials", "access_token", "impersonate_service_account",
}

// strip removes what must not run, or cannot.
func (d *Draft) strip(doc *document, files repro.Files) {
	doc.edit(func(root *block) {
		for _, attribute := range attributesOf(root.Body) {
			d.values.give("var."+attribute.Name, doc, attribute.Expr)
			root.write.RemoveAttribute(attribute.Name)
		}
		seen := map[string]bool{}
		for _, b := range root.children {
			if reason := d.reasonToRemove(b, files, seen); reason != "" {
				d.record(b.subject(), "removed: %s", reason)
				b.remove()
				continue
			}
			if b.Type == "provider" {
				d.removeSettings(b, "it belongs to the reporter's account or machine", credentials)
			} else {
				d.removeSettings(b, "provisioners do not run", []string{"provisioner", "connection"})
			}
		}
	})
}

func (d *Draft) reasonToRemove(b *block, files repro.Files, seen map[string]bool) string {
	address := addressOf(b.Block)
	if alias := b.Body.Attributes["alias"]; alias != nil && b.Type == "provider" {
		address += b.doc.source(alias.Expr.Range())
	}
	repeated := seen[address] && len(b.Labels) > 0
	seen[address] = true

	switch provider, _, _ := strings.Cut(strings.Join(b.Labels, "_"), "_"); {
	case !slices.Contains(topLevel, b.Type):
		return "it stands outside any resource"
	case repeated:
		return "it is declared twice"
	case b.Type == "terraform":
		return d.stripSettings(b)
	case b.Type == "module" && !isShown(b, files):
		// The resources beside it may be that module's own, with these as their variables.
		for _, attribute := range attributesOf(b.Body) {
			d.values.give("var."+attribute.Name, b.doc, attribute.Expr)
		}
		if !slices.Contains(d.modules, address) {
			d.modules = append(d.modules, address)
		}
		return "its source is not shown"
	case typeOf(b.Block) == "data.terraform_remote_state":
		return "its backend is out of reach"
	case (b.Type == "provider" || typeOf(b.Block) != "") && !d.canRun(provider):
		return "tfbisect does not run its provider"
	}
	return ""
}

func (d *Draft) canRun(provider string) bool { return repro.CanRun(provider, d.provider) }

// stripSettings keeps of a terraform block only what a module needs to take aliased providers.
func (d *Draft) stripSettings(b *block) (reasonToRemove string) {
	const reason = "backends and version pins do not apply"
	if path.Dir(b.doc.name) == "." {
		return reason
	}
	d.removeSettings(b, reason, []string{"required_version", "backend", "cloud"})
	return ""
}

func isShown(module *block, files repro.Files) bool {
	source := module.Body.Attributes["source"]
	if source == nil {
		return false
	}
	dir, _ := hclsafe.String(source.Expr)
	for name := range files {
		if strings.HasPrefix(dir, ".") && path.Dir(name) == path.Join(path.Dir(module.doc.name), dir) && name != module.doc.name {
			return true
		}
	}
	return false
}

func (d *Draft) removeSettings(b *block, reason string, names []string) {
	for _, attribute := range attributesOf(b.Body) {
		if slices.Contains(names, attribute.Name) && !d.values.blames(attribute.Name) {
			b.write.RemoveAttribute(attribute.Name)
			d.record(b.subject(attribute.Name), "removed: %s", reason)
		}
	}
	for _, child := range b.children {
		// The emulator lets any role be assumed.
		mayStay := child.name() == "assume_role" && (aboutAssuming.In(d.values.prose) || d.values.blames("role_arn"))
		if slices.Contains(names, child.name()) && !d.values.blames(child.name()) && !mayStay {
			child.remove()
			d.record(child.subject(), "removed: %s", reason)
		}
	}
}

var aboutAssuming = pattern.New(`(?i)assume[_ ]?role\b`)
