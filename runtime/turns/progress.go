package turns

import (
	"cmp"
	"strings"
	"time"

	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Stage says what a Progress reports.
type Stage string

// The stages. A command, or an input that joined another's run, has only StageEnd.
// A run that is taken up again has another StageStart, and its text begins afresh.
const (
	StageStart Stage = "start"
	StageText  Stage = "text"
	StageTool  Stage = "tool"
	StageEnd   Stage = "end"
)

// Progress is a step of a run. It is for display: nothing of it is stored.
type Progress struct {
	Stage      Stage  `json:"stage"`
	RunID      string `json:"runId"`
	SessionKey string `json:"sessionKey"`
	// Input has no content when the run is remote.
	Input *Input `json:"input"`
	// Text is the next piece of the reply.
	Text string `json:"text,omitempty"`
	// Result is nil while Call runs.
	Call   plugin.Part     `json:"call,omitzero"`
	Result *plugin.Message `json:"result,omitempty"`
	// Outcome is set at the end, once it is stored.
	Outcome Outcome `json:"outcome,omitzero"`

	// Remote is true when another replica has the run. Otherwise, Created is when the input was stored, and Began when the turn took it.
	Remote         bool      `json:"-"`
	Created, Began time.Time `json:"-"`
	// Queue is the input's.
	Queue string `json:"-"`
	// Provider and Model are set at the end of a run here that asked a model.
	Provider, Model string `json:"-"`
	// Gap is true once a step of the run has been lost on its way here. No more text follows, and the outcome has the whole reply.
	Gap bool `json:"-"`
}

func (t *turn) publish(progress Progress) {
	progress.RunID, progress.SessionKey, progress.Input = cmp.Or(progress.RunID, t.first.Key), t.key, &t.first.input
	progress.Created, progress.Began = cmp.Or(progress.Created, t.first.Created), t.began
	progress.Queue = t.first.Queue
	if t.Peers == nil {
		t.deliver(progress)
		return
	}
	t.steps++
	news := report{Progress: progress, Attempt: t.lease.Token, Step: t.steps, TakenOver: t.first.Attempts > 0}
	t.accept(news)
	news.Input, news.Text = new(t.first.input.outline()), t.Settings.Mask.Text(news.Text)
	if arguments := string(news.Call.Arguments); arguments != "" {
		news.Call.Arguments = []byte(t.Settings.Mask.Values(arguments))
	}
	peers.Tell(t.Peers, topicProgress, news)
}

// modelUsed names the model that answered last, or else the one that was asked first.
func (t *turn) modelUsed() (provider, model string) {
	if !t.conversed {
		return "", ""
	}
	if messages := t.session.Messages; len(messages) > 0 && messages[len(messages)-1].Model != "" {
		return messages[len(messages)-1].Provider, messages[len(messages)-1].Model
	}
	provider, model, _ = strings.Cut(cmp.Or(t.chain()...), "/")
	return provider, model
}

// deliver serves observers first, so that a client has all of a run's events before the response that ends it.
func (r *Runner) deliver(progress Progress) {
	if progress.Stage == StageEnd {
		r.admitted.remove(progress.RunID)
		r.forget(progress.RunID)
	}
	for _, observe := range r.Observers {
		observe(progress)
	}
	r.tell(progress.RunID, func(w *watcher) { w.take(progress) })
}

// outline is what observers need of an input.
func (in Input) outline() Input {
	return Input{Trigger: in.Trigger, ReplyTo: in.ReplyTo, AckMaxChars: in.AckMaxChars, Job: in.Job, Edit: in.Edit}
}

// Audible returns the reply at the end of a run, without the words with which a model asks for silence.
func (p Progress) Audible() string { return audible(p.Outcome.Text, *p.Input) }
