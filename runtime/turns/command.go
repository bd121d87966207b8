package turns

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/openclaw-go/openclaw/runtime/agent"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/session"
)

// call is a message that is a command. One of builtin, plugin and skill is set.
type call struct {
	name, args string
	builtin    *builtin
	plugin     *plugin.Command
	skill      *plan.Skill
}

// parseCommand matches the gateway's commands, then plugins', then skills'. Anything else is for the agent.
func (r *Runner) parseCommand(a *agent.Agent, input Input) (call, bool) {
	config := r.Settings.Config
	text := strings.TrimSpace(input.Text)
	if input.Trigger != plugin.TriggerMessage || !config.Commands.Text && !input.FromMenu {
		return call{}, false
	}
	if slices.ContainsFunc(config.Session.ResetTriggers, func(trigger string) bool { return strings.EqualFold(trigger, text) }) {
		text = "/new"
	}
	text, slashed := strings.CutPrefix(text, "/")
	if !slashed {
		return call{}, false
	}
	end := strings.IndexFunc(text+" ", unicode.IsSpace)
	c := call{name: strings.ToLower(strings.TrimSuffix(text[:end], ":")), args: strings.TrimSpace(text[end:])}
	if c.name == "skill" && c.args != "" {
		end = strings.IndexFunc(c.args+" ", unicode.IsSpace)
		if c.skill = r.findSkill(a, input, c.args[:end]); c.skill != nil {
			c.name, c.args = c.args[:end], strings.TrimSpace(c.args[end:])
			return c, true
		}
	}
	for _, command := range r.builtinsInUse() {
		if command.name == c.name && (c.args == "" || command.args != "") {
			c.builtin = &command
			return c, true
		}
	}
	for _, command := range r.Registry.Commands {
		if command.Name == c.name && (c.args == "" || command.AcceptsArgs) {
			c.plugin = &command
			return c, true
		}
	}
	c.skill = r.findSkill(a, input, c.name)
	return c, c.skill != nil
}

func (r *Runner) findSkill(a *agent.Agent, input Input, name string) *plan.Skill {
	for _, given := range r.skillsFor(a, input.Origin) {
		skill := &r.Settings.Plan.Skills[given.Skill]
		if given.Command != "" && (strings.EqualFold(given.Command, strings.ReplaceAll(name, "-", "_")) || strings.EqualFold(skill.Name, name)) {
			return skill
		}
	}
	return nil
}

// skillsFor applies a group's own list of skills.
func (r *Runner) skillsFor(a *agent.Agent, origin Origin) []plan.AgentSkill {
	if !origin.shared() {
		return a.Skills()
	}
	only := plan.GroupSettings(r.Groups(origin.Chat, origin.Sender), origin.Chat.ID).Skills
	return slices.DeleteFunc(slices.Clone(a.Skills()), func(given plan.AgentSkill) bool {
		return only != nil && !slices.Contains(only, r.Settings.Plan.Skills[given.Skill].Name)
	})
}

func (c call) allowed(origin Origin) bool {
	return origin.Authorized || c.plugin != nil && c.plugin.Public || c.builtin != nil && c.builtin.public
}

// immediate calls change no conversation, so they need not wait for a running turn.
func (c call) immediate(input Input) bool {
	return !c.allowed(input.Origin) || c.builtin != nil && c.builtin.immediate
}

// handleControl answers an immediate command. It reads the session and never writes it, since a turn may hold it.
func (r *Runner) handleControl(ctx context.Context, claim plugin.Claim) error {
	t := r.newTurn(claim)
	return t.guard(ctx, func(ctx context.Context) (err error) {
		if t.session, err = session.Open(ctx, t.Store, t.key, t.agent.ID); err != nil {
			return err
		}
		if err := cmp.Or(t.updateScope(), t.countAttempt(ctx)); err != nil {
			return err
		}
		t.announce(ctx, t.items)
		text := "You are not authorised to use that command."
		if c, _ := t.parseCommand(t.agent, t.first.input); c.builtin != nil && c.builtin.immediate && c.allowed(t.first.input.Origin) {
			text = answer(c.builtin.run(t, ctx, c.args))
		}
		return t.settle(ctx, plugin.Change{}, plugin.EventDone, Outcome{Status: StatusOK, Text: t.Settings.Mask.Text(text)})
	})
}

// command runs a command in its place in the session.
func (t *turn) command(ctx context.Context, c call) error {
	if err := t.countAttempt(ctx); err != nil {
		return err
	}
	if !c.allowed(t.first.input.Origin) {
		return t.finish(ctx, Outcome{Status: StatusOK, Text: "You are not authorised to use that command."})
	}
	if c.skill != nil && c.skill.Tool == "" {
		location := filepath.Join(agent.SkillsDir(t.Settings), c.skill.Folder, "SKILL.md")
		return t.passOn(ctx, strings.TrimSpace(fmt.Sprintf("Use the skill %q: read %s and follow it.\n\n%s", c.skill.Name, location, c.args)))
	}
	running, end := t.activate(ctx)
	text, err := t.runCommand(running, c)
	end()
	switch {
	case err != nil && ctx.Err() != nil && c.builtin != nil:
		return t.suspend(ctx)
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx) // the attempt stays counted, which keeps the command from running twice
	case err == nil && c.builtin != nil && c.builtin.passesOn && c.args != "":
		return t.passOn(ctx, c.args)
	}
	return t.finish(ctx, Outcome{Status: StatusOK, Text: t.Settings.Mask.Text(answer(text, err))})
}

// passOn gives the agent a text in place of the command.
func (t *turn) passOn(ctx context.Context, text string) error {
	t.items[0].input.Text = text
	return t.begin(ctx)
}

func (t *turn) runCommand(ctx context.Context, c call) (string, error) {
	switch {
	case c.builtin != nil:
		return c.builtin.run(t, ctx, c.args)
	case t.first.Attempts > 0 && !t.Approvals.Awaited(ctx, t.first.Key):
		return "The gateway restarted during this command, and it was not run again. It may or may not have taken effect.", nil
	case c.plugin != nil:
		return c.plugin.Run(ctx, plugin.CommandCall{Args: plugin.CleanArgs(c.args), Scope: t.scope, Authorized: t.first.input.Origin.Authorized})
	}
	arguments, err := json.Marshal(map[string]string{"command": plugin.CleanArgs(c.args), "commandName": c.name, "skillName": c.skill.Name})
	if err != nil {
		return "", err
	}
	tools := t.agent.Tools(ctx, t.scope, t.situation())
	result, err := tools.Call(ctx, cmp.Or(t.chain()...), plugin.Part{ID: t.first.Key, Name: c.skill.Tool, Arguments: arguments})
	return cmp.Or(result.Text(), "Done."), err
}

func answer(text string, err error) string {
	if err != nil {
		return "That did not work: " + err.Error()
	}
	return text
}
