package turns

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/runtime/session"
)

// watcher collects a run's progress, so that a slow reader never holds up the run. Runner.mu guards it.
type watcher struct {
	changed peers.Bell
	// unread is the text that the reader has yet to get, if it streams.
	streams bool
	unread  []byte
	outcome *Outcome

	// begun is true once there was text, and message holds that of the model's current message.
	begun   bool
	message []byte
	// behind is true once the run's text no longer continues the reader's. The rest then comes from the outcome.
	behind bool
}

func (w *watcher) take(progress Progress) {
	w.behind = w.behind || progress.Gap || progress.Stage == StageStart && w.begun
	switch {
	case progress.Stage == StageEnd:
		if w.outcome = &progress.Outcome; w.behind && w.begun && w.outcome.Status == StatusOK {
			w.unread = append(w.unread, restOf(w.outcome.Text, string(w.message))...)
		}
	case w.behind || !w.streams:
		return
	case progress.Stage == StageTool:
		w.message = nil
	case progress.Stage == StageText:
		w.begun, w.unread, w.message = true, append(w.unread, progress.Text...), append(w.message, progress.Text...)
	}
	w.changed.Ring()
}

// restOf returns what a reader who has the text read still needs of a reply. Text cannot be
// taken back, so a reply that begins otherwise follows as a new paragraph.
func restOf(reply, read string) string {
	const paragraph = "\n\n"
	read = strings.TrimPrefix(read, paragraph)
	if rest, continues := strings.CutPrefix(reply, read); continues && read != "" {
		return rest
	}
	if strings.HasSuffix(read, reply) {
		return ""
	}
	return paragraph + reply
}

// Do stores a request and waits for its outcome. It passes the reply's text to stream, unless that is nil, as it is written.
func (r *Runner) Do(ctx context.Context, request Request, stream func(text string)) (Outcome, error) {
	if request.RunID == "" {
		request.RunID = session.NewID()
	}
	w, unwatch := r.watch(request.RunID, stream != nil)
	defer unwatch()
	_, fresh, err := r.Submit(ctx, request)
	if err != nil {
		return Outcome{}, err
	}
	if request.Stored != nil {
		request.Stored()
	}
	if !fresh {
		return r.Wait(ctx, request.RunID)
	}
	return r.follow(ctx, w, stream)
}

// Wait returns a run's outcome once it has ended. A run that waits gives up its place meanwhile.
func (r *Runner) Wait(ctx context.Context, runID string) (Outcome, error) {
	w, unwatch := r.watch(runID, false)
	defer unwatch()
	earlierEnd := r.tracker.endOf(runID)
	event, err := r.Store.Event(ctx, runID)
	if err != nil {
		return Outcome{}, fmt.Errorf("the run %s: %w", runID, err)
	}
	if event.State != plugin.EventPending {
		return records.Decode[Outcome](event.Result)
	}
	r.tracker.reopen(runID, earlierEnd)
	r.expect(runID)
	defer queue.Yield(ctx)()
	return r.follow(ctx, w, nil)
}

// Err returns nil for a run that gave a reply, and otherwise why it did not.
func (o Outcome) Err() error {
	if o.Status == StatusOK {
		return nil
	}
	return errors.New(o.Error)
}

func (r *Runner) watch(runID string, streams bool) (w *watcher, unwatch func()) {
	w = &watcher{changed: peers.NewBell(), streams: streams}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watchers[runID] = append(r.watchers[runID], w)
	return w, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.watchers[runID] = slices.DeleteFunc(r.watchers[runID], func(other *watcher) bool { return other == w })
		if len(r.watchers[runID]) == 0 {
			delete(r.watchers, runID)
		}
	}
}

func (r *Runner) follow(ctx context.Context, w *watcher, stream func(string)) (Outcome, error) {
	for stopped := false; !stopped; {
		select {
		case <-w.changed:
		case <-r.open.Done():
			stopped = true
		case <-ctx.Done():
			return Outcome{}, context.Cause(ctx)
		}
		r.mu.Lock()
		text, outcome := w.unread, w.outcome
		w.unread = nil
		r.mu.Unlock()
		if len(text) > 0 {
			stream(string(text))
		}
		if outcome != nil {
			return *outcome, nil
		}
	}
	by := "after its next start"
	if r.Peers != nil {
		by = "by another replica"
	}
	return Outcome{}, fmt.Errorf("%w; the input is stored and will be answered %s", queue.ErrShutdown, by)
}

func (r *Runner) tell(runID string, update func(*watcher)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, w := range r.watchers[runID] {
		update(w)
	}
}

// dismissal ends the wait for a run that has not ended itself.
type dismissal struct {
	RunID string `json:"runId"`
	Error string `json:"error"`
}

func (r *Runner) dismiss(d dismissal) {
	r.release(d)
	peers.Tell(r.Peers, topicDismiss, d)
}

func (r *Runner) release(d dismissal) {
	r.tell(d.RunID, func(w *watcher) {
		w.take(Progress{Stage: StageEnd, Outcome: Outcome{Status: StatusError, Error: d.Error}})
	})
}

func (r *Runner) watched() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.watchers) > 0
}
