// Package providers knows the providers that can be recognised in prose. Any
// other is known only by the resources that an issue declares.
package providers

import "strings"

type provider struct {
	// newestMajor tells its releases from other numbers. It is generous.
	newestMajor int
	isHelper    bool
}

var known = map[string]provider{
	"aws": {newestMajor: 8}, "awscc": {newestMajor: 3}, "google": {newestMajor: 9}, "google-beta": {newestMajor: 9},
	"azurerm": {newestMajor: 6}, "azuread": {newestMajor: 5}, "kubernetes": {newestMajor: 4}, "helm": {newestMajor: 4}, "vault": {newestMajor: 7},
	"random": {5, true}, "null": {5, true}, "archive": {4, true}, "tls": {6, true}, "time": {2, true},
	"local": {4, true}, "template": {3, true}, "external": {4, true}, "http": {5, true}, "cloudinit": {4, true},
}

// nicknames are the words that mean a provider even without the word "provider".
var nicknames = map[string]string{
	"aws": "aws", "awscc": "awscc", "control": "awscc", "cloudcontrol": "awscc", "cc": "awscc", "azurerm": "azurerm", "azure": "azurerm", "azuread": "azuread",
	"google": "google", "gcp": "google", "google-beta": "google-beta", "beta": "google-beta",
}

// Called returns the provider that people mean by a word in lower case, if any.
func Called(word string) string { return nicknames[word] }

// IsKnown reports whether a provider has that name.
func IsKnown(name string) bool { return known[name].newestMajor > 0 }

// IsHelper reports whether a provider is seldom the subject when another is there.
func IsHelper(name string) bool { return known[name].isHelper }

// MayHaveMajor reports whether a release of the provider can start with that number.
func MayHaveMajor(name string, major int) bool {
	return !IsKnown(name) || major <= known[name].newestMajor
}

// Of returns the name of the provider of a type, which is empty for Terraform's own.
func Of(typ string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(typ, "data."), "ephemeral."), "_")
	if name == "terraform" {
		return ""
	}
	return name
}

// IsType reports whether a word can only be a type or an address. Those of
// helpers, such as time_zone, may as well be arguments.
func IsType(word string) bool {
	name := Of(word)
	return IsKnown(name) && !IsHelper(name) && strings.Contains(word, "_") && strings.Count(word, ".") < 2
}
