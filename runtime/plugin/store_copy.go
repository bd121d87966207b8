package plugin

import (
	"context"
	"errors"
	"iter"
)

// StoreItem is one piece of a store's contents. Exactly one field is set.
type StoreItem struct {
	// LastEventID is the highest ID that was ever given, which may belong to a pruned event.
	LastEventID int64
	Event       *Event
	Session     *Session
	Entry       *Entry
	Record      *Record
}

// StoreExporter is a [Store] whose contents can be copied out.
type StoreExporter interface {
	// Export passes on everything but leases, as of one moment: also finished events, and
	// transcripts that no session names any more. It stops at the first error, and writes nothing.
	// The function must not use the store.
	Export(ctx context.Context, each func(StoreItem) error) error
}

// StoreImporter is a [Store] that can take in another's contents.
type StoreImporter interface {
	// Import stores all of the items, with their IDs, states and versions, or none.
	// It fails with [ErrNotEmpty] unless the store is empty, and with any error among the items.
	Import(ctx context.Context, items iter.Seq2[StoreItem, error]) error
}

// ErrNotEmpty refuses an import into a store that holds something.
var ErrNotEmpty = errors.New("the store is not empty")
