package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/runtime/approvals"
	"github.com/openclaw-go/openclaw/runtime/channels"
	"github.com/openclaw-go/openclaw/runtime/methods"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

func noParams([]string) (rpc.None, error) { return rpc.None{}, nil }

func (a *app) agentCommand() *cobra.Command {
	var params methods.AgentParams
	command := query(a, "agent", "Send one message to an agent and print its reply", "agent",
		func([]string) (methods.AgentParams, error) { return params, nil },
		func(result methods.AgentResult) error { return a.println(result.Result.Payloads[0].Text) })
	command.Flags().StringVarP(&params.Message, "message", "m", "", "the `text` to send")
	command.Flags().StringVar(&params.AgentID, "agent", "", "the agent's `id` (default: the default agent)")
	command.Flags().StringVar(&params.SessionKey, "session-key", "", "the session's `key` (default: the main session)")
	_ = command.MarkFlagRequired("message")
	return command
}

func (a *app) statusCommand() *cobra.Command {
	return query(a, "status", "Say whether the gateway runs, and what is failing", "status", noParams, func(status methods.Status) error {
		lines := []string{"The gateway is not running."}
		if status.SharedStore {
			lines = []string{"No replica runs on this state folder. To ask another, set OPENCLAW_STATE_DIR to its folder, or get its /readyz."}
		}
		if status.Running {
			lines = []string{fmt.Sprintf("The gateway has run for %s.", (time.Duration(status.UptimeMs) * time.Millisecond).Round(time.Second))}
		}
		lines = append(lines, "Agents: "+strings.Join(status.Agents, ", "), "Plugins: "+strings.Join(status.Plugins, ", "))
		for _, name := range slices.Sorted(maps.Keys(status.Failing)) {
			lines = append(lines, "Failing: "+name+": "+status.Failing[name])
		}
		if status.Parked > 0 {
			lines = append(lines, fmt.Sprintf("Parked events: %d (see 'queue list')", status.Parked))
		}
		return a.println(strings.Join(lines, "\n"))
	})
}

func (a *app) sessionsCommand() *cobra.Command {
	var agentID string
	var limit int
	list := query(a, "list", "List sessions, the latest first", "sessions.list",
		func([]string) (methods.ListParams, error) {
			return methods.ListParams{AgentID: agentID, Limit: limit}, nil
		},
		func(list methods.SessionList) error {
			return table(a, "KEY UPDATED MESSAGES", list.Sessions, func(s methods.Session) []string {
				return []string{s.Key, clock(s.UpdatedAt), strconv.FormatInt(s.Messages, 10)}
			})
		})
	history := query(a, "history [KEY]", "Print a session's last messages", "chat.history",
		func(args []string) (methods.HistoryParams, error) {
			return methods.HistoryParams{Target: methods.Target{AgentID: agentID, SessionKey: args[0]}, Limit: limit}, nil
		},
		func(history methods.History) error { return a.println(cmp.Or(transcript(history.Messages), "None.")) })
	for _, command := range []*cobra.Command{list, history} {
		command.Flags().IntVar(&limit, "limit", 100, "the most to show")
	}
	key := func(args []string) (methods.KeyParams, error) {
		return methods.KeyParams{Key: args[0], AgentID: agentID}, nil
	}
	command := group("sessions", "Read, reset and delete conversations", list, history,
		query(a, "reset KEY", "Start a new conversation in a session", "sessions.reset", key, func(reset methods.Edited) error {
			return a.println("Reset " + reset.Key + ".")
		}),
		query(a, "delete KEY", "Delete a session and its transcript", "sessions.delete", key, func(result methods.Deleted) error {
			if !result.Deleted {
				return fmt.Errorf("there is no session %s", result.Key)
			}
			return a.println("Deleted " + result.Key + ".")
		}))
	command.PersistentFlags().StringVar(&agentID, "agent", "", "only this agent's")
	return command
}

func transcript(messages []methods.Message) string {
	var lines []string
	for _, listed := range messages {
		message := plugin.Message{Role: listed.Role, Content: listed.Parts()}
		if text := message.Text(); text != "" {
			lines = append(lines, fmt.Sprintf("%s: %s", message.Role, text))
		}
		for _, call := range message.ToolCalls() {
			lines = append(lines, fmt.Sprintf("%s calls %s %s", message.Role, call.Name, call.Arguments))
		}
	}
	return strings.Join(lines, "\n")
}

func (a *app) approvalsCommand() *cobra.Command {
	return group("approvals", "Answer actions that wait for consent",
		query(a, "list", "List the waiting requests", "exec.approval.list", noParams, func(requests []methods.Approval) error {
			var blocks []string
			for _, r := range requests {
				blocks = append(blocks, fmt.Sprintf("%s from %s, until %s\n%s", r.ID, r.Request.SessionKey, clock(r.ExpiresAtMs),
					approvals.Verbatim(strings.TrimSpace(r.Request.Command+"\n"+r.Request.Detail))))
			}
			return a.println(cmp.Or(strings.Join(blocks, "\n"), "None."))
		}),
		query(a, "resolve ID DECISION", "Answer with allow-once, allow-always or deny", "exec.approval.resolve",
			func(args []string) (methods.Resolution, error) {
				return methods.Resolution{ID: args[0], Decision: plugin.Decision(args[1])}, nil
			}, say[rpc.Done](a, "Recorded.")),
	)
}

func (a *app) pairingCommand() *cobra.Command {
	return group("pairing", "Admit strangers who have written to a channel",
		query(a, "list", "List waiting and approved senders", "pairing.list", noParams, func(applicants []channels.Applicant) error {
			return table(a, "CHANNEL SENDER CODE NAME", applicants, func(p channels.Applicant) []string {
				if p.Approved {
					p.Code = "approved"
				}
				return []string{p.Chat.Channel, p.Sender.ID, p.Code, excerpt(p.Sender.Name)}
			})
		}),
		query(a, "approve CHANNEL CODE", "Admit the sender who was given a code", "pairing.approve",
			func(args []string) (methods.PairingParams, error) {
				return methods.PairingParams{Channel: args[0], Code: args[1]}, nil
			}, func(p channels.Applicant) error {
				return a.println("Approved " + p.Chat.Channel + ":" + p.Sender.ID + ".")
			}),
		query(a, "revoke CHANNEL SENDER", "Take an approval back", "pairing.revoke",
			func(args []string) (methods.PairingParams, error) {
				return methods.PairingParams{Channel: args[0], SenderID: args[1]}, nil
			}, say[rpc.Done](a, "Revoked.")),
	)
}

func (a *app) queueCommand() *cobra.Command {
	key := func(args []string) (methods.QueueParams, error) { return methods.QueueParams{Key: args[0]}, nil }
	return group("queue", "See unfinished inputs and replies, and deal with parked ones",
		query(a, "list", "List parked and pending events", "queue.list", noParams, func(events []methods.QueuedEvent) error {
			return table(a, "KEY STATE LANE ATTEMPTS TEXT ERROR", events, func(e methods.QueuedEvent) []string {
				return []string{e.Key, string(e.State), e.Lane, strconv.Itoa(e.Attempts), excerpt(e.Text), e.Error}
			})
		}),
		query(a, "retry KEY", "Queue a parked event again", "queue.retry", key, say[rpc.Done](a, "Queued.")),
		query(a, "discard KEY", "Give a parked event up", "queue.discard", key, say[rpc.Done](a, "Discarded.")),
	)
}

func (a *app) callCommand() *cobra.Command {
	var params string
	command := &cobra.Command{Use: "call METHOD", Short: "Call an RPC method and print its JSON result", Args: cobra.ExactArgs(1)}
	command.Flags().StringVar(&params, "params", "{}", "the parameters, as a JSON `object`")
	command.Flags().Bool("json", true, "no effect: the result is always JSON")
	command.Flags().Bool("expect-final", true, "no effect: the final result is always awaited")
	timeout := command.Flags().Uint32("timeout", 0, "give up after this many `milliseconds`")
	command.RunE = func(command *cobra.Command, args []string) error {
		if !json.Valid([]byte(params)) {
			return errors.New("--params is not valid JSON")
		}
		ctx := command.Context()
		if *timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, time.Duration(*timeout)*time.Millisecond)
			defer cancel()
		}
		var result json.RawMessage
		if err := a.call(ctx, args[0], json.RawMessage(params), &result); err != nil {
			return err
		}
		return printJSON(a, result)
	}
	return command
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{Use: "version", Short: "Print the compiler's version and what is linked", Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
		p := a.built.Plan
		ids := make([]string, len(p.Plugins))
		for i, linked := range p.Plugins {
			ids[i] = linked.ID + "@" + linked.Origin
		}
		return a.println(fmt.Sprintf("openclaw gateway %s %s/%s\nPlugins: %s\nSkills: %d", a.built.Version, p.Target.OS, p.Target.Arch, strings.Join(ids, ", "), len(p.Skills)))
	}}
}
