package lock

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/plugins"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// Registered is what a TypeScript plugin registered when it was locked.
type Registered struct {
	// Config is the digest of the settings that it registered with.
	Config string `json:"config"`
	plan.Capture
}

// ConfigDigest covers a plugin's own settings. Those of a Plan hold no secret.
func ConfigDigest(resolved *plan.Plan, id string) string {
	return fmt.Sprintf("%x", sha256.Sum256(resolved.Config.Plugins.Entries[id].Config))
}

// Registered returns what the lockfile has for a TypeScript plugin, if the plugin's files are still the locked ones.
func (p Project) Registered(locked *File, plugin *plugins.Plugin) *Registered {
	old := locked.plugin(p.placeOf(plugin.Dir), plugin.ID)
	if old.Registered == nil || p.scriptEntry(plugin, old).Digest != old.Digest {
		return nil
	}
	return old.Registered
}

// plugin finds an entry also under a numbered place. f may be nil.
func (f *File) plugin(place, id string) Entry {
	if f == nil {
		return Entry{}
	}
	for n, key := 2, place; ; n, key = n+1, fmt.Sprintf("%s#%d", place, n) {
		if entry, ok := f.Plugins[key]; !ok || entry.Name == id {
			return entry
		}
	}
}

// scriptEntry covers the plugin's own files and all that its bundle is made from.
// Without a bundle, the earlier entry says which files those are.
func (p Project) scriptEntry(plugin *plugins.Plugin, old Entry) Entry {
	var files []plan.File
	own := map[string]bool{}
	for _, file := range p.Plugins.OwnFiles(plugin, &diag.List{}) {
		files, own[file.Name] = append(files, plan.File{Name: file.Name, Data: file.Data}), true
	}
	inputs, bundle := slices.Collect(maps.Keys(old.Files)), p.Bundles[plugin.Name()]
	if bundle != nil {
		inputs = bundle.Inputs
	}
	home, others := p.Plugins.Home(plugin), paths{}
	for _, name := range inputs {
		if !own[name] {
			others[name] = path.Join(home, name)
		}
	}
	entry := Entry{Part: pluginPart(plugin, append(files, p.read(others)...)), dir: p.Plugins.ShownHome(plugin), runs: plugin.State == plugins.Linked}
	if bundle != nil {
		entry.Registered = &Registered{Config: ConfigDigest(p.Plan, plugin.ID), Capture: bundle.Capture}
	} else if entry.Digest == old.Digest {
		entry.Registered = old.Registered
	}
	return entry
}
