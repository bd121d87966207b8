// Package sbom lists what a gateway is made of, as CycloneDX and as a notices file for people.
// Both depend only on the gateway and its sources: they hold no time and no path of the builder.
package sbom

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"

	"github.com/openclaw-go/openclaw/codegen/describe"
	"github.com/openclaw-go/openclaw/codegen/gomodule"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// Standard stands for Go's standard library in [Sources.Modules].
const Standard = "stdlib"

// Sources is what a binary does not say of itself.
type Sources struct {
	// Modules has the texts of each linked module, by its path before any replacement.
	Modules map[string][]Text
	// Plugins has those of each third-party plugin, and Notices the manifests' licenseNotice, by id.
	Plugins map[string][]Text
	Notices map[string]string
	// Declared has the licence that a plugin names, by id. It counts when none of its texts is recognised.
	Declared map[string]string
	Packages []Package
}

// Documents are the two forms of the list.
type Documents struct {
	CycloneDX, Notices []byte
	// Unknown names the parts for which no licence was found.
	Unknown []string
}

// part is one thing in a gateway.
type part struct {
	kind, name, version string
	// digest is a hex SHA-256, and purl a package URL. Either may be empty.
	digest, purl string
	properties   []cdx.Property
	licences     []string
	texts        []Text
	notice       string
}

// Describe lists the modules, plugins, npm packages and skills of a gateway.
func Describe(binary *describe.Binary, sources Sources) (Documents, error) {
	runtime := modulePart(gomodule.RuntimePath, binary.Compiler, sources.Modules[gomodule.RuntimePath])
	skills, err := skillParts(binary, runtime)
	if err != nil {
		return Documents{}, err
	}
	parts := slices.Concat([]part{runtime}, moduleParts(binary, sources), pluginParts(binary, sources, runtime), packageParts(sources.Packages), skills)
	documents := Documents{Notices: notices(binary, parts)}
	for _, p := range parts {
		if len(p.licences) == 0 {
			documents.Unknown = append(documents.Unknown, p.kind+" "+p.name)
		}
	}
	var out bytes.Buffer
	err = cdx.NewBOMEncoder(&out, cdx.BOMFileFormatJSON).SetPretty(true).SetEscapeHTML(false).EncodeVersion(bill(binary, parts), cdx.SpecVersion1_6)
	documents.CycloneDX = out.Bytes()
	return documents, err
}

func modulePart(path, version string, texts []Text) part {
	p := part{kind: "module", name: path, version: version, texts: texts, licences: recognised(texts)}
	if version != "" {
		p.purl = "pkg:golang/" + path + "@" + url.QueryEscape(version)
	}
	return p
}

func moduleParts(binary *describe.Binary, sources Sources) []part {
	release, _, _ := strings.Cut(binary.Build.GoVersion, " ")
	standard := modulePart(Standard, strings.TrimPrefix(release, "go"), sources.Modules[Standard])
	// Some systems keep Go's licence file elsewhere.
	standard.licences = []string{"BSD-3-Clause"}
	parts := []part{standard}
	for _, dependency := range binary.Build.Deps {
		texts := sources.Modules[dependency.Path]
		switch linked := cmp.Or(dependency.Replace, dependency); {
		case dependency.Path == gomodule.RuntimePath:
		case linked.Sum != "":
			p := modulePart(linked.Path, linked.Version, texts)
			// This is a hash over a list of files, so it would mislead as the hash of an archive.
			p.properties = []cdx.Property{{Name: "openclaw:go-sum", Value: linked.Sum}}
			parts = append(parts, p)
		case !gomodule.IsMadeUp(dependency.Path):
			parts = append(parts, modulePart(dependency.Path, "", texts))
		}
	}
	return parts
}

func contentPart(kind string, content plan.Part, texts []Text) part {
	return part{
		kind: kind, name: content.Name, version: content.Version, digest: content.Digest, texts: texts, licences: recognised(texts),
		properties: []cdx.Property{{Name: "openclaw:origin", Value: content.Origin}},
	}
}

func pluginParts(binary *describe.Binary, sources Sources, runtime part) []part {
	var parts []part
	for _, plugin := range binary.Plugins {
		p := contentPart("plugin", plugin, sources.Plugins[plugin.Name])
		if p.notice = sources.Notices[plugin.Name]; plugin.Origin == "bundled" {
			p.licences = runtime.licences
		}
		if declared := sources.Declared[plugin.Name]; declared != "" && len(p.licences) == 0 {
			p.licences = []string{declared}
		}
		if plugin.Module != "" {
			p.properties = append(p.properties, cdx.Property{Name: "openclaw:module", Value: plugin.Module})
		}
		parts = append(parts, p)
	}
	return parts
}

func skillParts(binary *describe.Binary, runtime part) ([]part, error) {
	var parts []part
	for i, skill := range binary.Skills {
		folder, err := fs.Sub(binary.Files, plan.SkillsFolder+"/"+binary.Plan.Skills[i].Folder)
		if err != nil {
			return nil, err
		}
		texts, err := TextsIn(folder)
		if err != nil {
			return nil, fmt.Errorf("cannot read the licence of the skill %s: %w", skill.Name, err)
		}
		p := contentPart("skill", skill, texts)
		text, _ := fs.ReadFile(folder, "SKILL.md") // under another spelling, it declares nothing
		if declared := declaredIn(text); declared != "" && !slices.Contains(p.licences, declared) {
			p.licences = append(p.licences, declared)
		}
		if len(p.licences) == 0 && skill.Origin == "openclaw-bundled" {
			p.licences = runtime.licences
		}
		parts = append(parts, p)
	}
	return parts, nil
}

func bill(binary *describe.Binary, parts []part) *cdx.BOM {
	sum := sha256.Sum256(binary.Program)
	gateway := part{kind: "gateway", name: "gateway", digest: fmt.Sprintf("%x", sum), properties: []cdx.Property{{Name: "openclaw:target", Value: binary.Plan.Target.String()}}}
	root := gateway.component("gateway")
	var components []cdx.Component
	var refs []string
	for _, p := range parts {
		base := p.kind + ":" + p.name
		ref := base
		// Two agents can have different skills of one name.
		for n := 2; slices.Contains(refs, ref); n++ {
			ref = fmt.Sprintf("%s#%d", base, n)
		}
		components, refs = append(components, p.component(ref)), append(refs, ref)
	}
	bom := cdx.NewBOM()
	// A UUID of version 8, which may be made from a hash.
	sum[6], sum[8] = sum[6]&0x0f|0x80, sum[8]&0x3f|0x80
	bom.SerialNumber = fmt.Sprintf("urn:uuid:%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
	bom.Metadata = &cdx.Metadata{Component: &root, Tools: &cdx.ToolsChoice{Components: &[]cdx.Component{
		{Type: cdx.ComponentTypeApplication, Name: "openclaw", Version: binary.Compiler},
	}}}
	bom.Components, bom.Dependencies = &components, &[]cdx.Dependency{{Ref: root.BOMRef, Dependencies: &refs}}
	return bom
}

func (p part) component(ref string) cdx.Component {
	c := cdx.Component{BOMRef: ref, Type: cdx.ComponentTypeLibrary, Name: p.name, Version: p.version, PackageURL: p.purl}
	switch p.kind {
	case "gateway":
		c.Type = cdx.ComponentTypeApplication
	case "skill":
		c.Type = cdx.ComponentTypeData
	}
	if p.digest != "" {
		c.Hashes = &[]cdx.Hash{{Algorithm: cdx.HashAlgoSHA256, Value: p.digest}}
	}
	var licences cdx.Licenses
	for _, name := range p.licences {
		licences = append(licences, licence(name))
	}
	// CycloneDX takes an expression only as the sole entry.
	if len(licences) == 1 && len(p.texts) > 0 && strings.Contains(p.licences[0], " ") && statedIn(p.texts[0].Data) == p.licences[0] {
		licences[0] = cdx.LicenseChoice{Expression: p.licences[0]}
	}
	if len(licences) > 0 {
		c.Licenses = &licences
	}
	properties := append([]cdx.Property{{Name: "openclaw:kind", Value: p.kind}}, p.properties...)
	if p.notice != "" {
		properties = append(properties, cdx.Property{Name: "openclaw:license-notice", Value: p.notice})
	}
	c.Properties = &properties
	return c
}

func notices(binary *describe.Binary, parts []part) []byte {
	out := fmt.Appendf(nil, "Notices for the gateway with the SHA-256\n%x (%s)\n\n", sha256.Sum256(binary.Program), binary.Plan.Target)
	title := func(p part) string { return strings.TrimSpace(p.kind + " " + p.name + " " + p.version) }
	for _, p := range parts {
		out = fmt.Appendf(out, "%s: %s\n", title(p), cmp.Or(strings.Join(p.licences, ", "), "no licence found"))
		if p.notice != "" {
			out = fmt.Appendf(out, "  %s\n", p.notice)
		}
	}
	for _, p := range parts {
		for _, text := range p.texts {
			out = fmt.Appendf(out, "\n%[1]s\n%[2]s, %[3]s\n%[1]s\n\n%[4]s\n", strings.Repeat("=", 78), title(p), text.Name, bytes.TrimRight(text.Data, "\r\n"))
		}
	}
	return out
}
