// Package methods holds the gateway's own RPC methods and events, in the shapes that OpenClaw's clients expect.
package methods

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/openclaw-go/openclaw/runtime/approvals"
	"github.com/openclaw-go/openclaw/runtime/channels"
	"github.com/openclaw-go/openclaw/runtime/cron"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/rpc"
	"github.com/openclaw-go/openclaw/runtime/turns"
)

// Audience is the connected clients.
type Audience interface {
	Listening() bool
	Publish(rpc.Event)
}

// Service answers the methods from a gateway's parts.
type Service struct {
	*turns.Runner
	Cron     *cron.Scheduler
	Desk     *approvals.Desk
	Pairing  *channels.Pairing
	Accounts channels.Accounts
	Results  plan.Results
	Audience Audience
	Version  string
	Started  time.Time
	// Ready reports whether the gateway is serving.
	Ready func() bool

	relay relay
}

// Methods returns them all. The names after a function are OpenClaw's parameters that change nothing here.
func (s *Service) Methods() []plugin.Method {
	words := strings.Fields
	return slices.Concat([]plugin.Method{
		rpc.Method("health", rpc.Anyone, s.health, "probe"),
		rpc.Method("status", rpc.Read, s.status, "includeChannelSummary", "includeCliProjection"),
		rpc.Method("channels.status", rpc.Read, s.channelStatus, "probe", "timeoutMs"),
		rpc.Method("gateway.inventory", rpc.Read, s.inventory),
		rpc.Method("config.get", rpc.Read, s.config),
		rpc.Method("agents.list", rpc.Read, s.listAgents),
		rpc.Method("models.list", rpc.Read, s.listModels, words("view refresh preparedOnly includeDetails includeProviderCapabilities includeDefaultModels")...),
		rpc.Method("skills.status", rpc.Read, s.skillStatus),
		rpc.Method("tools.catalog", rpc.Read, s.toolCatalog, "includePlugins"),
		rpc.Method("tools.effective", rpc.Read, s.effectiveTools),
		rpc.Method("tools.invoke", rpc.Write, s.invokeTool, "confirm", "conversationReadOrigin"),

		rpc.Method("agent", rpc.Write, s.runAgent, words("label lane spawnedBy bestEffortDeliver cleanupBundleMcpOnRunEnd voiceWakeTrigger")...),
		rpc.Method("agent.wait", rpc.Write, s.waitForAgent),
		rpc.Method("chat.send", rpc.Write, s.send, words("sessionId deliver fastMode fastAutoOnSeconds replyToId workContext expectedLeafEntryId expectedSessionRoutingContract")...),
		rpc.Method("chat.abort", rpc.Write, s.abort, "preserveSideRuns"),
		rpc.Method("chat.history", rpc.Read, s.history, "maxChars", "maxBytes", "inputRunIds"),

		rpc.Method("sessions.list", rpc.Read, s.listSessions,
			words("includeGlobal includeUnknown includeDerivedTitles includeLastMessage includeActivitySummary configuredAgentsOnly sortBy")...),
		rpc.Method("sessions.patch", rpc.Write, s.patchSession),
		rpc.Method("sessions.reset", rpc.Admin, s.resetSession),
		rpc.Method("sessions.delete", rpc.Admin, s.deleteSession, "emitLifecycleHooks"),

		rpc.Method("exec.approval.list", rpc.Approvals, s.listApprovals),
		rpc.Method("exec.approval.resolve", rpc.Approvals, func(ctx context.Context, r Resolution) (rpc.Done, error) {
			return rpc.OK(s.Desk.Resolve(ctx, r.ID, r.Decision))
		}),
		rpc.Method("pairing.list", rpc.Pairing, s.listApplicants),
		rpc.Method("pairing.approve", rpc.Pairing, func(ctx context.Context, r PairingParams) (channels.Applicant, error) {
			return s.Pairing.Approve(ctx, r.Channel, r.Code)
		}),
		rpc.Method("pairing.revoke", rpc.Pairing, func(ctx context.Context, r PairingParams) (rpc.Done, error) {
			return rpc.OK(s.Pairing.Revoke(ctx, r.Channel, r.SenderID))
		}),
		rpc.Method("queue.list", rpc.Read, s.listQueue),
		rpc.Method("queue.retry", rpc.Admin, s.unpark(plugin.EventPending)),
		rpc.Method("queue.discard", rpc.Admin, s.unpark(plugin.EventFailed)),
	}, s.Cron.Methods())
}

// PairingParams are those of the pairing methods.
type PairingParams struct {
	Channel  string `json:"channel,omitempty"`
	Code     string `json:"code,omitempty"`
	SenderID string `json:"senderId,omitempty"`
}

func (s *Service) listApplicants(ctx context.Context, params PairingParams) ([]channels.Applicant, error) {
	applicants, err := s.Pairing.List(ctx)
	return slices.DeleteFunc(applicants, func(a channels.Applicant) bool { return cmp.Or(params.Channel, a.Chat.Channel) != a.Chat.Channel }), err
}

// Target names a session. An empty one is the default agent's main session.
type Target struct {
	AgentID    string `json:"agentId,omitempty"`
	SessionKey string `json:"sessionKey,omitempty"`
}

// Origin returns the origin of an input from a client. Only an admin counts as the owner.
func Origin(scopes rpc.Scopes) turns.Origin {
	return turns.Origin{Authorized: true, Owner: scopes.Has(rpc.Admin)}
}

// blame marks a stop of the gateway as not the caller's fault.
func blame(err error) error {
	if errors.Is(err, queue.ErrShutdown) {
		return rpc.Unavailable(err)
	}
	return err
}
