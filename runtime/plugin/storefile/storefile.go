// Package storefile writes and reads all of a store's contents as a stream that any store can import.
//
// The stream is the line "openclaw store 1", then items, then an end mark with a checksum of the items.
// An item is a letter for its kind and its fields: numbers as varints, and bytes after their length.
// It is not JSON, because keys and values may hold any bytes.
package storefile

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// BackupName is the file in which a store's [plugin.API.Snapshot] may leave such a stream. A restore imports it.
const BackupName = "contents.store"

const (
	heading = "openclaw store "
	format  = 1
)

// Summary describes some contents, whatever their order. Equal contents have equal summaries.
type Summary struct {
	Events, Pending, Parked, Sessions, Entries, Records int
	// Sum adds up the start of each item's SHA-256.
	Sum uint64
}

func (s Summary) String() string {
	return fmt.Sprintf("%d sessions, %d transcript entries, %d records and %d events (%d pending, %d parked)",
		s.Sessions, s.Entries, s.Records, s.Events, s.Pending, s.Parked)
}

// add leaves out the last event ID, which a store may raise.
func (s *Summary) add(item plugin.StoreItem, encoded []byte) {
	switch {
	case item.Event != nil:
		s.Events++
		switch item.Event.State {
		case plugin.EventPending:
			s.Pending++
		case plugin.EventParked:
			s.Parked++
		}
	case item.Session != nil:
		s.Sessions++
	case item.Entry != nil:
		s.Entries++
	case item.Record != nil:
		s.Records++
	default:
		return
	}
	digest := sha256.Sum256(encoded)
	s.Sum += binary.BigEndian.Uint64(digest[:])
}

// Write exports a store to w.
func Write(ctx context.Context, w io.Writer, from plugin.StoreExporter) (summary Summary, err error) {
	// A buffered writer keeps its first error for Flush.
	out, checksum := bufio.NewWriter(w), sha256.New()
	_, _ = out.WriteString(heading + strconv.Itoa(format) + "\n")
	var encoded []byte
	err = from.Export(ctx, func(item plugin.StoreItem) error {
		encoded = appendItem(encoded[:0], item)
		summary.add(item, encoded)
		checksum.Write(encoded)
		_, err := out.Write(encoded)
		return err
	})
	if err != nil {
		return Summary{}, err
	}
	_, _ = out.Write(checksum.Sum([]byte{kindEnd}))
	return summary, out.Flush()
}

// Import fills an empty store from r, with everything or nothing. If the store can
// export too, its contents are then read back and compared with what was given.
func Import(ctx context.Context, r io.Reader, into plugin.StoreImporter) (given Summary, err error) {
	in := bufio.NewReader(r)
	if err := readHeading(in); err != nil {
		return Summary{}, err
	}
	if err := into.Import(ctx, readItems(in, &given)); err != nil {
		return Summary{}, err
	}
	exporter, ok := into.(plugin.StoreExporter)
	if !ok {
		return given, nil
	}
	stored, err := Write(ctx, io.Discard, exporter)
	if err != nil {
		return given, fmt.Errorf("the contents were stored, but could not be read back: %w", err)
	} else if stored != given {
		return given, fmt.Errorf("the store differs from what it was given: it holds %s, and was given %s", stored, given)
	}
	return given, nil
}

func readHeading(in *bufio.Reader) error {
	line, err := in.ReadSlice('\n')
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return err
	}
	number, ours := strings.CutPrefix(string(line), heading)
	version, err := strconv.Atoi(strings.TrimSuffix(number, "\n"))
	switch {
	case !ours || err != nil || version < 1:
		return errors.New("it is not the export of a store")
	case version > format:
		return fmt.Errorf("a newer gateway exported it (format %d, and this one knows %d)", version, format)
	}
	return nil
}

func readItems(in *bufio.Reader, summary *Summary) iter.Seq2[plugin.StoreItem, error] {
	return func(yield func(plugin.StoreItem, error) bool) {
		d, checksum := &decoder{in: in}, sha256.New()
		var encoded []byte
		for item, more := d.item(); more; item, more = d.item() {
			encoded = appendItem(encoded[:0], item)
			summary.add(item, encoded)
			checksum.Write(encoded)
			if !yield(item, nil) {
				return
			}
		}
		if stated := d.next(sha256.Size); d.err == nil && string(stated) != string(checksum.Sum(nil)) {
			d.err = errors.New("its checksum is wrong")
		}
		if d.err == nil {
			if _, err := in.ReadByte(); err == nil {
				d.err = errors.New("something follows its end")
			}
		}
		if d.err != nil {
			yield(plugin.StoreItem{}, fmt.Errorf("the export is damaged or cut short: %w", d.err))
		}
	}
}
