package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/cmd/openclaw/internal/fetch"
	"github.com/openclaw-go/openclaw/codegen"
	"github.com/openclaw-go/openclaw/compiler"
	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/lock"
	"github.com/openclaw-go/openclaw/compiler/report"
	"github.com/openclaw-go/openclaw/compiler/skills"
	"github.com/openclaw-go/openclaw/compiler/source"
)

const skillsAddHelp = `Add copies a skill into the project's skills folder, checks it, and records it in openclaw.lock.
Nothing in the skill is run, and a failure leaves the project as it was. SOURCE is one of:

  ./weather                           a folder
  weather.zip, https://…/weather.tgz  a zip, tar or tar.gz archive
  https://host/repo, git@host:repo    a git repository; git:owner/repo is one on GitHub
  clawhub:weather, @owner/weather     a skill on ClawHub; add @1.2.0 for a release`

var errNotAdded = errors.New("the skill was not added")

// addition is one run of `skills add`.
type addition struct {
	*app
	flags   *projectFlags
	request fetch.Request
	folder  string
	force   bool
}

func (a *app) skillsAddCommand() *cobra.Command {
	command := &cobra.Command{Use: "add SOURCE", Aliases: []string{"install"}, Short: "Copy a skill into the project, check it and lock it", Long: skillsAddHelp, Args: cobra.ExactArgs(1)}
	add := &addition{app: a, flags: addProjectFlags(command)}
	command.Flags().StringVar(&add.request.Ref, "ref", "", "the git branch, tag or full commit `ID` (default: the default branch)")
	command.Flags().StringVar(&add.request.Subfolder, "path", "", "the skill's `FOLDER` inside the source")
	command.Flags().StringVar(&add.request.Registry, "registry", "", "ClawHub's `URL` (default: CLAWHUB_REGISTRY, or https://clawhub.ai)")
	command.Flags().BoolVar(&add.request.AllowSuspicious, "allow-suspicious", false, "take a skill that ClawHub has flagged for review")
	command.Flags().StringVar(&add.folder, "as", "", "the `NAME` of its folder (default: the skill's name)")
	command.Flags().BoolVar(&add.force, "force", false, "replace or shadow a skill of the same name")
	command.RunE = func(command *cobra.Command, args []string) error {
		if args[0] == "" || add.folder != "" && !isFolderName(add.folder) {
			return usagef("SOURCE must not be empty, and --as takes letters, digits and hyphens, as in release-notes")
		}
		r := &add.request
		r.Source, r.Dir, r.Environ = args[0], a.dir, a.environ
		r.Registry, r.Codeload = cmp.Or(r.Registry, a.getenv("CLAWHUB_REGISTRY")), a.getenv("CLAWHUB_GITHUB_CODELOAD_BASE_URL")
		return add.run(command.Context())
	}
	return command
}

func isFolderName(name string) bool {
	_, err := skills.Scaffold(name, "")
	return err == nil
}

// firstFolderName returns the first of the names that will do on every platform.
func firstFolderName(names ...string) string {
	for _, name := range names {
		if isFolderName(name) {
			return name
		}
	}
	return "skill"
}

func (a *addition) run(ctx context.Context) (err error) {
	before, err := a.compile(a.flags)
	if err != nil {
		return err
	}
	files := before.Input.Files
	previous, err := readLock(files)
	if err != nil {
		return err
	}
	if !configParses(before) {
		a.printErrors(before)
		return errNotAdded
	}
	fetched, err := fetch.Get(ctx, a.request)
	if err != nil {
		return err
	}
	if fetched.From.Slug != "" {
		// The slug is what the user typed. A stranger's frontmatter must not choose the folder that --force replaces.
		a.folder = firstFolderName(a.folder, path.Base(fetched.From.Slug))
	}
	draft, err := fetch.NewDraft(source.ToOS(path.Join(files.Root, "skills")), firstFolderName(a.folder, fetched.Name), fetched.Files)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, draft.Close()) }()
	name, err := a.check(before, draft.Dir)
	if err != nil {
		return err
	}
	folder := firstFolderName(a.folder, name, fetched.Name)
	dir := path.Join(files.Root, "skills", folder)
	if err := cmp.Or(a.refuseRival(before, name, dir), ctx.Err()); err != nil {
		return err
	}
	if err := draft.Place(folder); err != nil {
		return err
	}
	after, err := a.lock(ctx, previous, dir, fetched.From)
	if err != nil {
		return err
	}
	draft.Keep()
	a.describe(after, name, dir, fetched)
	return nil
}

// check shows a skill's faults, and returns its name if it would load.
func (a *addition) check(project *compiler.Result, dir string) (string, error) {
	files := a.files(source.FromOS(filepath.Dir(dir)))
	var diags diag.List
	found := skills.Inspect(project.Skills.Input, files, source.FromOS(dir), a.host(project), &diags)
	if err := report.Write(a.stderr, report.Text, diags.Sorted(), report.Options{Source: files.Text, Secrets: project.Secrets, Color: a.color(a.stderr)}); err != nil {
		return "", err
	}
	if diags.HasErrors() || len(found) != 1 {
		return "", errNotAdded
	}
	return found[0].Name, nil
}

// refuseRival also refuses a skill that would take another's name from elsewhere, as a look-alike would.
func (a *addition) refuseRival(project *compiler.Result, name, dir string) error {
	if a.force {
		return nil
	}
	files := project.Input.Files
	if _, err := files.Lstat(dir); err == nil {
		return fmt.Errorf("%s exists already; pass --force to replace it", files.Display(dir))
	}
	for _, agent := range project.Skills.Agents {
		if d, ok := agent.Decision(name); ok && d.Skill.Name == name {
			return fmt.Errorf("the project has a skill %q already, in %s; pass --force to add another of that name", name, files.Display(d.Skill.Dir))
		}
	}
	return nil
}

// lock checks the project with the skill in it, and records the skill. A first lockfile records everything.
func (a *addition) lock(ctx context.Context, previous *lock.File, dir string, from lock.Source) (*compiler.Result, error) {
	project, err := a.compile(a.flags)
	if err != nil {
		return nil, err
	}
	if previous == nil {
		project = withScripts(ctx, project)
	}
	if _, err := a.readSources(project); err != nil {
		return nil, errNotAdded
	}
	current := project.Lock(previous)
	if previous == nil {
		previous, current.Go = current, a.goVersion(ctx)
	}
	next, found := previous.WithSkill(current, dir, from)
	if !found {
		return nil, fmt.Errorf("%w, because the project would not load it; see skills.limits", errNotAdded)
	}
	return project, codegen.ReplaceFile(source.ToOS(lock.Path(project.Input.Files)), next.Encode())
}

func (a *addition) describe(project *compiler.Result, name, dir string, fetched *fetch.Skill) {
	files := project.Input.Files
	release := cmp.Or(fetched.From.Version, fetched.From.Commit)
	fmt.Fprintf(a.stdout, "Added %s to %s, and locked it in %s.\n", skillText(name+" "+release), files.Display(dir), lock.Name)
	for _, file := range fetched.LeftOut {
		fmt.Fprintf(a.stdout, "  Left out %s.\n", skillText(file))
	}
	for _, agent := range project.Skills.Agents {
		switch d, ok := agent.Decision(name); {
		case !ok:
		case d.Skill.Dir != dir:
			fmt.Fprintf(a.stdout, "  For the agent %s, the one in %s counts instead.\n", agent.ID, files.Display(d.Skill.Dir))
		case !d.Included:
			fmt.Fprintf(a.stdout, "  The agent %s does not get it: %s.\n", agent.ID, skillText(d.Reason.Text))
		}
	}
	fmt.Fprintln(a.stdout, "A skill instructs an agent that has tools: read it before you build.")
}
