package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Link returns the Register function of a bundle, given the JSON of the [Record] that the build captured.
func Link(bundle Bundle, record string) func(*plugin.API) error {
	return func(api *plugin.API) error {
		l := &linked{api: api, bundle: bundle}
		if err := json.Unmarshal([]byte(record), &l.record); err != nil {
			return fmt.Errorf("the build's record of it is damaged: %w", err)
		}
		return l.register()
	}
}

// linked is one plugin in one gateway.
type linked struct {
	api    *plugin.API
	bundle Bundle
	record Record
	// registrations are what the gateway was given: the record's, or those of a dynamic plugin's first VM.
	registrations []Registration
	vms           *supervisor
}

func (l *linked) register() error {
	l.vms = newSupervisor(l.start, l.api.Logger)
	l.api.Defer(l.vms.close)
	if len(l.record.Dynamic) == 0 || l.api.Passive() {
		l.registrations = append([]Registration{}, l.record.Registrations...)
	} else if err := l.vms.startResident(); err != nil {
		return err
	}
	for _, r := range l.registrations {
		l.bind(r)
	}
	if l.takesLateTools() {
		l.bindLateTools()
	}
	return nil
}

func (l *linked) bind(r Registration) {
	switch r.Kind {
	case KindTool:
		l.bindTool(r)
	case KindFactory:
		l.bindFactory(r)
	case KindHook:
		l.bindHook(r)
	case KindEvent:
		l.bindEvent(r)
	case KindCommand:
		l.bindCommand(r)
	case KindCLI:
		l.bindCLI(r)
	case KindRoute, KindFallback:
		l.bindRoute(r)
	case KindMethod:
		l.bindMethod(r)
	case KindService:
		l.bindService(r)
	case KindContextEngine:
		l.bindContextEngine(r)
	}
}

// takesLateTools is true for a plugin that runs from the gateway's start on, and so may find tools after register has returned.
func (l *linked) takesLateTools() bool {
	return len(l.record.Dynamic) > 0 || slices.ContainsFunc(l.record.Registrations, func(r Registration) bool {
		return r.Kind == KindService || r.Kind == KindHook && r.Name == string(plugin.GatewayStart)
	})
}

// start makes a VM and runs register in it.
func (l *linked) start(ctx context.Context) (*instance, error) {
	in, err := newInstance(l.api, l.bundle, placement{})
	if err != nil {
		return nil, err
	}
	setup := in.setup("gateway")
	setup.LateTools = l.takesLateTools()
	var live Record
	if err := in.vm.Call(ctx, mainModule, "load", setup, &live); err != nil {
		in.close()
		return nil, err
	}
	live.sift()
	l.reportNew(live.Unhonoured)
	if l.registrations == nil {
		l.registrations = adopt(live.Registrations, l.record.Registrations)
	}
	if len(l.record.Dynamic) > 0 && l.api.Passive() {
		return in, nil // its record was never meant to be whole
	}
	for _, difference := range differences(l.registrations, live.Registrations) {
		l.api.Logger.Warn("the plugin registered differently than before", "difference", difference)
	}
	return in, nil
}

// reportNew logs the remarks that the build has not already shown.
func (l *linked) reportNew(remarks []Remark) {
	for _, remark := range remarks {
		if !slices.ContainsFunc(l.record.Unhonoured, func(known Remark) bool { return known.Message == remark.Message }) {
			l.api.Logger.Warn(unhonouredMessage, "cause", remark.Message)
		}
	}
}

// invoke calls a handler, in a VM that is started if need be.
func invoke[Result any](ctx context.Context, l *linked, f facts) (result Result, err error) {
	in, err := l.vms.get(ctx)
	if err != nil {
		return result, err
	}
	err = in.invoke(ctx, f, &result)
	return result, err
}

// notify calls a handler whose result does not matter.
func (l *linked) notify(ctx context.Context, f facts) error {
	_, err := invoke[json.RawMessage](ctx, l, f)
	return err
}
