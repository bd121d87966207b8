package storefile

import (
	"bytes"
	"context"
	"iter"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// itemList is a store that keeps its items as they come.
type itemList struct {
	items []plugin.StoreItem
	spoil func([]plugin.StoreItem) []plugin.StoreItem
}

func (l *itemList) Export(_ context.Context, each func(plugin.StoreItem) error) error {
	for _, item := range l.items {
		if err := each(item); err != nil {
			return err
		}
	}
	return nil
}

func (l *itemList) Import(_ context.Context, items iter.Seq2[plugin.StoreItem, error]) error {
	var all []plugin.StoreItem
	for item, err := range items {
		if err != nil {
			return err
		}
		all = append(all, item)
	}
	if l.items = all; l.spoil != nil {
		l.items = l.spoil(all)
	}
	return nil
}

func sample(t *testing.T) (*itemList, []byte) {
	source := &itemList{items: []plugin.StoreItem{
		{LastEventID: 9},
		{Event: &plugin.Event{ID: 7, Queue: "q", Lane: "l\x00", Key: "\xff", Payload: []byte("{}"), State: plugin.EventParked, Attempts: 5, Result: []byte("1"), Created: time.UnixMilli(12)}},
		{Session: &plugin.Session{Key: "k", ID: "i", AgentID: "a", Updated: time.UnixMilli(-3), Data: []byte("2")}},
		{Entry: &plugin.Entry{SessionID: "i", Seq: 1, Data: []byte("3")}},
		{Record: &plugin.Record{Space: "s", Key: "k", Version: 4}},
	}}
	var export bytes.Buffer
	if _, err := Write(t.Context(), &export, source); err != nil {
		t.Fatal(err)
	}
	return source, export.Bytes()
}

func TestItemsComeBackAsTheyWere(t *testing.T) {
	source, export := sample(t)
	target := &itemList{}
	if _, err := Import(t.Context(), bytes.NewReader(export), target); err != nil || !reflect.DeepEqual(target.items, source.items) {
		t.Errorf("got %+v, %v", target.items, err)
	}
}

func TestEveryCutAndEveryChangedByteIsRefused(t *testing.T) {
	_, export := sample(t)
	for i := range export {
		changed := slices.Clone(export)
		changed[i] ^= 0x41
		for _, damaged := range [][]byte{export[:i], changed} {
			target := &itemList{}
			if _, err := Import(t.Context(), bytes.NewReader(damaged), target); err == nil || target.items != nil {
				t.Errorf("damage at byte %d: got %d items and the error %v", i, len(target.items), err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	_, export := sample(t)
	for _, test := range []struct {
		export, want string
		spoil        func([]plugin.StoreItem) []plugin.StoreItem
	}{
		{export: "", want: "it is not the export of a store"},
		{export: "SQLite format 3\x00", want: "it is not the export of a store"},
		{export: "openclaw store 2\nwhatever", want: "a newer gateway exported it (format 2, and this one knows 1)"},
		{export: string(export) + string(export), want: "something follows its end"},
		{export: string(export), want: "it holds 1 sessions, 1 transcript entries, 0 records", spoil: func(all []plugin.StoreItem) []plugin.StoreItem { return all[:4] }},
		{export: string(export), want: "the store differs", spoil: func(all []plugin.StoreItem) []plugin.StoreItem {
			all[4].Record.Version = 1
			return all
		}},
	} {
		_, err := Import(t.Context(), strings.NewReader(test.export), &itemList{spoil: test.spoil})
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}
