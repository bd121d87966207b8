package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// maxReasons bounds Record.Dynamic, where one reason is enough.
const maxReasons = 5

// Capture runs a plugin's register with no outside world, and records what it registers. It does so in two worlds
// whose clocks, random numbers and folders differ, so the record depends on none of those. When the plugin's own
// code is at fault, the error is a [*Failure].
func Capture(ctx context.Context, subject Subject) (Record, error) {
	subject.OS, subject.Arch = cmp.Or(subject.OS, runtime.GOOS), cmp.Or(subject.Arch, runtime.GOARCH)
	record, err := captureIn(ctx, subject, 0)
	if err != nil {
		return Record{}, err
	}
	second, err := captureIn(ctx, subject, 1)
	if err != nil {
		return Record{}, err
	}
	record.keepCommon(second.Registrations)
	record.addUnseenCLI(subject.Bundle.Code)
	record.Dynamic = record.Dynamic[:min(len(record.Dynamic), maxReasons)]
	for i, r := range record.Registrations {
		if len(record.Dynamic) > 0 && r.Kind == KindTool { // these are read again at start, and may describe the builder
			record.Registrations[i].Description, record.Registrations[i].Parameters = "", nil
		}
	}
	return record, nil
}

// keepCommon drops what a second run registered otherwise.
func (r *Record) keepCommon(second []Registration) {
	const reason = "what it registers differs from run to run"
	var kept []Registration
	for _, first := range r.Registrations {
		other, found := find(second, first.Key)
		if !found || !first.same(other) || !slices.Equal(first.Names, other.Names) {
			r.Dynamic = appendNew(r.Dynamic, Remark{Message: reason, Site: first.Site})
			first.Description, first.Parameters = "", nil
		}
		if found && !slices.Equal(first.Names, other.Names) {
			first.Names = []string{"*"}
		}
		if found {
			kept = append(kept, first)
		}
	}
	if len(second) > len(kept) {
		r.Dynamic = appendNew(r.Dynamic, Remark{Message: reason})
	}
	r.Registrations = kept
}

func appendNew(remarks []Remark, remark Remark) []Remark {
	if slices.ContainsFunc(remarks, func(other Remark) bool { return other.Message == remark.Message }) {
		return remarks
	}
	return append(remarks, remark)
}

func captureIn(ctx context.Context, subject Subject, world int) (record Record, err error) {
	scratch, err := os.MkdirTemp("", "openclaw-capture-")
	if err != nil {
		return record, err
	}
	defer os.RemoveAll(scratch)
	if scratch, err = filepath.EvalSymlinks(scratch); err != nil {
		return record, err
	}
	var failure error
	_, err = plugin.Load(subject.host(scratch), func(api *plugin.API) error {
		in, err := newInstance(api, subject.Bundle, placement{captureDir: scratch, crossBuild: subject.OS != runtime.GOOS || subject.Arch != runtime.GOARCH})
		if err != nil {
			return err
		}
		defer in.close()
		ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("it did not register within %s", startLimit))
		defer cancel()
		record, failure = in.capture(ctx, subject, world)
		return nil
	})
	return record, cmp.Or(err, context.Cause(ctx), failure)
}

// host is a gateway that lives in an empty folder.
func (s Subject) host(scratch string) plugin.Host {
	state := filepath.Join(scratch, ".openclaw")
	host := plugin.Host{
		ID: s.ID, Name: s.Name, Version: s.Version, Config: s.Config, Setting: s.setting,
		StateDir: state, PluginDir: filepath.Join(scratch, "plugin"), Home: scratch, Logger: slog.New(slog.DiscardHandler),
		Environ: func() []string { return []string{"HOME=" + scratch, "USERPROFILE=" + scratch} },
	}
	agents := s.Agents
	if len(agents) == 0 {
		agents = []string{"main"}
	}
	for _, id := range agents {
		host.Agents = append(host.Agents, plugin.Agent{ID: id, Workspace: filepath.Join(state, "workspace-"+id)})
	}
	return host
}

func (s Subject) setting(path string) json.RawMessage {
	value := s.Settings
	for key := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		var members map[string]json.RawMessage
		_ = json.Unmarshal(value, &members) // what is not an object has no members
		value = members[key]
	}
	return value
}

// platform names the target as Node.js does.
func (s Subject) platform() (system, arch string) {
	renamed := map[string]string{"windows": "win32", "amd64": "x64", "386": "ia32"}
	return cmp.Or(renamed[s.OS], s.OS), cmp.Or(renamed[s.Arch], s.Arch)
}

func (in *instance) capture(ctx context.Context, subject Subject, world int) (record Record, err error) {
	setup := in.setup("capture")
	setup.World = world
	setup.Platform, setup.Arch = subject.platform()
	thrown := in.vm.Call(ctx, "bridge/capture", "register", setup, nil)
	// What factories and CLI registrars do from here on, they do for each run or command anyway.
	notes := in.vm.Notes()
	if err := in.vm.Call(ctx, "bridge/capture", "describe", nil, &record); err != nil {
		return Record{}, in.failure(cmp.Or(thrown, err))
	}
	record.sift()
	for _, note := range notes {
		record.Dynamic = appendNew(record.Dynamic, reasonOf(note))
	}
	if thrown != nil {
		failure := in.failure(thrown)
		if len(record.Dynamic) == 0 || isUnsupported(thrown) {
			return Record{}, failure
		}
		message := "its register fails without the outside world, and must succeed at start: " + failure.Message
		record.Unhonoured = append(record.Unhonoured, Remark{Message: message, Site: failure.Site})
	}
	for i := range record.Unhonoured {
		record.Unhonoured[i].Message = in.withoutFolders(record.Unhonoured[i].Message)
	}
	return record, nil
}

// isUnsupported reports an error that no outside world would cure.
func isUnsupported(err error) bool {
	exception, ok := errors.AsType[*engine.Exception](err)
	return ok && slices.Contains([]string{"ERR_OPENCLAW_UNSUPPORTED", "ERR_NOT_IMPLEMENTED", "ERR_UNKNOWN_BUILTIN_MODULE"}, exception.Code)
}

func reasonOf(note engine.Note) Remark {
	remark := Remark{Message: "it uses " + note.Op, Site: parseSite(note.Where)}
	switch {
	case note.Op == "process.env" && note.Detail != "":
		remark.Message = "it reads the variable " + note.Detail
	case strings.HasPrefix(note.Op, "bridge."):
		remark.Message = "it calls the gateway through api.runtime"
	}
	return remark
}

func (in *instance) failure(err error) *Failure {
	exception, ok := errors.AsType[*engine.Exception](err)
	if !ok {
		return &Failure{Message: err.Error()}
	}
	unplaced := *exception
	unplaced.Where = ""
	return &Failure{Message: in.withoutFolders(unplaced.Error()), Site: parseSite(exception.Where)}
}

// withoutFolders takes the capture's own folders out of a message.
func (in *instance) withoutFolders(text string) string {
	root, _ := in.files.root() // the VM was started with it
	return strings.NewReplacer(root, ".", in.api.ResolvePath("~"), "~").Replace(text)
}

// parseSite reads file:line:column.
func parseSite(where string) Site {
	parts := strings.Split(where, ":")
	if len(parts) < 3 {
		return Site{}
	}
	line, _ := strconv.Atoi(parts[len(parts)-2])
	column, _ := strconv.Atoi(parts[len(parts)-1])
	return Site{File: strings.Join(parts[:len(parts)-2], ":"), Line: line, Column: column}
}
