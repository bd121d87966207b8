package bridge

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// sift moves the registrations that the gateway would refuse to Unhonoured, so that one of them does not cost the whole plugin.
func (r *Record) sift() {
	r.Registrations = slices.DeleteFunc(r.Registrations, func(registration Registration) bool {
		fault := registration.fault()
		if fault != nil {
			r.Unhonoured = append(r.Unhonoured, Remark{Message: fault.Error(), Site: registration.Site})
		}
		return fault != nil || registration.Implied && slices.Contains(plan.CoreCLICommands(), registration.Name)
	})
}

func (r Registration) fault() error {
	switch {
	case r.Kind == KindTool:
		return plugin.CheckToolName(r.Name)
	case r.Kind == KindCommand && r.Replaces && !plugin.Replaceable(r.Name):
		return fmt.Errorf("it would replace /%s, which must stay the gateway's own", r.Name)
	case r.Kind == KindCommand:
		return plugin.CheckCommandName(r.Name)
	case r.Kind == KindEvent && slices.Contains(plugin.HookNames(), plugin.HookName(r.Name)):
		return fmt.Errorf("it gives the typed hook %q to api.registerHook, where OpenClaw does not fire it either; that takes api.on", r.Name)
	case r.Kind == KindEvent && !slices.ContainsFunc(plugin.EventNames(), plugin.EventHook{Event: r.Name}.Matches):
		return fmt.Errorf("it listens to the event %q, which this gateway never fires", r.Name)
	case r.Name == "" && (r.Kind == KindMethod || r.Kind == KindService):
		return fmt.Errorf("it registers a %s with no name", r.Kind)
	}
	return nil
}

func (r Registration) String() string {
	return strings.TrimSuffix(fmt.Sprintf("the %s %q", r.Kind, r.Name), ` ""`)
}

func find(registrations []Registration, key string) (Registration, bool) {
	if i := slices.IndexFunc(registrations, func(r Registration) bool { return r.Key == key }); i >= 0 {
		return registrations[i], true
	}
	return Registration{}, false
}

// same leaves out what only the capture finds out.
func (r Registration) same(other Registration) bool {
	r.Site, r.Names = other.Site, other.Names
	return reflect.DeepEqual(r, other)
}

// adopt completes a running plugin's registrations with what only the capture finds out: CLI commands, and the names that factories make.
func adopt(live, recorded []Registration) []Registration {
	adopted := append([]Registration{}, live...)
	for i, r := range adopted {
		if known, ok := find(recorded, r.Key); ok && r.Kind == KindFactory {
			adopted[i].Names = known.Names
		}
	}
	for _, r := range recorded {
		if r.Kind == KindCLI {
			adopted = append(adopted, r)
		}
	}
	return adopted
}

// differences says how a VM's registrations depart from those that the gateway holds.
func differences(held, live []Registration) (sentences []string) {
	for _, r := range held {
		switch now, ok := find(live, r.Key); {
		case r.Kind == KindCLI:
		case !ok:
			sentences = append(sentences, r.String()+" is gone, and its calls will fail")
		case !r.same(now):
			sentences = append(sentences, r.String()+" has changed, and keeps its earlier description and options")
		}
	}
	for _, r := range live {
		if _, ok := find(held, r.Key); !ok {
			sentences = append(sentences, r.String()+" is new, and has no effect")
		}
	}
	return sentences
}
