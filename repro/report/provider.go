package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// A knownProvider can be recognised in prose. Any other is known by the
// resources that an issue declares.
type knownProvider struct {
	// newestMajor tells its releases from other numbers. It is generous.
	newestMajor int
	// isHelper is set for a provider that is seldom the subject when another is there.
	isHelper bool
}

var knownProviders = map[string]knownProvider{
	"aws": {newestMajor: 8}, "awscc": {newestMajor: 3}, "google": {newestMajor: 9}, "google-beta": {newestMajor: 9},
	"azurerm": {newestMajor: 6}, "azuread": {newestMajor: 5}, "kubernetes": {newestMajor: 4}, "helm": {newestMajor: 4}, "vault": {newestMajor: 7},
	"random": {5, true}, "null": {5, true}, "archive": {4, true}, "tls": {6, true}, "time": {2, true},
	"local": {4, true}, "template": {3, true}, "external": {4, true}, "http": {5, true}, "cloudinit": {4, true},
}

// providerOf returns the name of the provider of a type, which is empty for Terraform's own.
func providerOf(typ string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(typ, "data."), "ephemeral."), "_")
	if name == "terraform" {
		return ""
	}
	return name
}

var (
	typeInProse = pattern.New(`(data[ -]?source:?\W+|data\.|data\W+|\bd/)?\b([a-z][a-z0-9]*_[a-z0-9_]*[a-z0-9])\b(\W+data[ -]?source)?`)
	// These look like types, and are settings or arguments.
	notAType = pattern.New(`^aws_(?:access_key|secret_access|session_token|profile|default_region|account_id|service$|sdk)|_x{4,}$`)
)

// affected lists the types that the issue blames, the most direct first.
func (d *document) affected(r *Report, config body) []string {
	declared := map[string]bool{}
	for _, b := range config {
		declared[b.keyword+"."+b.typ] = true
	}
	var types []string
	seen := map[string]bool{"": true}
	add := func(typ string) {
		if !seen[typ] {
			types, seen[typ] = append(types, typ), true
		}
	}
	addNamed := func(in section, text string) {
		for _, m := range typeInProse.FindAll(url.Replace(text, "")) {
			known, ok := knownProviders[providerOf(m[2])]
			isResource, isData := declared["resource."+m[2]], declared["data."+m[2]]
			isType := isResource || isData || ok && (!known.isHelper || in == inAffected) || in == inAffected && strings.Trim(text, "`") == m[2]
			if !isType || notAType.In(m[2]) {
				continue
			}
			if m[1]+m[3] != "" && (isData || !isResource) || isData && !isResource {
				m[2] = "data." + m[2]
			}
			add(m[2])
		}
	}
	for _, s := range d.sentences {
		if s.section == inAffected {
			addNamed(inAffected, s.lower)
		}
	}
	for _, p := range d.pastes {
		if p.section == inAffected {
			addNamed(inAffected, pattern.Lower(p.text))
		}
	}
	addNamed(inTitle, d.title)
	for _, e := range r.Errors {
		add(e.Type())
	}
	for _, c := range r.Plan {
		add(c.Type)
	}
	return types
}

var (
	providerInHeading = pattern.New(`\b(aws cloud control|awscc|aws|azurerm|azuread|google)\b.*provider`)
	providerInProse   = pattern.New(`(?:terraform-provider-|hashicorp/|provider[ .]"?)(awscc|aws|azurerm|google-beta|google)\b|\b(aws cloud control|awscc|aws|azurerm|google-beta|google)\W+provider|\b(awscc|aws|azurerm|google)_[a-z]|\b(awscc|azurerm)\b`)
	usesBeta          = pattern.New(`provider\s*=\s*"?google-beta`)
	// What a title about Terraform itself speaks of.
	coreWords = pattern.New(`terraform (?:init|fmt|test|console|state|graph|output|show|workspace|login|providers|core)\b|\bbackend\b|\b(?:moved|import|check|removed|dynamic) blocks?\b|` +
		`\b(?:for_each|depends_on|templatefile|precondition|postcondition|tfvars|replace_triggered_by|create_before_destroy|ignore_changes|cycle|variables?|outputs?|locals?|function)\b|\w\(\)`)
)

// provider returns the provider that owns the affected resource.
func (d *document) provider(r *Report, config body, mentions []mention) string {
	if d.isAboutTerraform(r, config, mentions) {
		return ""
	}
	var names []string
	for _, typ := range r.Affected {
		names = append(names, providerOf(typ))
	}
	blamed := len(names)
	for words := range d.headings {
		if m := providerInHeading.Find(words); m != nil {
			names = append(names, canonicalName(m[1]))
		}
	}
	slices.Sort(names[blamed:])
	// awscc is used beside aws far more often than it is to blame for a bug in aws.
	var declared []string
	for _, b := range config {
		if b.typ != "" {
			declared = append(declared, providerOf(b.typ))
		} else if b.keyword == "provider" {
			declared = append(declared, b.name)
		}
	}
	if slices.Contains(declared, "awscc") {
		names = append(names, "awscc")
	}
	names = append(names, declared...)
	for _, m := range mentions {
		names = append(names, m.provider)
	}
	for _, s := range d.sentences {
		if m := providerInProse.Find(s.lower); m != nil {
			names = append(names, canonicalName(m[1]+m[2]+m[3]+m[4]))
		}
	}
	i := slices.IndexFunc(names, func(name string) bool { return name != "" && !knownProviders[name].isHelper })
	// A helper is the subject only where the issue blames it, and nothing else.
	if blamed > 0 && (i < 0 || i >= blamed && !d.namesProvider()) && names[0] != "" {
		i = 0
	}
	if i < 0 {
		return ""
	}
	return source(names[i], r.Config, mentions)
}

func canonicalName(name string) string { return strings.Replace(name, "aws cloud control", "awscc", 1) }

func (d *document) namesProvider() bool {
	for words := range d.headings {
		if strings.Contains(words, "provider") {
			return true
		}
	}
	return false
}

// source returns the address of the provider with that name.
func source(name, config string, mentions []mention) string {
	listed := func(name string) bool {
		return slices.ContainsFunc(mentions, func(m mention) bool { return m.provider == name })
	}
	if name == "google" && (usesBeta.In(config) || listed("google-beta") && !listed("google")) {
		name = "google-beta"
	}
	namespace := ""
	for _, m := range mentions {
		if _, known := knownProviders[name]; !known && m.provider == name {
			namespace = cmp.Or(namespace, m.namespace)
		}
	}
	return cmp.Or(namespace, "hashicorp") + "/" + name
}

// isAboutTerraform reports whether the issue blames Terraform itself.
func (d *document) isAboutTerraform(r *Report, config body, mentions []mention) bool {
	if r.Panic != nil && r.Panic.InTerraform {
		return true
	}
	namesType := slices.ContainsFunc(r.Affected, func(typ string) bool {
		return strings.Contains(d.title, strings.TrimPrefix(typ, "data.")) && !knownProviders[providerOf(typ)].isHelper
	})
	byProvider := r.hasError(providersError)
	if d.namesProvider() || d.has(inAffected) || namesType || byProvider || strings.Contains(d.title, "provider") {
		return false
	}
	worksOnOtherCLI := slices.ContainsFunc(mentions, func(m mention) bool { return m.owner == cli && m.stance == good })
	usesProvider := slices.ContainsFunc(config, func(b block) bool {
		name := providerOf(b.typ)
		return name != "" && !knownProviders[name].isHelper || b.isMember() || b.keyword == "provider" || b.keyword == "module"
	})
	byTerraform := len(r.Errors) > 0 && terraformsError.In(r.Errors[0].Summary)
	if d.hasCoreTemplate() && (coreWords.In(d.title) || byTerraform || !usesProvider) {
		return true
	}
	return r.Kind == Bug && (worksOnOtherCLI || len(config) > 0 && !usesProvider && len(r.Affected) == 0)
}

var (
	// A provider's errors mostly start with what it was doing.
	providersError  = pattern.New(`^(?:[Ee]rror )?[A-Za-z]+ing .*: |^Provider produced|^expected `)
	terraformsError = pattern.New(`^(?:Cycle|Invalid (?:for_each|count|index|function|reference|template|value for|import|moved|expression)|Inconsistent (?:conditional|dependency)|Error in function call|` +
		`Reference to|Output refers|Moved object|Backend|Failed to (?:load|get existing|query|install|save|persist)|Error (?:acquiring|loading|refreshing) (?:the )?state|Module )`)
)

func (d *document) hasCoreTemplate() bool {
	for words := range d.headings {
		if strings.Contains(words, "additional context") || strings.Contains(words, "crash output") || strings.Contains(words, "attempted solutions") {
			return true
		}
	}
	return false
}
