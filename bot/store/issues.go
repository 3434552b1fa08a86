package store

import (
	"context"
	"errors"
	"time"

	"github.com/tfbisect/tfbisect/bot/thread"
)

// A Repo is a repository on which the App is installed.
type Repo struct {
	ID           int64 `json:"id"`
	Installation int64 `json:"installation"`
	// Name is "owner/name".
	Name    string `json:"name"`
	Private bool   `json:"private"`
}

const selectRepos = `SELECT id, installation, name, private FROM repos `

func (r *Repo) columns() []any { return []any{&r.ID, &r.Installation, &r.Name, &r.Private} }

// SaveRepo stores a repository. Only what is fresh from the API makes a private
// one public: a delivery may be late.
func (s *Store) SaveRepo(ctx context.Context, r Repo, fresh bool) error {
	return s.exec(ctx, `
		INSERT INTO repos (id, installation, name, private) VALUES ($1, $2, $3, $4)
		ON CONFLICT (id) DO UPDATE SET installation = $2, name = $3, private = $4 OR (repos.private AND NOT $5)`,
		r.ID, r.Installation, r.Name, r.Private, fresh)
}

// Repo returns one repository.
func (s *Store) Repo(ctx context.Context, id int64) (Repo, error) {
	return one(ctx, s, (*Repo).columns, selectRepos+`WHERE id = $1`, id)
}

// Repos lists the repositories by name.
func (s *Store) Repos(ctx context.Context) ([]Repo, error) {
	return all(ctx, s, (*Repo).columns, selectRepos+`ORDER BY name`)
}

// ForgetInstallation deletes all that is known of an installation's repositories.
func (s *Store) ForgetInstallation(ctx context.Context, id int64) error {
	return s.exec(ctx, `DELETE FROM repos WHERE installation = $1`, id)
}

// ForgetRepo deletes all that is known of a repository, unless it has moved to another installation.
func (s *Store) ForgetRepo(ctx context.Context, r Repo) error {
	return s.exec(ctx, `DELETE FROM repos WHERE id = $1 AND installation = $2`, r.ID, r.Installation)
}

// An IssueID names an issue.
type IssueID struct {
	Repo   int64 `json:"repo"`
	Number int   `json:"number"`
}

// An Issue is what the App knows of an issue that its thread does not show.
type Issue struct {
	IssueID
	// Digest stands for the repro that the latest run was given.
	Digest string
	// LastCommand is the comment of the latest command that was dealt with.
	LastCommand int64
	Retracted   bool
	// Edited is when a person last edited the issue's text.
	Edited time.Time
}

// Issue returns an issue, which is blank if nothing is known of it.
func (s *Store) Issue(ctx context.Context, id IssueID) (Issue, error) {
	issue, err := one(ctx, s, func(i *Issue) []any { return []any{&i.Digest, &i.LastCommand, &i.Retracted, timeColumn{&i.Edited}} },
		`SELECT digest, last_command, retracted, edited_at FROM issues WHERE repo = $1 AND number = $2`, id.Repo, id.Number)
	issue.IssueID = id
	if errors.Is(err, ErrNotFound) {
		return issue, nil
	}
	return issue, err
}

// SaveIssue stores an issue.
func (s *Store) SaveIssue(ctx context.Context, i Issue) error {
	return s.exec(ctx, `
		INSERT INTO issues (repo, number, digest, last_command, retracted, edited_at) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (repo, number) DO UPDATE SET digest = $3, last_command = $4, retracted = $5, edited_at = $6`,
		i.Repo, i.Number, i.Digest, i.LastCommand, i.Retracted, i.Edited.UnixMilli())
}

// ForgetIssue deletes all that is known of an issue.
func (s *Store) ForgetIssue(ctx context.Context, id IssueID) error {
	return s.exec(ctx, `DELETE FROM issues WHERE repo = $1 AND number = $2`, id.Repo, id.Number)
}

// History returns the events that were saved for an issue as it was at its
// last update. The error is ErrNotFound when the issue has changed since.
func (s *Store) History(ctx context.Context, id IssueID, updated time.Time) ([]thread.Event, error) {
	return one(ctx, s, func(events *[]thread.Event) []any { return []any{asJSON(events)} },
		`SELECT history FROM issues WHERE repo = $1 AND number = $2 AND history_at = $3`, id.Repo, id.Number, updated.UnixMilli())
}

// SaveHistory keeps a thread's events, without their text, so that a sweep need not read them again.
func (s *Store) SaveHistory(ctx context.Context, repo int64, t thread.Thread) error {
	return s.exec(ctx, `
		INSERT INTO issues (repo, number, history, history_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT (repo, number) DO UPDATE SET history = $3, history_at = $4`,
		repo, t.Number, asJSON(&t.History), t.Updated.UnixMilli())
}
