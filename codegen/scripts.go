package codegen

import (
	"fmt"
	"os"
	"slices"

	"github.com/openclaw-go/openclaw/codegen/generate"
	"github.com/openclaw-go/openclaw/codegen/gomodule"
	"github.com/openclaw-go/openclaw/codegen/sbom"
	"github.com/openclaw-go/openclaw/runtime/js/thirdparty"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

func isScript(code plan.Code) bool { return code.Script != nil }

// isForeignGo reports whether a plugin is Go code that does not come with the compiler.
func isForeignGo(code plan.Code) bool { return isThirdParty(code) && !isScript(code) }

// withoutScripts leaves a module the Go plugins, and gives it the engine if there is any other.
func withoutScripts(input gomodule.Input) gomodule.Input {
	if slices.ContainsFunc(input.Code, isScript) {
		input.Imports = append(slices.Clone(input.Imports), generate.BridgePackage)
		input.Code = slices.DeleteFunc(slices.Clone(input.Code), isScript)
	}
	return input
}

// scriptPlugins returns the TypeScript plugins as a main package names them.
func scriptPlugins(code []plan.Code) ([]generate.Plugin, error) {
	var plugins []generate.Plugin
	for _, plugin := range code {
		if !isScript(plugin) {
			continue
		}
		if plugin.Script.Bundle == nil {
			return nil, fmt.Errorf("the plugin %s has not been bundled", plugin.ID)
		}
		plugins = append(plugins, generate.Plugin{ID: plugin.ID, Script: plugin.Script})
	}
	return plugins, nil
}

// npmPackages lists the packages in the bundles, and those of the JavaScript runtime if that is linked.
func npmPackages(code []plan.Code) ([]sbom.Package, error) {
	var packages []sbom.Package
	add := func(name, version, licence, user string, texts []sbom.Text) {
		packages = append(packages, sbom.Package{Name: name, Version: version, License: licence, User: user, Texts: texts})
	}
	licenceFile := func(text string) []sbom.Text { return []sbom.Text{{Name: "LICENSE", Data: []byte(text)}} }
	for _, plugin := range code {
		if !isScript(plugin) {
			continue
		}
		for _, p := range plugin.Script.Bundle.Packages {
			texts := licenceFile(p.LicenseText)
			if p.Dir != "" {
				var err error
				if texts, err = sbom.TextsIn(os.DirFS(p.Dir)); err != nil {
					return nil, fmt.Errorf("cannot read the licence of the package %s: %w", p.Name, err)
				}
			}
			add(p.Name, p.Version, p.License, plugin.ID, texts)
		}
	}
	if !slices.ContainsFunc(code, isScript) {
		return nil, nil
	}
	own, err := thirdparty.Packages()
	for _, p := range own {
		add(p.Name, p.Version, p.License, "", licenceFile(p.LicenseText))
	}
	return packages, err
}
