package gateway_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/plugins/postgres"
	"github.com/openclaw-go/openclaw/runtime/cli"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// site is where replicas keep their state: in memory on a fake clock, or on PostgreSQL in real time.
type site struct {
	*testing.T
	// Either data or url is set.
	data *gt.SharedData
	url  string
}

func inMemory(t *testing.T, test func(site)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(site{T: t, data: gt.NewSharedData(t)}) })
}

func onPostgreSQL(project gt.Project, url string) gt.Project {
	project.Bundled, project.Env = cli.Plugins{"postgres": postgres.Register}, []string{"DATABASE_URL=" + url}
	project.Config = `{plugins: {slots: {store: "postgres"}, entries: {postgres: {config: {url: "${DATABASE_URL}"}}}},` + project.Config[1:]
	return project
}

// build compiles a project for the site's store, and returns replicas that have not started.
func (s site) build(count int, project gt.Project) []*gt.Gateway {
	s.Helper()
	if s.data != nil {
		project.Bundled = cli.Plugins{"sqlite": s.data.Register}
	} else {
		project = onPostgreSQL(project, s.url)
	}
	all := []*gt.Gateway{gt.New(s.T, project)}
	for len(all) < count {
		all = append(all, all[0].Replica())
	}
	return all
}

func (s site) start(count int, project gt.Project) []*gt.Gateway {
	s.Helper()
	all := s.build(count, project)
	for _, g := range all {
		g.Start()
	}
	return all
}

// pair returns a replica that runs all turns, and one that takes none.
func (s site) pair(project gt.Project) (worker, other *gt.Gateway) {
	s.Helper()
	all := s.start(2, project)
	all[1].TakeWork(false)
	return all[0], all[1]
}

// await fails the test unless something comes about. Only its limit depends on the clock.
func (s site) await(what string, done func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("waited in vain for %s", what)
		}
	}
}

func (s site) awaitReplies(g *gt.Gateway, chat string, replies ...string) {
	s.Helper()
	s.await(fmt.Sprintf("%d replies to %s", len(replies), chat), func() bool { return len(g.Chat.Replies(chat)) >= len(replies) && g.Call("queue.list", "{}") == "[]" })
	wantList(s.T, g.Chat.Replies(chat), replies...)
}

func (s site) awaitModel(g *gt.Gateway) {
	s.Helper()
	s.await("a call of the model", func() bool { return len(g.Model.Requests()) > 0 })
}

func (s site) say(g *gt.Gateway, sender string, texts ...string) {
	s.Helper()
	for _, text := range texts {
		if err := g.Chat.Say(sender, text); err != nil {
			s.Fatal(err)
		}
	}
}

// gate holds a model up until it is opened.
type gate chan struct{}

func (g gate) wait(ctx context.Context) error {
	select {
	case <-g:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g gate) then(script gt.Script) gt.Script {
	return func(ctx context.Context, request plugin.ModelRequest) (plugin.Message, error) {
		if err := g.wait(ctx); err != nil {
			return plugin.Message{}, err
		}
		return script(ctx, request)
	}
}

func later(work func() string) <-chan string {
	result := make(chan string, 1)
	go func() { result <- work() }()
	return result
}

// askStreaming returns all the text that a streaming client is sent, and any error's message.
func askStreaming(g *gt.Gateway) string {
	_, body := g.Request("/v1/chat/completions", `{"model":"openclaw","stream":true,"messages":[{"role":"user","content":"count"}]}`)
	var text strings.Builder
	for line := range strings.Lines(body) {
		var chunk struct {
			Choices []struct{ Delta struct{ Content string } }
			Error   struct{ Message string }
		}
		if json.Unmarshal([]byte(strings.TrimPrefix(line, "data: ")), &chunk) == nil && len(chunk.Choices) > 0 {
			text.WriteString(chunk.Choices[0].Delta.Content)
		}
		text.WriteString(chunk.Error.Message)
	}
	return text.String()
}

func chatEvent(s *gt.Socket, state string) string {
	return s.Next(func(f gt.Frame) bool { return f.Event == "chat" && field(f.String(), "state") == state }).String()
}
