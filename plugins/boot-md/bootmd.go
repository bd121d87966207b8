// Package bootmd is the internal hook that has each agent carry out its BOOT.md when the gateway starts.
package bootmd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/openclaw-go/openclaw/plugins/internal/agentfiles"
	"github.com/openclaw-go/openclaw/plugins/internal/hookentry"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const instruction = "The gateway has just started. Carry out your BOOT.md, which follows. " +
	"Nobody reads your reply: to tell someone, use the message tool with a channel and a target.\n\n"

// Register adds the hook.
func Register(api *plugin.API) error {
	if enabled, err := hookentry.Read(api, "boot-md", nil); !enabled {
		return err
	}
	api.OnEvent(plugin.EventGatewayStartup, func(ctx context.Context, event *plugin.HookEvent) error {
		if plugin.Joined(ctx) {
			return nil // the gateway as a whole has not started anew
		}
		var faults []error
		done := map[string]bool{}
		for _, agent := range api.Agents() {
			if done[agent.Workspace] {
				continue
			}
			done[agent.Workspace] = true
			if err := boot(ctx, api, agent, event); err != nil {
				faults = append(faults, fmt.Errorf("BOOT.md of the agent %q: %w", agent.ID, err))
			}
		}
		return errors.Join(faults...)
	})
	return nil
}

// boot uses a fresh session, which keeps restarts out of the owner's conversation.
func boot(ctx context.Context, api *plugin.API, agent plugin.Agent, event *plugin.HookEvent) error {
	text, err := agentfiles.Read(agent.Workspace, "BOOT.md")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	session := fmt.Sprintf("agent:%s:boot:%d", agent.ID, event.Time.UnixMilli())
	_, err = api.Runtime.Enqueue(ctx, plugin.Input{AgentID: agent.ID, SessionKey: session, Text: instruction + text})
	return err
}
