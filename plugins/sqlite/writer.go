package sqlite

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"
)

const (
	// longLog is the size of the write-ahead log from which readers are waited for, so that it can be emptied.
	longLog = 16 << 20
	// trimPause spaces those waits while an outside reader, such as a backup, makes them futile.
	trimPause = time.Second
)

// writer owns the writing connection. Writes that arrive during a flush share the next one.
type writer struct {
	mu      sync.Mutex
	waiting []*write

	// turn is held by the caller that writes for everybody, and guards the fields below.
	turn     chan struct{}
	conn     *connection
	flushing bool
	files    *files
	leases   *leases
	trimmed  time.Time
}

type write struct {
	apply    func(*transaction) error
	volatile bool
	err      error
	done     chan struct{}
}

// transaction notes which lanes its statements touched.
type transaction struct {
	*connection
	lanes map[laneName]struct{}
}

func newWriter(c *connection, files *files, leases *leases) *writer {
	return &writer{turn: make(chan struct{}, 1), conn: c, files: files, leases: leases}
}

// submit always waits for the outcome, so an error means that nothing was written.
func (w *writer) submit(volatile bool, apply func(*transaction) error) error {
	own := &write{apply: apply, volatile: volatile, done: make(chan struct{})}
	w.mu.Lock()
	w.waiting = append(w.waiting, own)
	w.mu.Unlock()
	select {
	case <-own.done:
	case w.turn <- struct{}{}:
		w.writeWaiting()
		<-w.turn
	}
	return own.err
}

func (w *writer) writeWaiting() {
	w.mu.Lock()
	batch := w.waiting
	w.waiting = nil
	w.mu.Unlock()
	if len(batch) == 0 {
		return
	}
	err := w.commit(batch)
	for _, one := range batch {
		if one.err == nil {
			one.err = err
		}
		close(one.done)
	}
}

func (w *writer) commit(batch []*write) error {
	if w.conn == nil {
		return errClosed
	}
	logSize, err := w.files.inPlace()
	if err != nil {
		return err
	}
	if logSize > longLog && time.Since(w.trimmed) > trimPause {
		w.trimLog()
	}
	if err := w.setFlushing(slices.ContainsFunc(batch, func(one *write) bool { return !one.volatile })); err != nil {
		return err
	}
	if err := w.conn.exec(`BEGIN IMMEDIATE`); err != nil {
		return err
	}
	tx := &transaction{connection: w.conn, lanes: map[laneName]struct{}{}}
	heads, err := tx.run(batch)
	if err != nil {
		_ = w.conn.exec(`ROLLBACK`) // fails only when SQLite has rolled back by itself
	}
	for _, one := range batch {
		w.conn.forgetDamage(cmp.Or(one.err, err))
	}
	if err != nil {
		return err
	}
	w.leases.moveHeads(heads)
	return nil
}

// trimLog empties the log. SQLite does so by itself only when a write finds no reader, which overlapping reads can put off for ever.
func (w *writer) trimLog() {
	// If it fails, the log is as it was.
	_ = w.conn.script(`PRAGMA busy_timeout = 100; PRAGMA wal_checkpoint(TRUNCATE)`)
	_ = w.conn.script(waitForOthers)
	w.trimmed = time.Now()
}

func (w *writer) setFlushing(flushing bool) error {
	if flushing == w.flushing {
		return nil
	}
	pragma := `PRAGMA synchronous = NORMAL`
	if flushing {
		pragma = `PRAGMA synchronous = FULL`
	}
	if err := w.conn.script(pragma); err != nil {
		return err
	}
	w.flushing = flushing
	return nil
}

// run applies and commits a batch, and returns the new heads of the lanes that it touched.
func (tx *transaction) run(batch []*write) ([]head, error) {
	if len(batch) == 1 {
		if err := batch[0].apply(tx); err != nil {
			return nil, err
		}
	} else {
		for _, one := range batch {
			if err := tx.isolate(one); err != nil {
				return nil, err
			}
		}
	}
	heads, err := tx.heads()
	if err != nil {
		return nil, err
	}
	return heads, tx.exec(`COMMIT`)
}

// isolate keeps one failing write from failing the others. Its own error is for a lost transaction.
func (tx *transaction) isolate(one *write) error {
	if err := tx.exec(`SAVEPOINT one`); err != nil {
		return err
	}
	if one.err = one.apply(tx); one.err != nil {
		if err := tx.exec(`ROLLBACK TO one`); err != nil {
			return errors.Join(one.err, err)
		}
	}
	return tx.exec(`RELEASE one`)
}

func (w *writer) close() error {
	w.turn <- struct{}{}
	defer func() { <-w.turn }()
	c := w.conn
	w.conn = nil
	return c.close()
}
