package codegen

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/codegen/describe"
	"github.com/openclaw-go/openclaw/codegen/gomodule"
	"github.com/openclaw-go/openclaw/codegen/sbom"
	"github.com/openclaw-go/openclaw/codegen/toolchain"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// SBOMFile returns the name of a binary's CycloneDX file.
func SBOMFile(binary string) string { return binary + ".cdx.json" }

// NoticesFile returns the name of the file with the licences of a binary's parts.
func NoticesFile(binary string) string { return binary + ".notices.txt" }

// Inventory asks for an SBOM, and says what only the project knows.
type Inventory struct {
	// Folders has the folder on this machine of each third-party plugin, and Notices each manifest's licenseNotice, by id.
	Folders, Notices map[string]string
	// Declared has the licence that a plugin's package.json names, by id.
	Declared map[string]string
}

// documents returns the files that go beside the output, by path.
func (w *workspace) documents(ctx context.Context, linked string, code []plan.Code, output Output) (map[string][]byte, error) {
	if output.SBOM == nil {
		return nil, nil
	}
	var documents sbom.Documents
	err := w.step("Listing parts and licences", func() (err error) {
		documents, err = w.inventory(ctx, linked, code, *output.SBOM)
		return err
	})
	if len(documents.Unknown) > 0 {
		const shown = 8
		fmt.Fprintf(w.Progress, "  No licence was found for %d of the parts, such as: %s\n", len(documents.Unknown), strings.Join(documents.Unknown[:min(shown, len(documents.Unknown))], ", "))
	}
	return map[string][]byte{SBOMFile(output.Binary): documents.CycloneDX, NoticesFile(output.Binary): documents.Notices}, err
}

func (w *workspace) inventory(ctx context.Context, linked string, code []plan.Code, known Inventory) (sbom.Documents, error) {
	binary, err := describe.Read(linked)
	if err != nil {
		return sbom.Documents{}, err
	}
	sources := sbom.Sources{Plugins: map[string][]sbom.Text{}, Notices: known.Notices, Declared: known.Declared}
	if sources.Modules, err = w.moduleTexts(ctx); err != nil {
		return sbom.Documents{}, err
	}
	if sources.Packages, err = npmPackages(code); err != nil {
		return sbom.Documents{}, err
	}
	for id, folder := range known.Folders {
		if sources.Plugins[id], err = sbom.TextsIn(os.DirFS(folder)); err != nil {
			return sbom.Documents{}, fmt.Errorf("cannot read the licence of the plugin %s: %w", id, err)
		}
	}
	for _, plugin := range w.module.Plugins {
		if isThirdParty(plugin.Code) && len(sources.Plugins[plugin.ID]) == 0 {
			sources.Plugins[plugin.ID] = sources.Modules[w.module.PathOf(plugin.Import)]
		}
	}
	return sbom.Describe(binary, sources)
}

// moduleTexts reads the licences that govern the linked packages, by module.
func (w *workspace) moduleTexts(ctx context.Context) (map[string][]sbom.Text, error) {
	listing, err := w.goTool.Run(ctx, w.dir, slices.Concat([]string{"list", "-deps", "-json=ImportPath,Module,Root"}, toolchain.CompileFlags(w.module.Tags), []string{"."})...)
	if err != nil {
		return nil, err
	}
	trees, folders := map[string]fs.FS{}, map[string][]string{}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var p struct {
			ImportPath, Root string
			Module           *struct{ Path, Dir string }
		}
		if err := decoder.Decode(&p); err != nil {
			return nil, fmt.Errorf("cannot read the output of go list: %w", err)
		}
		if p.Module == nil {
			trees[sbom.Standard] = os.DirFS(p.Root)
			continue
		}
		// The copy of a local module holds only its code.
		original, _ := w.original(p.Module.Dir)
		trees[p.Module.Path] = os.DirFS(cmp.Or(original, p.Module.Dir))
		folders[p.Module.Path] = append(folders[p.Module.Path], path.Clean("."+strings.TrimPrefix(p.ImportPath, p.Module.Path)))
	}
	trees[gomodule.RuntimePath] = w.Sources
	texts := map[string][]sbom.Text{}
	for module, tree := range trees {
		if texts[module], err = sbom.TextsIn(tree, folders[module]...); err != nil {
			return nil, fmt.Errorf("cannot read the licence of %s: %w", module, err)
		}
	}
	return texts, nil
}

// TimeZones returns Go's own zip archive of the time zone database, or nil if this installation has none.
func (b *Builder) TimeZones(ctx context.Context) ([]byte, error) {
	goTool, err := b.findGo(ctx)
	if err != nil {
		return nil, err
	}
	root, err := goTool.Root(ctx)
	if err != nil {
		return nil, err
	}
	zones, err := os.ReadFile(filepath.Join(root, "lib", "time", "zoneinfo.zip"))
	if os.IsNotExist(err) {
		return nil, nil
	}
	return zones, err
}
