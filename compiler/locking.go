package compiler

import (
	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/lock"
)

func (r *Result) lockable() lock.Project {
	return lock.Project{
		Files: r.Input.Files, Agents: r.Project.Agents, Plugins: r.Plugins, Skills: r.Skills,
		GoSources: r.Input.GoSources, Bundles: r.known.bundles, Plan: r.Plan,
	}
}

// Lock returns the lockfile of the project as it is now, with no release of Go. previous may be nil.
func (r *Result) Lock(previous *lock.File) *lock.File {
	return r.lockable().Record(r.Input.Version, previous)
}

// CheckLock compares the project with its lockfile, and adds the differences to the
// diagnostics. With required they are errors, as is a missing lockfile. goVersion,
// unless nil, is asked only when there is a lockfile. Call it before [Result.Build].
func (r *Result) CheckLock(required bool, goVersion func() string) {
	diags, severity := &diag.List{}, diag.Warning
	if required {
		severity = diag.Error
	}
	switch locked, fault := lock.Read(r.Input.Files); {
	case fault != nil:
		diags.Errorf(diag.BadLock, fault.Pos, "%s", fault.Cause).WithHelp("%s", fault.Help())
	case locked == nil && required:
		diags.Errorf(diag.BadLock, diag.WholeFile(lock.Name), "--locked needs a lockfile, and the project has none").WithHelp("run `openclaw lock`, and commit %s", lock.Name)
	case locked == nil, len(r.Documents) < len(r.Input.Configs):
		// Without one of the config files, all that it names would seem to be gone.
		return
	default:
		current := r.Lock(locked)
		if goVersion != nil {
			current.Go = goVersion()
		}
		r.lockable().ReportDrift(locked, current, severity, diags)
	}
	all := &diag.List{}
	all.Append(r.Diagnostics...)
	all.Append(r.settle(diags.Sorted())...)
	r.Diagnostics = all.Sorted()
}
