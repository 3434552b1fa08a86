package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"time"

	"github.com/pressly/goose/v3"
)

type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func (s *Store) querier() querier {
	if s.tx != nil {
		return s.tx
	}
	return s.db
}

func (s *Store) exec(ctx context.Context, query string, args ...any) error {
	_, err := s.querier().ExecContext(ctx, query, args...)
	return err
}

// erase runs a deletion, of which SQLite's log would otherwise keep the old pages.
func (s *Store) erase(ctx context.Context, query string, args ...any) error {
	if deleted, err := s.changed(ctx, query, args...); !deleted || s.name != goose.DialectSQLite3 {
		return err
	}
	return s.exec(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
}

// changed runs a statement and reports whether it changed a row.
func (s *Store) changed(ctx context.Context, query string, args ...any) (bool, error) {
	result, err := s.querier().ExecContext(ctx, query, args...)
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

// one reads a row into the fields that columns points to.
func one[T any](ctx context.Context, s *Store, columns func(*T) []any, query string, args ...any) (T, error) {
	var row T
	err := s.querier().QueryRowContext(ctx, query, args...).Scan(columns(&row)...)
	return row, err
}

func all[T any](ctx context.Context, s *Store, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := s.querier().QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var list []T
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		list = append(list, row)
	}
	return list, rows.Err()
}

func value[T any](v *T) []any { return []any{v} }

// jsonColumn keeps a value as JSON text. That also carries the NUL bytes and
// broken UTF-8 of a stranger's text, which PostgreSQL refuses in a plain column.
type jsonColumn[T any] struct{ v *T }

func asJSON[T any](v *T) jsonColumn[T] { return jsonColumn[T]{v} }

func (c jsonColumn[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(c.v)
	return string(text), err
}

func (c jsonColumn[T]) Scan(src any) error {
	var text sql.Null[[]byte]
	if err := text.Scan(src); err != nil || !text.Valid {
		return err
	}
	return json.Unmarshal(text.V, c.v)
}

// timeColumn reads Unix milliseconds, of which zero is the zero time.
type timeColumn struct{ t *time.Time }

func (c timeColumn) Scan(src any) error {
	var ms sql.NullInt64
	err := ms.Scan(src)
	if ms.Int64 > 0 {
		*c.t = time.UnixMilli(ms.Int64).UTC()
	}
	return err
}

func timeValue(t *time.Time) []any { return []any{timeColumn{t}} }

func (s *Store) now() int64 { return s.Now().UnixMilli() }
