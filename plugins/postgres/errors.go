package postgres

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// SQLSTATE codes: those that the schema's functions raise, then the server's.
const (
	codeWrittenBefore = "OC001"
	codeLeaseLost     = "OC002"
	codeNotFound      = "OC003"
	codeConflict      = "OC004"

	codeNotUnique     = "23505"
	codeReadOnly      = "25006"
	codeWrongPassword = "28P01"
	codeNoDatabase    = "3D000"
	codeNoPrivilege   = "42501"
	codeDiskFull      = "53100"
	codeTooMany       = "53300"
)

// lostError is a connection that could not be made, or that broke.
type lostError struct{ error }

func (e lostError) Unwrap() error { return e.error }

func errorCode(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

// isTransient is true where trying again may succeed with nobody's help.
func isTransient(err error) bool {
	refusal, answered := errors.AsType[*pgconn.PgError](err)
	if !answered {
		return errors.As(err, new(lostError))
	}
	// Connection faults, deadlocks, and a server that is stopping or starting.
	class := refusal.Code[:min(2, len(refusal.Code))]
	return slices.Contains([]string{"08", "40", "57"}, class) || refusal.Code == codeTooMany || refusal.Code == codeReadOnly ||
		// A claim has met its own earlier attempt.
		refusal.Code == codeNotUnique && refusal.ConstraintName == "openclaw_leases_token"
}

// explain turns the server's refusals into the contract's errors, and names the server in all others.
// It keeps none of the driver's errors in the chain, since they hold the connection's settings.
func (db *database) explain(err error) error {
	refusal, answered := errors.AsType[*pgconn.PgError](err)
	switch {
	case err == nil:
		return nil
	case answered:
		return db.explainRefusal(refusal)
	case errors.As(err, new(lostError)):
		return fmt.Errorf("PostgreSQL at %s cannot be reached: %s", db.address, describeLoss(err))
	}
	return fmt.Errorf("PostgreSQL at %s: %w", db.address, err)
}

func (db *database) explainRefusal(refusal *pgconn.PgError) error {
	text := refusal.Message
	switch refusal.Code {
	case codeLeaseLost:
		return plugin.ErrLeaseLost
	case codeConflict:
		return plugin.ErrConflict
	case codeNotFound:
		return fmt.Errorf("%s: %w", text, plugin.ErrNotFound)
	case codeWrongPassword:
		text = "the user name or the password is wrong: check plugins.entries.postgres.config.url"
	case codeNoDatabase:
		text += ": create it, or check plugins.entries.postgres.config.url"
	case codeNoPrivilege:
		text += ": the URL's user must own the gateway's tables, and be allowed to create them"
	case codeReadOnly:
		text = "it is read-only: the URL must lead to the primary server"
	case codeDiskFull:
		text = "its disk is full (" + text + ")"
	case codeTooMany:
		text += ": raise its max_connections, or lower plugins.entries.postgres.config.maxConnections"
	case codeNotUnique:
		if refusal.ConstraintName == "openclaw_entries_number" {
			text = "a transcript already has an entry with that number"
		}
	}
	return fmt.Errorf("PostgreSQL at %s: %s (SQLSTATE %s)", db.address, text, refusal.Code)
}

func describeLoss(err error) string {
	if errors.Is(err, context.DeadlineExceeded) || pgconn.Timeout(err) {
		return "it did not answer in time"
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return cause.Err.Error()
	}
	if cause, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		// Its own text names the user and the database.
		err = cause.Unwrap()
	}
	text, _, _ := strings.Cut(err.Error(), "\n")
	return text
}
