package generate

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/openclaw-go/openclaw/runtime/plan"
)

const (
	// BridgePackage runs TypeScript plugins. Only a gateway that has one imports it.
	BridgePackage = "github.com/openclaw-go/openclaw/runtime/js/bridge"
	// ScriptsFolder has a folder for each TypeScript plugin.
	ScriptsFolder = "typescript"
)

// linkScript embeds a plugin's bundle in variables that start with name, and returns its Register function.
func linkScript(file *jen.File, name string, script *plan.Script, files map[string][]byte) *jen.Statement {
	embed := func(suffix, base, content string) *jen.Statement {
		embedded := ScriptsFolder + "/" + name + "/" + base
		files[embedded] = []byte(content)
		file.Comment("//go:embed " + embedded)
		file.Var().Id(name + suffix).String()
		file.Line()
		return jen.Id(name + suffix)
	}
	bundle := script.Bundle
	fields := []jen.Code{
		keyed(jen.Id("Code"), embed("Code", "bundle.js", bundle.Code)),
		keyed(jen.Id("SourceMap"), embed("SourceMap", "bundle.js.map", bundle.SourceMap)),
		keyed(jen.Id("Files"), embed("Files", "files.zip", bundle.Files)),
		keyed(jen.Id("Entry"), text(script.Entries[0])),
	}
	if len(script.Events) > 0 {
		var events []jen.Code
		for _, event := range script.Events {
			events = append(events, text(event))
		}
		fields = append(fields, keyed(jen.Id("Events"), jen.Index().String().Values(events...)))
	}
	if script.Export != "" {
		fields = append(fields, keyed(jen.Id("Export"), text(script.Export)))
	}
	file.ImportName(BridgePackage, "bridge")
	return jen.Qual(BridgePackage, "Link").Call(jen.Qual(BridgePackage, "Bundle").Add(lines(fields...)), embed("Record", "record.json", bundle.Record))
}

// scriptName is an import name that can also be a folder on Windows, which reserves names such as aux.
func scriptName(id string, taken map[string]bool) string {
	return importName("ts"+strings.ToLower(id), taken)
}
