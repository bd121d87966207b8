package compiler

import (
	"cmp"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/internal/edit"
	"github.com/openclaw-go/openclaw/compiler/lock"
	"github.com/openclaw-go/openclaw/compiler/migrate"
	"github.com/openclaw-go/openclaw/compiler/plugins"
	"github.com/openclaw-go/openclaw/compiler/require"
	"github.com/openclaw-go/openclaw/compiler/resolve"
	"github.com/openclaw-go/openclaw/compiler/secrets"
	"github.com/openclaw-go/openclaw/compiler/skills"
	"github.com/openclaw-go/openclaw/compiler/syntax"
	"github.com/openclaw-go/openclaw/compiler/tree"
	"github.com/openclaw-go/openclaw/compiler/validate"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/schema"
)

// Result is a compiled project: the Plan, every diagnostic, and the reason for every decision.
type Result struct {
	Input Input
	// Plan is made as far as it can be, even when there are errors.
	Plan        *plan.Plan
	Diagnostics []diag.Diagnostic

	// Documents are the config files that could be read.
	Documents []*syntax.Document
	// Written is the migrated and unified config, with its literal secrets and the keys that we do not honour.
	Written *tree.Node
	// Config has the honoured keys, resolved and with secrets lifted. Final is what the Plan keeps of it.
	Config, Final *tree.Node
	Project       *resolve.Project
	Plugins       *plugins.Result
	Skills        *skills.Result
	// Secrets are the texts that no output may show.
	Secrets []string

	table secrets.Table
	tests require.Tests
	rules map[string]string
	known captures
}

// OK reports whether the project has no error.
func (r *Result) OK() bool { return diag.Count(r.Diagnostics, diag.Error) == 0 }

// Compile reads a project and resolves it.
func Compile(in Input) *Result {
	r := compile(in, captures{locked: map[string]*lock.Registered{}})
	if outdated := r.outdatedCaptures(); len(outdated) > 0 {
		return compile(in, captures{locked: map[string]*lock.Registered{}, outdated: outdated})
	}
	return r
}

func compile(in Input, known captures) *Result {
	r, diags := &Result{Input: in, known: known}, &diag.List{}
	whole := r.read(diags)
	// Without one of the files, most names would seem to lead nowhere.
	resolving := diags
	if !whole && len(r.Documents) > 0 {
		resolving = &diag.List{}
	}
	r.resolve(resolving)
	r.assemble(resolving)
	r.checkRules(diags)
	r.Diagnostics = r.settle(diags.Sorted())
	return r
}

// read makes the validated config, and reports whether every file went into it.
func (r *Result) read(diags *diag.List) bool {
	in := r.Input
	for _, name := range in.Configs {
		if doc := syntax.Load(in.Files, name, diags); doc != nil {
			r.Secrets = append(r.Secrets, secrets.ToMask(doc.Root)...)
			migrate.Apply(doc.Root, diags)
			r.Documents = append(r.Documents, doc)
		}
	}
	r.Written = syntax.Unify(r.Documents, diags)
	if r.Written.Pos.File == "" && len(in.Configs) > 0 {
		r.Written.Pos = diag.WholeFile(in.Files.Display(in.Configs[0]))
	}
	r.Secrets = append(r.Secrets, secrets.ToMask(r.Written)...)

	r.Config = r.Written.Clone()
	validate.Config(r.Config, diags)
	validate.FillDefaults(r.Config)
	syntax.CheckConstraints(r.Documents, r.Config, diags)
	r.table.ReplaceObjects(r.Config)
	secrets.FillLinks(r.Config, in.Vars, diags)
	validate.FillDefaults(r.Config) // for the keys that could not be filled
	return len(r.Documents) == len(in.Configs)
}

func (r *Result) resolve(diags *diag.List) {
	declared := r.Config.Get("build", "target")
	p := &resolve.Project{Files: r.Input.Files, Tree: r.Config, Written: r.Written, Diags: diags, Target: r.target(declared, diags)}
	target := require.Target{OS: p.Target.OS, Bins: edit.Strings(declared.Get("bins")), Env: edit.Strings(declared.Get("env"))}
	r.Project = p

	p.ResolveAgents()
	p.ResolveGateway()
	r.Plugins = plugins.Discover(plugins.Input{Files: p.Files, Tree: r.Config, Workspaces: p.Workspaces(), Facts: require.Facts{
		Target:   target,
		Config:   func(path string) bool { return require.Truthy(r.Written, path) || require.Truthy(r.Config, path) },
		Supplied: func(name string) bool { return r.Config.Get("env", "vars", name).Str() != "" },
	}}, diags)
	p.Plugins = r.Plugins
	p.ResolveModels()
	p.Config = decode(r.Config, diags)
	r.Plugins.Link(&p.Config, &r.tests, r.captureOf())
	p.Config = decode(r.Config, diags)
	p.FoldTools()
	p.ReadInstructions()
	r.resolveSkills(target, diags)
	p.Check(r.skillsToCheck())
	r.reportCaptures(diags)
}

func (r *Result) target(declared *tree.Node, diags *diag.List) plan.Target {
	written := plan.Target{OS: declared.Get("os").Str(), Arch: declared.Get("arch").Str()}
	target := cmp.Or(r.Input.Target, plan.Target{OS: cmp.Or(written.OS, r.Input.Builder.OS), Arch: cmp.Or(written.Arch, r.Input.Builder.Arch)})
	if written != (plan.Target{}) && !slices.Contains(plan.Targets(), target) {
		diags.Errorf(diag.BadValue, declared.Pos, "no gateway can be built for %s", target).WithHelp("name both os and arch; arm and riscv64 are for linux only")
	}
	return target
}

func decode(root *tree.Node, diags *diag.List) schema.Config {
	var config schema.Config
	if err := root.Decode(&config); err != nil {
		diags.Errorf(diag.BadValue, root.Pos, "a value does not fit its key: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return config
}

func (r *Result) resolveSkills(target require.Target, diags *diag.List) {
	in := skills.Input{Files: r.Input.Files, Tree: r.Config, Written: r.Written, Config: &r.Project.Config, Target: target, Tests: &r.tests}
	for _, agent := range r.Project.Agents {
		in.Agents = append(in.Agents, skills.Agent{ID: agent.ID, Workspace: agent.Dir})
	}
	for _, p := range r.Plugins.All {
		if p.State != plugins.Linked {
			continue
		}
		for _, dir := range p.SkillDirs() {
			in.PluginRoots = append(in.PluginRoots, skills.PluginRoot{Plugin: p.ID, Dir: dir})
		}
		for _, command := range p.Manifest.CommandAliases {
			in.ReservedCommands = append(in.ReservedCommands, command.Name)
		}
	}
	r.Skills = skills.Resolve(in, diags)
}

func (r *Result) skillsToCheck() []resolve.Skill {
	var list []resolve.Skill
	for _, agent := range r.Project.Agents {
		for _, given := range r.Skills.ByAgent[agent.ID] {
			skill := r.Skills.Embedded[given.Skill]
			list = append(list, resolve.Skill{
				AgentID: agent.ID, Name: skill.Name, Tool: skill.Tool, Pos: skill.ToolPos,
				Own: given.Entry != "" && skill.Source != skills.SourceBundled,
			})
		}
	}
	return list
}

// assemble takes the secrets out of the config, and makes the Plan of what is left.
func (r *Result) assemble(diags *diag.List) {
	r.table.Lift(r.Config, r.Plugins.SensitivePaths(), diags)
	r.Secrets = append(r.Secrets, r.table.All()...)
	slices.Sort(r.Secrets)
	r.Secrets = slices.Compact(r.Secrets)

	r.Final = r.Project.Pruned(r.Skills.Skills)
	r.table.DropUnusedProviders(r.Final)
	r.Plan = &plan.Plan{
		Format: plan.Format, Target: r.Project.Target, Config: decode(r.Final, diags),
		Skills: r.Skills.Skills, Providers: r.Project.Providers, Tests: r.tests.List(),
	}
	r.Plan.References, r.Plan.Choices = r.table.References(r.Final, diags)
	r.Plan.Plugins, _ = r.Plugins.Planned()
	for _, agent := range r.Project.Agents {
		planned := plan.Agent{ID: agent.ID, Skills: r.Skills.ByAgent[agent.ID], Tools: agent.Tools}
		for _, file := range agent.Instructions {
			planned.Instructions = append(planned.Instructions, plan.Instruction{Name: file.Name, Digest: digest(file.Data)})
		}
		r.Plan.Agents = append(r.Plan.Agents, planned)
	}
}
