package sbom

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"
)

// Package is an npm package with code in a gateway.
type Package struct {
	Name, Version string
	// License is what it declares. It counts when none of its texts is recognised.
	License string
	Texts   []Text
	// User is the id of the plugin that bundles it, or empty for the JavaScript runtime.
	User string
}

// packageParts lists each version of a package once, with all that use it.
func packageParts(packages []Package) []part {
	packages = slices.Clone(packages)
	slices.SortStableFunc(packages, func(a, b Package) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version)) })
	var parts []part
	for i, p := range packages {
		if i == 0 || p.Name != packages[i-1].Name || p.Version != packages[i-1].Version {
			parts = append(parts, packagePart(p))
		}
		last, user := &parts[len(parts)-1], cdx.Property{Name: "openclaw:bundled-in", Value: cmp.Or(p.User, "runtime")}
		if !slices.Contains(last.properties, user) {
			last.properties = append(last.properties, user)
		}
	}
	return parts
}

func packagePart(p Package) part {
	made := part{kind: "package", name: p.Name, version: p.Version, texts: p.Texts, licences: recognised(p.Texts)}
	if len(made.licences) == 0 && p.License != "" {
		made.licences = []string{p.License}
	}
	if p.Version != "" {
		made.purl = "pkg:npm/" + strings.Replace(p.Name, "@", "%40", 1) + "@" + url.QueryEscape(p.Version)
	}
	return made
}
