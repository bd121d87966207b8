package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// DefaultHookTimeout is how long a hook may take.
const DefaultHookTimeout = 15 * time.Second

// Dispatcher runs hooks. The gateway and plugintest share it, so a test sees
// the real order and merging. Each of its methods returns when its hooks have.
type Dispatcher struct {
	hooks  map[HookName][]Hook
	events []EventHook
	report func(plugin, hook string, err error)
}

// NewDispatcher orders hooks by descending priority, keeping the given order
// among equals. It calls report, from any goroutine, for each handler that fails.
func NewDispatcher(hooks []Hook, events []EventHook, report func(plugin, hook string, err error)) *Dispatcher {
	d := &Dispatcher{hooks: map[HookName][]Hook{}, events: events, report: report}
	byPriority := func(a, b Hook) int { return cmp.Compare(b.Priority, a.Priority) }
	for _, hook := range slices.SortedStableFunc(slices.Values(hooks), byPriority) {
		d.hooks[hook.Name] = append(d.hooks[hook.Name], hook)
	}
	return d
}

// Has reports whether anything handles a hook, so that a host can skip building its event.
func (d *Dispatcher) Has(name HookName) bool { return len(d.hooks[name]) > 0 }

func (d *Dispatcher) matching(name HookName, tool string) []Hook {
	var hooks []Hook
	for _, hook := range d.hooks[name] {
		matches := func(pattern string) bool { return MatchName(strings.TrimSpace(pattern), tool) }
		if hook.Matcher == "" || slices.ContainsFunc(strings.Split(hook.Matcher, "|"), matches) {
			hooks = append(hooks, hook)
		}
	}
	return hooks
}

// call returns the zero result for a handler that failed.
func call[R, E any](ctx context.Context, d *Dispatcher, hook Hook, event E) (R, error) {
	isolate(&event)
	result, err := Within(ctx, hook.Timeout, func(ctx context.Context) (none R, _ error) {
		handler, ok := hook.handler.(func(context.Context, E) (R, error))
		if !ok {
			return none, fmt.Errorf("its handler does not take a %T", event)
		}
		return handler(ctx, event)
	})
	if err != nil {
		if !errors.Is(err, context.Cause(ctx)) {
			d.report(hook.Plugin, string(hook.Name), err)
		}
		var none R
		return none, err
	}
	return result, nil
}

func notify[E any](ctx context.Context, d *Dispatcher, hooks []Hook, event E) {
	var running sync.WaitGroup
	for _, hook := range hooks {
		running.Go(func() { _, _ = call[struct{}](ctx, d, hook, event) })
	}
	running.Wait()
}

// MatchName reports whether a name fits a pattern in which * stands for any text. Case is ignored.
func MatchName(pattern, name string) bool {
	if !strings.Contains(pattern, "*") {
		return strings.EqualFold(pattern, name)
	}
	pieces := strings.Split(strings.ToLower(pattern), "*")
	rest, ok := strings.CutPrefix(strings.ToLower(name), pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, piece)
		}
	}
	return ok && strings.HasSuffix(rest, pieces[len(pieces)-1])
}
