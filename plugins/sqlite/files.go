package sqlite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// files are the database's files, and the lock that makes them this process's.
type files struct {
	path string
	lock *os.File
	// These are what the names stood for when they were opened.
	lockInfo, databaseInfo, logInfo fs.FileInfo
}

func (f *files) logPath() string { return f.path + "-wal" }

func (f *files) takeLock() error {
	lock, err := lockFolder(filepath.Dir(f.path))
	if err != nil {
		return err
	}
	if f.lock != nil {
		_ = f.release() // it no longer has a name, and so guards nothing
	}
	f.lock = lock
	f.lockInfo, err = lock.Stat()
	return err
}

func (f *files) release() error { return errors.Join(unlock(f.lock), f.lock.Close()) }

// prepare makes the database's file if there is none. It refuses the remains of
// one, which SQLite would take for a new database, deleting the log beside it.
func (f *files) prepare() error {
	database, err := os.Stat(f.path)
	if !errors.Is(err, fs.ErrNotExist) {
		if err == nil && database.Size() == 0 && !f.wasBeingMade() {
			return damageError("it is empty")
		}
		return err
	}
	if log, err := os.Stat(f.logPath()); err == nil && log.Size() > 0 {
		return damageError("it is missing, and its write-ahead log is still there")
	}
	if err := f.lock.Truncate(1); err != nil {
		return err
	}
	// SQLite gives its side files the mode of this one.
	file, err := os.OpenFile(f.path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// wasBeingMade reports whether a first start ended early: the lock's file has a size until the schema is written.
func (f *files) wasBeingMade() bool { return f.lockInfo.Size() > 0 }

// opened notes that the database is whole, and which files it consists of.
func (f *files) opened() (err error) {
	if f.databaseInfo, err = os.Stat(f.path); err != nil {
		return err
	}
	if f.logInfo, err = os.Stat(f.logPath()); err != nil {
		return err
	}
	if lock, err := f.lock.Stat(); err != nil || lock.Size() == 0 {
		return err
	}
	return f.lock.Truncate(0)
}

// inPlace refuses to go on with files that have lost their names: SQLite would write to them, and no later start would find it.
func (f *files) inPlace() (logSize int64, err error) {
	if _, err := stillThere(f.path, f.databaseInfo); err != nil {
		return 0, err
	}
	log, err := stillThere(f.logPath(), f.logInfo)
	if err != nil {
		return 0, err
	}
	if _, err := stillThere(f.lock.Name(), f.lockInfo); err != nil {
		return log.Size(), f.takeLock()
	}
	return log.Size(), nil
}

func stillThere(path string, was fs.FileInfo) (fs.FileInfo, error) {
	now, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(now, was) {
		return nil, fmt.Errorf("%s was moved, replaced or deleted while the gateway ran: move it back, or restart the gateway", filepath.Base(path))
	}
	return now, err
}
