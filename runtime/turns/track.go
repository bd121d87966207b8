package turns

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
)

const (
	topicProgress = "turns.progress"
	topicDismiss  = "turns.dismiss"
	// longestSilence is the most time between two looks at a run that waits, and how long an ended one is remembered.
	longestSilence = time.Minute
	// longestFreeze is how long an ended run is remembered if a replica may still have a report of it to send.
	longestFreeze = time.Hour
)

// report is a step of a run as replicas tell it.
type report struct {
	Progress
	// Attempt differs for each holder of the run, which numbers its steps.
	Attempt int64 `json:"attempt"`
	Step    int   `json:"step"`
	// TakenOver is true when an earlier holder had begun the run.
	TakenOver bool `json:"takenOver,omitempty"`
}

// tracker follows the runs of all replicas. Signals can be lost, and can come
// late from a replica that no longer has the run; the store has the last word.
type tracker struct {
	mu   sync.Mutex
	runs map[string]*tracked
}

type tracked struct {
	sessionKey string
	// attempt is 0 until the run has been heard of.
	attempt int64
	step    int
	gap     bool
	// ended runs are kept for a while, against late reports. found is true when the store told of the end before any report did.
	ended, found bool
	takenOver    bool
	// silence is how long after heard the store is asked.
	heard   time.Time
	silence time.Duration
}

// get needs mu. The silence is that of a run that is new.
func (k *tracker) get(runID string, silence time.Duration) *tracked {
	if k.runs == nil {
		k.runs = map[string]*tracked{}
	}
	if k.runs[runID] == nil {
		k.runs[runID] = &tracked{heard: time.Now(), silence: silence}
	}
	return k.runs[runID]
}

// admit reports whether a step is news, and whether one before it is missing.
func (k *tracker) admit(news report) (fresh, gap bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	run := k.get(news.RunID, peers.PollInterval)
	run.takenOver = run.takenOver || news.TakenOver
	switch {
	case run.found:
		run.found = news.Stage != StageEnd
		return false, false
	case news.Stage == StageEnd:
		run.ended = true
	case run.ended:
		return false, false
	case news.Stage == StageStart:
		run.attempt, run.step, run.gap = news.Attempt, news.Step-1, false
	case run.attempt == 0:
		run.attempt, run.gap = news.Attempt, true
	case run.attempt != news.Attempt:
		run.gap = true // either holder may be the late one
		return false, false
	}
	run.gap = run.gap || run.attempt != news.Attempt || news.Step != run.step+1
	run.sessionKey, run.step, run.heard, run.silence = news.SessionKey, news.Step, time.Now(), peers.PollInterval
	return !run.gap || news.Stage != StageText, run.gap
}

// running reports whether some replica has begun a run of the session.
func (k *tracker) running(sessionKey string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, run := range k.runs {
		if run.sessionKey == sessionKey && !run.ended {
			return true
		}
	}
	return false
}

// silent returns the runs that it is time to look at, or all that have not ended.
func (k *tracker) silent(all bool) (runIDs []string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for id, run := range k.runs {
		switch quiet := time.Since(run.heard); {
		case run.ended && quiet > longestSilence && (!run.found && !run.takenOver || quiet > longestFreeze):
			delete(k.runs, id)
		case !run.ended && (all || quiet >= run.silence):
			runIDs, run.heard = append(runIDs, id), time.Now()
			if run.attempt == 0 {
				run.silence = min(2*run.silence, longestSilence)
			}
		}
	}
	return runIDs
}

// find ends a run on the store's word, and reports whether that is news.
func (k *tracker) find(runID string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	run := k.get(runID, peers.PollInterval)
	if run.ended {
		return false
	}
	run.ended, run.found, run.heard = true, true, time.Now()
	return true
}

// endOf returns when a run was heard to have ended, or the zero time.
func (k *tracker) endOf(runID string) time.Time {
	k.mu.Lock()
	defer k.mu.Unlock()
	if run := k.runs[runID]; run != nil && run.ended {
		return run.heard
	}
	return time.Time{}
}

// reopen follows a run again that the store has shown as pending after its end: it was parked, and is retried.
func (k *tracker) reopen(runID string, end time.Time) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if run := k.runs[runID]; run != nil && run.ended && run.heard.Equal(end) {
		delete(k.runs, runID)
		k.get(runID, peers.PollInterval)
	}
}

// note follows runs that nobody here may be waiting for, and so seldom asks about them. It returns those that have ended.
func (k *tracker) note(events []plugin.Event) (ended []string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, event := range events {
		if k.get(event.Key, longestSilence).ended {
			ended = append(ended, event.Key)
		}
	}
	return ended
}

// isOver is for a sign of life from a run. After the run's end, only the store can tell a retry from a holder that is late.
func (r *Runner) isOver(runID string) bool {
	end := r.tracker.endOf(runID)
	if end.IsZero() {
		return false
	}
	if event, err := r.Store.Event(r.open, runID); err != nil || event.State != plugin.EventPending {
		return true
	}
	r.tracker.reopen(runID, end)
	return false
}

// expect makes sure that this process learns of a stored run's end, whichever signals are lost.
func (r *Runner) expect(runID string) {
	if r.Peers != nil {
		r.tracker.mu.Lock()
		defer r.tracker.mu.Unlock()
		r.tracker.get(runID, 0).silence = peers.PollInterval
	}
}

func (r *Runner) accept(news report) {
	if news.Stage == StageStart && r.isOver(news.RunID) {
		return
	}
	if fresh, gap := r.tracker.admit(news); fresh {
		news.Gap = gap
		r.deliver(news.Progress)
	}
}

// Follow begins to take in what other replicas do, until [Runner.Close]. Start includes it.
func (r *Runner) Follow() {
	if r.Peers == nil {
		return
	}
	peers.Hear(r.Peers, topicStop, r.nudge)
	peers.Hear(r.Peers, topicDismiss, r.release)
	peers.Hear(r.Peers, topicProgress, func(news report) {
		if news.Remote = true; news.Input != nil {
			r.accept(news)
		}
	})
	// A replica may die between its last commit and the report of it.
	missed := peers.NewBell()
	r.Peers.Watch(plugin.TopicGone, "", missed.Ring)
	go func() {
		for all := false; r.open.Err() == nil; {
			select {
			case <-missed:
				all = true
			case <-r.Peers.Poll():
			case <-r.open.Done():
			}
			all = r.lookAt(r.open, r.tracker.silent(all)) != nil
		}
	}()
}

// lookAt ends the runs whose end the store knows.
func (r *Runner) lookAt(ctx context.Context, runIDs []string) error {
	for _, id := range runIDs {
		event, err := r.Store.Event(ctx, id)
		if err != nil && !errors.Is(err, plugin.ErrNotFound) {
			return err
		}
		if event.State == plugin.EventPending || !r.tracker.find(id) {
			continue
		}
		input, _ := records.Decode[Input](event.Payload) // it may be parked because it cannot be read
		outcome, err := records.Decode[Outcome](event.Result)
		if err != nil {
			outcome = Outcome{Status: StatusError, Error: "the run has ended, and its outcome is no longer stored"}
		}
		r.deliver(Progress{Stage: StageEnd, RunID: id, SessionKey: event.Lane, Input: new(input.outline()), Outcome: outcome, Remote: true, Gap: true})
	}
	return nil
}
