package report

import (
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// An owner is what a version number is the version of.
type owner int

const (
	unowned owner = iota
	cli
	tofu
	aProvider
	foreign // An engine, a runtime, a module.
)

var (
	// How Terraform and its logs name a provider before its version.
	providerAddress = pattern.New("(?:terraform-provider-([a-z0-9-]+?)|provider\\.([a-z0-9-]+)|([\\w-]+)/([a-z0-9-]+))[\\s\"`\\]:=@_(*-]*(?:versions? ?(?:matching \"|: )?)?(?:v\\.?)?$")
	wordBefore      = pattern.New(`[a-z][a-z0-9_-]*|[,;]`)
	ownerAfter      = pattern.New("^`? (?:of )?(?:the )?(?:terraform[ -])?(?:([a-z-]+) )?provider\\b([^:]|$)|^`? of (?:the )?([a-z]+)")
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// These stand between a product and its version.
	fillers = wordSet(`v ver version versions release releases is was at from to upgrade upgraded update updated currently now latest the plugin hashicorp pinned`)
	// After these, a number is the version of whatever the issue is about.
	functionWords = wordSet(`, ; a after also and apparently are as assume back be because before believe between both broke broken but by downgrade downgrading downgraded ` +
		`bug bump bumped bumping for good bad guess had has have if in including installed into it like locked maybe moved moving of on only or our my pin pinning ` +
		`probably ran regression reverted reverting run running runs seems since so still suspect switch switched switching tested than that then think though through till ` +
		`tried under until up upgrading updating us use used uses using vs we what when whereas while with went works working worked fails failing fine ok known last ` +
		`going go we're i'm am re m e g i older newer previous earlier affected`)
	ownerWords = map[string]owner{"terraform": cli, "tf": cli, "core": cli, "cli": cli, "opentofu": tofu, "tofu": tofu}
	products   = wordSet(`activemq airflow alpine android api aurora boto3 botocore cdk cdktf chart chrome centos cluster database db debian docker documentdb dotnet ` +
		`elasticsearch emr engine engine_version eks aks gke flink glue go golang image java k8s kafka kernel kubectl kubernetes macos mariadb memcached module mongodb mysql neptune net node nodejs ` +
		`opensearch oracle os osx php platform postgres postgresql powershell pulumi python rabbitmq redis ruby runtime sdk server spark terragrunt tls ubuntu valkey windows ` +
		`addon add-on agent atlantis cni coredns helm istio`)
	providerWords = map[string]string{"aws": "aws", "awscc": "awscc", "control": "awscc", "cc": "awscc", "azurerm": "azurerm", "azure": "azurerm", "azuread": "azuread",
		"google": "google", "gcp": "google", "google-beta": "google-beta", "beta": "google-beta"}
)

// findOwner reads whose version m is from the words around it.
func (m *mention) findOwner(before, after string) {
	if a := providerAddress.Find(before); a != nil && a[4] != "terraform" && a[4] != "provider" && a[4] != "or" {
		m.owner, m.provider, m.namespace = aProvider, a[1]+a[2]+a[4], a[3]
		if name, isFile := strings.CutPrefix(m.provider, "terraform-provider-"); isFile {
			m.provider, m.namespace = name, ""
		}
		if strings.Contains(before, "modules/") {
			m.owner, m.provider = foreign, ""
		}
		return
	}
	words := wordBefore.FindAll(before)
	for i, match := range slices.Backward(words) {
		word := match[0]
		if word == "provider" || word == "providers" {
			m.owner = aProvider
			continue
		}
		if m.own(word) {
			return
		}
		if m.owner == aProvider {
			if _, known := knownProviders[word]; known {
				m.provider = word
			}
			return
		}
		if !fillers[word] {
			m.isDoubtful = !functionWords[word] && i == len(words)-1
			break
		}
	}
	if a := ownerAfter.Find(after); a != nil && m.owner == unowned {
		if m.isDoubtful = false; a[3] == "" {
			m.owner = aProvider
		}
		m.own(a[1] + a[3])
	}
}

// own gives m to the product that word names, if it names one.
func (m *mention) own(word string) bool {
	switch {
	case providerWords[word] != "":
		m.owner, m.provider = aProvider, providerWords[word]
	case m.owner == aProvider:
		return false
	case ownerWords[word] != unowned:
		m.owner = ownerWords[word]
	case products[word] || strings.HasSuffix(word, "_version"):
		m.owner = foreign
	case knownProviders[word].isHelper && word != "time":
		m.owner, m.provider = aProvider, word
	default:
		return false
	}
	return true
}
