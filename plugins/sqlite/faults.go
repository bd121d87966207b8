package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// damageError is damage that SQLite's own error codes do not report.
type damageError string

func (e damageError) Error() string { return string(e) }

func codeOf(err error) int {
	if cause, ok := errors.AsType[*driver.Error](err); ok {
		return cause.Code()
	}
	return codes.SQLITE_OK
}

func isDamage(err error) bool {
	_, found := errors.AsType[damageError](err)
	code := codeOf(err) & 0xff
	return found || code == codes.SQLITE_CORRUPT || code == codes.SQLITE_NOTADB
}

// explain names the file and the remedy in an error, unless the error is an answer that callers expect.
func (s *store) explain(err error) error {
	switch code := codeOf(err); {
	case err == nil || errors.Is(err, plugin.ErrNotFound) || errors.Is(err, plugin.ErrConflict) || errors.Is(err, plugin.ErrLeaseLost):
		return err
	case isDamage(err):
		return fmt.Errorf("%s is damaged (%w): stop the gateway and restore a backup, or move the folder %s away to start with empty state",
			s.path, err, filepath.Dir(s.path))
	case code == codes.SQLITE_FULL || errors.Is(err, syscall.ENOSPC):
		return fmt.Errorf("%s cannot grow (%w): free some space on its disk", s.path, err)
	case code == codes.SQLITE_IOERR_WRITE || code == codes.SQLITE_IOERR_SHMSIZE:
		return fmt.Errorf("%s cannot be written (%w): check its disk's free space and health, the quota and the limit on file sizes", s.path, err)
	}
	return fmt.Errorf("%s: %w", s.path, err)
}

// forgetDamage empties the cache after a bad page, so that a passing fault of the disk passes here too.
func (c *connection) forgetDamage(err error) {
	if err != nil && isDamage(err) {
		_ = c.script(`PRAGMA shrink_memory`) // the caller reports the damage
	}
}

// Check implements [plugin.StoreChecker].
func (s *store) Check(ctx context.Context) error {
	return s.surveyor.use(ctx, s, func(c *connection) error {
		findings, err := list(c, scanText, `PRAGMA integrity_check(3)`)
		if report := strings.Join(findings, "; "); err == nil && report != "ok" {
			return damageError(strings.ReplaceAll(report, "\n", " "))
		}
		return err
	})
}

func scanText(rows *sql.Rows) (text string, err error) {
	err = rows.Scan(&text)
	return text, err
}
