package diag

// Codes of linking TypeScript plugins.
const (
	// A package that a TypeScript plugin declares or imports is not installed. The build never runs npm.
	MissingDependency Code = "missing-dependency"
	// A TypeScript plugin imports a native addon, or a part of Node.js or of OpenClaw's SDK that a gateway lacks.
	// `build.allowMissing` lets the plugin link anyway.
	Unlinkable Code = "unlinkable"
	// The code of a TypeScript plugin cannot be bundled, or throws when it is loaded or registers.
	ScriptFault Code = "script-fault"
	// A TypeScript plugin registers something that has no effect in a built gateway.
	Unhonoured Code = "unhonoured"
	// What a TypeScript plugin registers is not known to `check`, or only known when the gateway starts.
	LateRegistration Code = "late-registration"
	// A file in a TypeScript plugin's folder is not embedded.
	PluginFile Code = "plugin-file"
)
