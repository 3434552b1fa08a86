package bot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path"
	"strings"

	"github.com/tfbisect/tfbisect/bot/codebase"
	"github.com/tfbisect/tfbisect/bot/hub"
	"github.com/tfbisect/tfbisect/bot/store"
	"github.com/tfbisect/tfbisect/bot/triage"
	"github.com/tfbisect/tfbisect/repro/report"
	"github.com/tfbisect/tfbisect/templates"
)

// digestOf stands for all that a run takes from a report, and not for its wording.
func digestOf(title, body string) (digest string, isBug bool) {
	r, err := report.FromIssue(title, body)
	r.Title, r.Prose, r.Links = "", "", nil
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(r) // It is plain data, and a hash takes all.
	return hex.EncodeToString(hash.Sum(nil)), err == nil && r.Kind == report.Bug
}

// triageRequest turns what a run was asked into what the triager takes.
func (a *App) triageRequest(ctx context.Context, repo store.Repo, run store.Run) (triage.Request, error) {
	remote, err := a.remote(ctx, repo)
	if err != nil {
		return triage.Request{}, err
	}
	request, err := requestOf(run.Title, run.Body, run.Provider, repo.Name, remote)
	request.Origin = a.issueURL(repo.Name, run.Number)
	request.Good, request.Bad, request.Terraform = run.Good, run.Bad, run.Terraform
	request.Symptom, request.ErrorText = run.Symptom, run.ErrorText
	if err != nil || run.Reply == "" {
		return request, err
	}
	config, before := report.Config(run.Reply)
	request.Files, request.Report.Before = templates.Files{"main.tf": config}, before
	// The reply fills in a symptom that the report never showed, and overrules none.
	if r := &request.Report; len(r.Errors) == 0 && r.Panic == nil && len(r.Plan) == 0 {
		if reply, err := report.FromIssue(run.Title, run.Reply); err == nil && reply.Symptom != report.Other && reply.Symptom != "" {
			r.Symptom, r.Errors, r.Panic, r.Plan = reply.Symptom, reply.Errors, reply.Panic, reply.Plan
		}
	}
	return request, nil
}

// requestOf reads an issue of a repository, whose settings may name its provider.
func requestOf(title, body, configured, repo string, remote *hub.Repo) (triage.Request, error) {
	r, err := report.FromIssue(title, body)
	if err != nil {
		return triage.Request{}, triage.UsageError(err.Error())
	}
	if configured != "" && path.Base(configured) == path.Base(r.Provider) {
		r.Provider = configured // A report's namespace is only a guess from its resource types.
	}
	own := cmp.Or(configured, providerOf(repo))
	return triage.Request{Report: r, Provider: own, Codebase: codebaseOf(cmp.Or(r.Provider, own), own, repo, remote)}, nil
}

const repoPrefix = "terraform-provider-"

// providerOf follows the registry's rule, by which OWNER/terraform-provider-NAME is published as OWNER/NAME.
func providerOf(repo string) string {
	owner, name, _ := strings.Cut(strings.ToLower(repo), "/")
	if owner == "terraform-providers" { // HashiCorp's former account.
		owner = "hashicorp"
	}
	if name, ok := strings.CutPrefix(name, repoPrefix); ok {
		return owner + "/" + name
	}
	return ""
}

// codebaseOf returns the source of a provider. A report can name any, so it must
// not lead to another repository of the installation, which may be private.
func codebaseOf(provider, own, repo string, remote *hub.Repo) codebase.Reader {
	namespace, name, _ := strings.Cut(provider, "/")
	switch {
	case strings.EqualFold(path.Base(repo), repoPrefix+name):
		return remote.Codebase(repo)
	case provider != "" && provider == own, namespace == "hashicorp" && !strings.HasPrefix(strings.ToLower(repo), "hashicorp/"):
		return remote.Codebase(namespace + "/" + repoPrefix + name)
	}
	return nil
}
