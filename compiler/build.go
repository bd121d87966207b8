package compiler

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// Build reads the files to embed, and returns all that code generation needs.
// The diagnostics include the compilation's; with an error among them, nothing may be built.
func (r *Result) Build() (plan.Build, []diag.Diagnostic) {
	diags := &diag.List{}
	complete := *r.Plan
	build := plan.Build{Plan: &complete, Secrets: r.table.Values(complete.References)}
	_, build.Code = r.Plugins.Planned()
	r.attachScripts(build.Code, diags)
	build.Files, complete.SkillsDigest = r.Skills.ReadFiles(diags)
	for _, agent := range r.Project.Agents {
		for _, file := range agent.Instructions {
			build.Files = append(build.Files, plan.File{Name: plan.InstructionFile(agent.ID, file.Name), Data: file.Data})
		}
	}
	slices.SortFunc(build.Files, func(a, b plan.File) int { return cmp.Compare(a.Name, b.Name) })
	for _, file := range build.Files {
		r.table.CheckFile(file, diags)
	}
	build.Contents = r.lockable().Contents(&complete, build.Files)
	build.Contents.Lifted = r.Lifted()

	all := &diag.List{}
	all.Append(r.settle(diags.Sorted())...)
	all.Append(r.Diagnostics...)
	return build, all.Sorted()
}

// ToSupply lists the references that neither the config nor the lifted secrets give a value.
func (r *Result) ToSupply() []plan.Reference { return r.Plan.ToSupply(r.Lifted()) }

// Lifted names the references whose values a build writes to <binary>.secrets.env.
func (r *Result) Lifted() []string {
	var names []string
	for _, ref := range r.Plan.References {
		if r.table.Lifted(ref.Name) {
			names = append(names, ref.Name)
		}
	}
	return names
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
