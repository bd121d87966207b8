package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/runtime/cron"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

func (a *app) cronCommand() *cobra.Command {
	byID := func(args []string) (cron.Params, error) { return cron.Params{ID: args[0]}, nil }
	switchTo := func(enabled bool) func([]string) (cron.Params, error) {
		return func(args []string) (cron.Params, error) {
			return cron.Params{ID: args[0], Patch: cron.Spec{Enabled: &enabled}}, nil
		}
	}
	remove := query(a, "remove ID", "Delete a job and its history", "cron.remove", byID, say[rpc.Done](a, "Removed."))
	remove.Aliases = []string{"rm"}
	list := query(a, "list", "List the jobs", "cron.list",
		func([]string) (cron.Params, error) { return cron.Params{IncludeDisabled: true}, nil },
		func(list cron.JobList) error { return a.showJobs(list.Jobs...) })
	list.Flags().Bool("all", true, "no effect: disabled jobs are always listed")
	return group("cron", "Manage scheduled jobs",
		a.cronAddCommand(), a.cronEditCommand(), remove, list,
		query(a, "enable ID", "Let a job run", "cron.update", switchTo(true), a.showJob),
		query(a, "disable ID", "Keep a job from running", "cron.update", switchTo(false), a.showJob),
		query(a, "run ID", "Queue a run now", "cron.run", byID, say[cron.Queued](a, "Queued; 'cron runs' will show the result.")),
		query(a, "runs [ID]", "Show the history, the latest first", "cron.runs", byID, func(list cron.RunList) error {
			return table(a, "JOB TIME STATUS RESULT", list.Entries, func(run cron.RunEntry) []string {
				return []string{run.JobID, clock(run.RunAtMs), run.Status, cmp.Or(run.Error, excerpt(run.Summary))}
			})
		}),
	)
}

// jobFlags is what the flags of cron add and cron edit say.
type jobFlags struct {
	job              cron.Job
	every            string
	announce, silent bool
}

func (f *jobFlags) addTo(command *cobra.Command) {
	flags, job := command.Flags(), &f.job
	flags.StringVar(&job.Name, "name", "", "a `label`")
	flags.StringVar(&job.Description, "description", "", "a `note` on what the job is for")
	flags.StringVar(&job.AgentID, "agent", "", "the agent's `id` (default: the default agent)")
	flags.StringVar(&job.Schedule.At, "at", "", "run once, at an ISO 8601 `time` or after a duration such as 20m")
	flags.StringVar(&f.every, "every", "", "run at this `interval`, such as 30m")
	flags.StringVar(&job.Schedule.Expr, "cron", "", "run by this cron `expression`")
	flags.StringVar(&job.Schedule.TZ, "tz", "", "the time `zone` of --at and --cron (default: the agent's userTimezone)")
	flags.StringVar(&job.Payload.Message, "message", "", "the `task`, for a fresh session")
	flags.StringVar(&job.Payload.Text, "system-event", "", "a `note`, for the main session")
	flags.StringVar(&job.SessionTarget, "session", "", "isolated, main or session:<key>")
	flags.StringVar(&job.Payload.Model, "model", "", "replace the agent's `model`")
	flags.StringVar(&job.Delivery.Channel, "channel", "", "send the reply to this `channel` (default: the last chat)")
	flags.StringVar(&job.Delivery.To, "to", "", "the `chat` on that channel")
	flags.BoolVar(&f.announce, "announce", false, "send the reply, as a new job does by default")
	flags.BoolVar(&f.silent, "no-deliver", false, "only store the reply")
	flags.Bool("best-effort-deliver", false, "no effect: a reply is retried apart from its job")
	flags.BoolVar(&job.DeleteAfterRun, "delete-after-run", false, "delete the job once it has fired")
	for _, choice := range [][]string{{"at", "every", "cron"}, {"message", "system-event"}, {"announce", "no-deliver"}} {
		command.MarkFlagsMutuallyExclusive(choice...)
	}
}

func (f *jobFlags) deliveryMode() string {
	switch {
	case f.silent:
		return "none"
	case f.announce:
		return "announce"
	}
	return ""
}

// patch returns the change to a job. cron.update replaces a schedule or a delivery whole, so what no flag names is carried over.
func (f *jobFlags) patch(old cron.Job) (cron.Spec, error) {
	patch := f.job.Spec
	if f.job.AgentID != "" && f.job.AgentID != old.AgentID {
		return patch, fmt.Errorf("the job belongs to the agent %q and cannot move; remove it and add another", old.AgentID)
	}
	given := patch.Delivery
	patch.Delivery = old.Delivery
	if given.Channel != "" && given.Channel != old.Delivery.Channel {
		patch.Delivery = cron.Delivery{Channel: given.Channel} // a chat means nothing on another channel
	}
	patch.Delivery.Mode, patch.Delivery.To = cmp.Or(f.deliveryMode(), old.Delivery.Mode), cmp.Or(given.To, patch.Delivery.To)

	zone := cmp.Or(patch.Schedule.TZ, old.Schedule.TZ)
	if f.every+patch.Schedule.At+patch.Schedule.Expr != "" {
		patch.Schedule.TZ = zone
		err := completeSchedule(&patch.Schedule, f.every)
		return patch, err
	}
	if patch.Schedule.TZ != "" {
		patch.Schedule = old.Schedule
		patch.Schedule.TZ = zone
	}
	return patch, nil
}

func (a *app) cronAddCommand() *cobra.Command {
	var f jobFlags
	var disabled bool
	command := query(a, "add", "Add a job", "cron.add", func([]string) (cron.Job, error) {
		f.job.Delivery.Mode, f.job.Enabled = f.deliveryMode(), new(!disabled)
		err := completeSchedule(&f.job.Schedule, f.every)
		return f.job, err
	}, a.showJob)
	f.addTo(command)
	command.Flags().BoolVar(&disabled, "disabled", false, "keep the job from running until it is enabled")
	command.MarkFlagsOneRequired("at", "every", "cron")
	command.MarkFlagsOneRequired("message", "system-event")
	return command
}

// cronEditCommand always prints JSON, because the plugins that run it read its output so.
func (a *app) cronEditCommand() *cobra.Command {
	var f jobFlags
	var enable, disable bool
	var command *cobra.Command
	command = query(a, "edit ID", "Change a job, and print it as JSON", "cron.update", func(args []string) (cron.Params, error) {
		params := cron.Params{ID: args[0]}
		var old cron.Job
		err := a.call(command.Context(), "cron.get", params, &old)
		if err != nil {
			return params, err
		}
		if enable || disable {
			f.job.Enabled = &enable
		}
		params.Patch, err = f.patch(old)
		return params, err
	}, func(job cron.Job) error { return printJSON(a, job) })
	f.addTo(command)
	command.Flags().BoolVar(&enable, "enable", false, "let the job run")
	command.Flags().BoolVar(&disable, "disable", false, "keep the job from running")
	command.MarkFlagsMutuallyExclusive("enable", "disable")
	return command
}

func completeSchedule(schedule *cron.Schedule, every string) error {
	switch {
	case every != "":
		interval, err := plan.ParseDuration(every)
		schedule.Kind, schedule.EveryMs = "every", interval.Milliseconds()
		return err
	case schedule.At == "":
		schedule.Kind = "cron"
	default:
		schedule.Kind = "at"
		if delay, err := plan.ParseDuration(schedule.At); err == nil {
			schedule.At = time.Now().Add(delay).Format(time.RFC3339Nano)
		}
	}
	return nil
}

func (a *app) showJob(job cron.Job) error { return a.showJobs(job) }

func (a *app) showJobs(jobs ...cron.Job) error {
	return table(a, "ID AGENT SCHEDULE NEXT NAME", jobs, func(job cron.Job) []string {
		when := job.Schedule
		if at, err := time.Parse(time.RFC3339Nano, when.At); err == nil {
			when.At = at.Format(time.RFC3339)
		}
		schedule := cmp.Or(when.Expr, when.At, fmt.Sprint("every ", time.Duration(when.EveryMs)*time.Millisecond))
		return []string{job.ID, job.AgentID, schedule + " " + when.TZ, clock(job.State.NextRunAtMs), job.Name}
	})
}
