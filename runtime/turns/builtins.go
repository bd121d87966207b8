package turns

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/agent"
	"github.com/openclaw-go/openclaw/runtime/models"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/session"
)

// builtin is one of the gateway's own commands. plan.CoreCommands reserves their names.
type builtin struct {
	// args is empty for a command that takes none.
	name, args, help string
	immediate        bool
	public           bool
	// passesOn gives the arguments to the agent after the command has run.
	passesOn bool
	run      func(t *turn, ctx context.Context, args string) (string, error)
}

func builtins() []builtin {
	return []builtin{
		{name: "help", help: "list the commands", immediate: true, run: (*turn).help},
		{name: "commands", immediate: true, run: (*turn).help},
		{name: "status", help: "show the model and the size of this session", immediate: true, run: (*turn).status},
		{name: "whoami", help: "show your id and this session's key", immediate: true, public: true, run: (*turn).whoami},
		{name: "new", args: "[message]", help: "start a new conversation", passesOn: true, run: resetAs("new", plugin.EventCommandNew)},
		{name: "reset", args: "[message]", help: "the same as /new", passesOn: true, run: resetAs("reset", plugin.EventCommandReset)},
		{name: "stop", help: "stop the running turn", immediate: true, run: (*turn).stop},
		{name: "compact", args: "[what to keep]", help: "replace the older messages with a summary", run: (*turn).compact},
		{name: "model", args: "[name|default]", help: "show or change this session's model", run: (*turn).model},
		{name: "skills", help: "list the skills", immediate: true, run: (*turn).skills},
		{name: "skill", args: "NAME [input]", help: "use a skill", immediate: true, run: (*turn).unknownSkill},
		{name: "approve", args: "ID allow-once|allow-always|deny", help: "answer a request for approval", immediate: true, run: (*turn).approve},
	}
}

// builtinsInUse leaves out the commands that plugins replace.
func (r *Runner) builtinsInUse() []builtin {
	return slices.DeleteFunc(builtins(), func(own builtin) bool {
		return plugin.Replaceable(own.name) && slices.ContainsFunc(r.Registry.Commands, func(c plugin.Command) bool { return c.Replaces && c.Name == own.name })
	})
}

func (t *turn) help(context.Context, string) (string, error) {
	var lines []string
	for _, command := range t.builtinsInUse() {
		if command.help != "" {
			lines = append(lines, strings.TrimSpace("/"+command.name+" "+command.args)+": "+command.help)
		}
	}
	for _, command := range t.Registry.Commands {
		lines = append(lines, "/"+command.Name+": "+command.Description)
	}
	return strings.Join(lines, "\n"), nil
}

func (t *turn) status(ctx context.Context, _ string) (string, error) {
	return t.Describe(ctx, t.agent, t.session)
}

// Describe says how a session stands, for /status and the session_status tool.
func (r *Runner) Describe(ctx context.Context, a *agent.Agent, s *session.Session) (string, error) {
	pending, err := r.Pending(ctx, queueOf(s.Key), s.Key)
	model := cmp.Or(s.Model, a.Config.Model.Primary)
	size := fmt.Sprintf("about %d tokens", agent.ContextTokens(s))
	if window := a.ContextWindow([]string{model}); window < math.MaxInt32 {
		size += fmt.Sprintf(" of %d", window)
	}
	return fmt.Sprintf("Session: %s\nModel: %s\nContext: %s, %d messages (%d compacted)\nUsed: %d tokens in, %d out\nUnfinished inputs: %d",
		s.Key, model, size, s.Length, s.Compacted, s.Usage.Total()-s.Usage.Output, s.Usage.Output, len(pending)), err
}

func (t *turn) whoami(context.Context, string) (string, error) {
	origin := t.first.input.Origin
	who := "the gateway's operator"
	if origin.Chat.Channel != "" {
		who = fmt.Sprintf("%s:%s, in the %s chat %s", origin.Chat.Channel, origin.Sender.ID, origin.Chat.Type, origin.Chat.ID)
	}
	return fmt.Sprintf("You are %s.\nOwner: %t\nAgent: %s\nSession: %s", who, origin.Owner, t.agent.ID, t.key), nil
}

func resetAs(reason, event string) func(*turn, context.Context, string) (string, error) {
	return func(t *turn, ctx context.Context, _ string) (string, error) {
		replies, err := t.reset(ctx, reason, event)
		return strings.Join(append([]string{"Started a new conversation."}, replies...), "\n"), err
	}
}

func (t *turn) stop(ctx context.Context, _ string) (string, error) {
	text := "Nothing is running."
	if t.Abort(t.key) {
		text = "Stopped."
	}
	replies := t.Registry.Hooks.Emit(ctx, plugin.HookEvent{Name: plugin.EventCommandStop, Scope: t.scope}).Replies
	return strings.Join(append([]string{text}, replies...), "\n"), nil
}

func (t *turn) compact(ctx context.Context, instructions string) (string, error) {
	dropped, err := t.agent.Compact(ctx, t.scope, t.session, t.chain(), instructions)
	if dropped == 0 {
		return "There is nothing to compact yet.", err
	}
	return fmt.Sprintf("Replaced %d messages with a summary. The context is now about %d tokens.", dropped, agent.ContextTokens(t.session)), err
}

func (t *turn) model(_ context.Context, typed string) (string, error) {
	config := t.agent.Config
	switch typed {
	case "", "list", "status":
		lines := []string{"Model: " + cmp.Or(t.chain()...), "Choices:"}
		for _, ref := range models.Offered(config) {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("- %s (%s)", ref, config.Models[ref].Alias), " ()"))
		}
		return strings.Join(lines, "\n"), nil
	case "default":
		t.session.Model = ""
	default:
		ref, err := t.Models.Choose(typed, config)
		if err != nil {
			return "", err
		}
		t.session.Model = ref
	}
	return "This session now uses " + cmp.Or(t.session.Model, config.Model.Primary) + ".", nil
}

func (t *turn) skills(context.Context, string) (string, error) {
	const summaryLength = 100
	var lines []string
	for _, given := range t.skillsFor(t.agent, t.first.input.Origin) {
		skill := t.Settings.Plan.Skills[given.Skill]
		name := skill.Name
		if given.Command != "" {
			name = "/" + given.Command
		}
		description := strings.Join(strings.Fields(skill.Description), " ")
		if short := fmt.Sprintf("%.*s", summaryLength, description); short != description {
			description = short + "…"
		}
		lines = append(lines, name+": "+description)
	}
	return cmp.Or(strings.Join(lines, "\n"), "This agent has no skills."), nil
}

// unknownSkill is reached only when the name after /skill matched none.
func (t *turn) unknownSkill(context.Context, string) (string, error) {
	return "Name one of the skills that /skills lists: /skill NAME [input]", nil
}

func (t *turn) approve(ctx context.Context, args string) (string, error) {
	words := strings.Fields(args)
	if !t.scope.Owner {
		return "", errors.New("only the gateway's owner can approve")
	}
	if len(words) != 2 {
		return "", errors.New("write /approve ID allow-once, allow-always or deny")
	}
	return "Recorded: " + words[1] + ".", t.Approvals.Resolve(ctx, words[0], plugin.Decision(words[1]))
}
