// Package typescript makes a TypeScript or JavaScript plugin ready to embed. It bundles the plugin with its
// installed dependencies, and runs its register once, with no I/O, to learn what it registers.
package typescript

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/runtime/js/bridge"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// linker holds the state of one call of Link.
type linker struct {
	id     string
	script *plan.Script
	// place turns a name in the plugin's folder into one for diagnostics.
	place func(name string) string
	diags *diag.List
	// unread are the imported files that are no modules. The lines of what stands in for them are not theirs.
	unread []string
}

// Link bundles a plugin of the Plan and captures its registrations. It returns nil after an error.
// place turns a name in the plugin's folder into one for diagnostics.
func Link(ctx context.Context, code plan.Code, resolved *plan.Plan, place func(name string) string, diags *diag.List) *plan.Bundle {
	l := &linker{id: code.ID, script: code.Script, place: place, diags: &diag.List{}}
	defer func() { diags.Append(l.diags.Sorted()...) }()
	bundle := l.bundle()
	if l.diags.HasErrors() {
		return nil
	}
	if err := l.capture(ctx, bundle, resolved); err != nil {
		l.reportFailure(err)
	}
	if l.diags.HasErrors() {
		return nil
	}
	return bundle
}

func (l *linker) at(site bridge.Site) diag.Pos {
	if !isInSource(site) {
		return diag.WholeFile(l.place(l.script.Entries[0]))
	}
	if slices.Contains(l.unread, site.File) {
		return diag.WholeFile(l.place(site.File))
	}
	return diag.Pos{File: l.place(site.File), Line: max(site.Line, 1), Column: max(site.Column, 1)}
}

func (l *linker) reportFailure(err error) {
	message, site := err.Error(), bridge.Site{}
	if failure, ok := errors.AsType[*bridge.Failure](err); ok {
		message, site = failure.Message, failure.Site
	}
	l.diags.Errorf(diag.ScriptFault, l.at(site), "the plugin %q fails to register: %s", l.id, message)
}

func (l *linker) capture(ctx context.Context, bundle *plan.Bundle, resolved *plan.Plan) (err error) {
	if bundle.Files, err = archive(l.script.Files); err != nil {
		return err
	}
	subject, err := subjectOf(l.id, resolved)
	if err != nil {
		return err
	}
	subject.Bundle = bridge.Bundle{
		Code: bundle.Code, SourceMap: bundle.SourceMap, Files: bundle.Files,
		Entry: l.script.Entries[0], Events: l.script.Events, Export: l.script.Export,
	}
	record, err := bridge.Capture(ctx, subject)
	if err != nil {
		return err
	}
	l.reportRemarks(record)
	encoded, err := json.Marshal(record)
	bundle.Record, bundle.Capture = string(encoded), captureOf(record)
	return err
}

func subjectOf(id string, resolved *plan.Plan) (bridge.Subject, error) {
	settings, err := json.Marshal(resolved.Config)
	subject := bridge.Subject{ID: id, Config: resolved.Config.Plugins.Entries[id].Config, Settings: settings, OS: resolved.Target.OS, Arch: resolved.Target.Arch}
	for _, plugin := range resolved.Plugins {
		if plugin.ID == id {
			subject.Name, subject.Version = plugin.Name, plugin.Version
		}
	}
	for _, agent := range resolved.Agents {
		subject.Agents = append(subject.Agents, agent.ID)
	}
	return subject, err
}

func (l *linker) reportRemarks(record bridge.Record) {
	for _, remark := range record.Unhonoured {
		if remark.Fatal {
			l.diags.Errorf(diag.TypeScriptPlugin, l.at(remark.Site), "the plugin %q cannot be linked: %s", l.id, remark.Message).
				WithHelp("port it to Go, or turn it off with `openclaw plugins disable %s`", l.id)
		} else {
			l.diags.Warnf(diag.Unhonoured, l.at(remark.Site), "the plugin %q: %s", l.id, remark.Message)
		}
	}
	if len(record.Dynamic) > 0 {
		first := record.Dynamic[0]
		l.diags.Notef(diag.LateRegistration, l.at(first.Site), "the plugin %q registers again at each start, because %s", l.id, first.Message)
	}
}

// archive stores the files uncompressed, so that its bytes do not depend on a release of Go.
func archive(files []plan.File) (string, error) {
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, file := range files {
		header := &zip.FileHeader{Name: file.Name, Method: zip.Store, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)}
		if header.SetMode(0o644); file.Executable {
			header.SetMode(0o755)
		}
		entry, err := writer.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(file.Data)
		}
		if err != nil {
			return "", err
		}
	}
	err := writer.Close()
	return out.String(), err
}
