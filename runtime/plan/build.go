package plan

// Build is all that code generation needs: the Plan, and what goes into the binary with it.
type Build struct {
	Plan *Plan
	// Files are named by [SkillFile] and [InstructionFile], and sorted.
	Files []File
	// Code has an entry for each of Plan.Plugins, in the same order.
	Code []Code
	// Contents goes into the binary's [Description].
	Contents Contents
	// Secrets are the literals that were lifted out of the config, by
	// reference name. They go into <binary>.secrets.env and nowhere else.
	Secrets map[string]string
}

// File is an embedded file.
type File struct {
	Name       string
	Executable bool
	Data       []byte
}

// The top folders among the embedded files.
const (
	SkillsFolder     = "skills"
	WorkspacesFolder = "workspaces"
)

// SkillFile is the embedded name of a file in a skill's folder.
func SkillFile(folder, name string) string { return SkillsFolder + "/" + folder + "/" + name }

// InstructionFile is the embedded name of a file for an agent's workspace.
func InstructionFile(agentID, name string) string {
	return WorkspacesFolder + "/" + agentID + "/" + name
}

// Code says where a plugin's source is. Exactly one of Bundled, Dir and Module is set.
type Code struct {
	ID string
	// Bundled is the package's folder in the compiler's own module, such as "plugins/sqlite".
	Bundled string
	// Dir is a folder on the builder, with or without a go.mod.
	Dir string
	// Module is path@version.
	Module string
	// Manifest is the plugin's openclaw.plugin.json, as diagnostics name it.
	Manifest string
	// Kind is the manifest's list of slots, and Tags its build tags.
	Kind, Tags []string
	// Script is set for a TypeScript plugin.
	Script *Script
}
