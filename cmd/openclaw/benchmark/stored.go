package main

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"path/filepath"
	"strconv"

	"github.com/openclaw-go/openclaw/plugins/sqlite"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/session"
)

// stored is the store of a gateway that has stopped. Writing to it is much quicker than chatting.
type stored struct {
	store plugin.Store
	// sessions are those that the benchmark's turns go to.
	sessions []*session.Session
}

// fill lets the gateway make the sessions in use, and then hands its store to change.
func (g *gateway) fill(change func(*stored) error) error {
	err := g.start()
	for i := 0; i < sessionsInUse && err == nil; i++ {
		err = g.turn(user(i))
	}
	if g.stop(); err != nil {
		return err
	}
	s := &stored{}
	if s.store, err = openStore(g.state); err != nil {
		return err
	}
	if s.sessions, err = session.List(context.Background(), s.store, plugin.SessionFilter{}); err == nil {
		err = change(s)
	}
	return errors.Join(err, s.store.Close())
}

func openStore(state string) (plugin.Store, error) {
	host := plugin.Host{ID: "sqlite", Logger: slog.Default()}
	err := filepath.WalkDir(state, func(name string, _ fs.DirEntry, err error) error {
		if filepath.Base(name) == "gateway.sqlite" {
			host.PluginDir = filepath.Dir(name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	registered, err := plugin.Load(host, sqlite.Register)
	if err != nil {
		return nil, err
	}
	return registered.OpenStore(context.Background())
}

func (s *stored) addSessions(count int) error {
	const inOneCommit = 1000
	var batch plugin.Change
	for i := range count {
		added := &session.Session{Key: "agent:main:stored-" + strconv.Itoa(i), ID: session.NewID(), AgentID: "main"}
		appendMessages(added, 2)
		change := added.Changes()
		batch.Sessions, batch.Entries = append(batch.Sessions, change.Sessions...), append(batch.Entries, change.Entries...)
		if len(batch.Sessions) == inOneCommit || i == count-1 {
			if err := s.store.Commit(context.Background(), batch); err != nil {
				return err
			}
			batch = plugin.Change{}
		}
	}
	return nil
}

// lengthen adds messages to each session in use.
func (s *stored) lengthen(count int, compacted bool) error {
	for _, listed := range s.sessions {
		conversation, err := session.Open(context.Background(), s.store, listed.Key, listed.AgentID)
		if err != nil {
			return err
		}
		if appendMessages(conversation, count); compacted {
			conversation.Compact(len(conversation.Messages), "The user sent many pings.")
		}
		if err := s.store.Commit(context.Background(), conversation.Changes()); err != nil {
			return err
		}
	}
	return nil
}

func appendMessages(to *session.Session, count int) {
	for range count / 2 {
		to.Append(plugin.UserMessage("ping"))
		to.Append(plugin.Message{Role: plugin.RoleAssistant, Content: []plugin.Part{plugin.TextPart(answer)}, Provider: "local", Model: "quick"})
	}
}
