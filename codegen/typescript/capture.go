package typescript

import (
	"github.com/openclaw-go/openclaw/runtime/js/bridge"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// captureOf keeps of a record what the compiler checks.
func captureOf(record bridge.Record) plan.Capture {
	capture := plan.Capture{Contract: record.Contract(), Dynamic: len(record.Dynamic) > 0, Sites: map[string]plan.Site{}}
	for _, r := range record.Registrations {
		kind, names := r.Kind, []string{r.Name}
		switch kind {
		case bridge.KindFactory:
			kind, names = bridge.KindTool, r.Names
		case bridge.KindEvent:
			kind = bridge.KindHook
		case bridge.KindFallback, bridge.KindService, bridge.KindContextEngine:
			continue
		}
		if r.Replaces {
			capture.Replaces = append(capture.Replaces, r.Name)
		}
		for _, name := range names {
			if isInSource(r.Site) {
				capture.Sites[string(kind)+" "+name] = plan.Site(r.Site)
			}
		}
	}
	return capture
}

// isInSource is false for no place, and for one in the code that bundling adds.
func isInSource(site bridge.Site) bool {
	return site.File != "" && site.File != outputName && site.File != entryName && !isVirtual(site.File)
}
