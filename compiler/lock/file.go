package lock

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

const (
	// Name is the lockfile's name in the project's root.
	Name = "openclaw.lock"
	// Format is the newest version of the lockfile. It adds what TypeScript plugins register to plainFormat,
	// which is still written for a project without any.
	Format      = 2
	plainFormat = 1

	maxLockBytes = 128 << 20
)

// File is a lockfile.
type File struct {
	Format   int      `json:"format"`
	Compiler Compiler `json:"compiler"`
	// Go is the go command's release, or empty if there was none.
	Go string `json:"go,omitempty"`
	// Skills and Plugins are keyed by their folder, and Workspaces by the agent's id.
	Skills     map[string]Entry `json:"skills"`
	Plugins    map[string]Entry `json:"plugins"`
	Workspaces map[string]Entry `json:"workspaces"`
	// Modules maps path@version to its sum, as in go.sum.
	Modules map[string]string `json:"modules"`
}

// Compiler identifies a compiler by its version and the runtime's sources.
type Compiler struct {
	Version string `json:"version"`
	Digest  string `json:"digest"`
}

// Entry is a locked skill, plugin or workspace.
type Entry struct {
	// Folder is the one that a workspace was read from.
	Folder string `json:"folder,omitempty"`
	plan.Part
	// From is where `openclaw skills add` took a skill from.
	From *Source `json:"from,omitempty"`
	// Registered is set for a TypeScript plugin that was linked.
	Registered *Registered `json:"registered,omitempty"`

	// dir and paths lead to its files on this machine. Only an entry that was just made has them.
	dir   string
	paths paths
	// runs is true for a TypeScript plugin that is linked.
	runs bool
}

// Source is where a skill came from. It holds no credential and no path of the builder.
type Source struct {
	// Kind is folder, archive, git or clawhub.
	Kind string `json:"kind"`
	// Address is a URL, or the last part of a local path.
	Address string `json:"address"`
	// Slug and Version name a release on ClawHub.
	Slug    string `json:"slug,omitempty"`
	Version string `json:"version,omitempty"`
	// Ref is the branch or tag that was asked for, and Commit what it led to.
	Ref    string `json:"ref,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Subfolder is the skill's place in the source.
	Subfolder string `json:"subfolder,omitempty"`
	// SHA256 is that of an archive.
	SHA256 string `json:"sha256,omitempty"`
}

// Encode returns the lockfile's text: sorted, with a line for each file and module.
func (f *File) Encode() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(f) // it is plain data
	return out.Bytes()
}

// Fault says why a lockfile cannot be used.
type Fault struct {
	Pos   diag.Pos
	Cause string
	// Newer is true when a later compiler wrote the file, which must then stay as it is.
	Newer bool
}

func (f *Fault) Error() string { return fmt.Sprintf("%s: %s", f.Pos, f.Cause) }

// Help says how to get past the fault.
func (f *Fault) Help() string {
	if f.Newer {
		return "use the compiler that wrote it"
	}
	return "restore it from version control, or delete it and run `openclaw lock`"
}

// Path returns the place of a project's lockfile.
func Path(files *source.Files) string { return path.Join(files.Root, Name) }

// Read returns a project's lockfile. Both results are nil when there is none.
func Read(files *source.Files) (*File, *Fault) {
	if _, err := files.Lstat(Path(files)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	data, err := files.ReadFile(Path(files), maxLockBytes)
	if err != nil {
		return nil, &Fault{Pos: diag.WholeFile(Name), Cause: "cannot read the lockfile: " + source.Cause(err)}
	}
	return Parse(source.Decode(data))
}

// Parse reads a lockfile's text.
func Parse(text string) (*File, *Fault) {
	var header struct{ Format json.Number }
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&header); err != nil {
		return nil, damaged(text, err)
	}
	switch format, err := header.Format.Float64(); {
	case format > Format:
		cause := fmt.Sprintf("the lockfile has format %s, and this compiler knows only formats up to %d", header.Format, Format)
		return nil, &Fault{Pos: diag.WholeFile(Name), Cause: cause, Newer: true}
	case err != nil || format != Format && format != plainFormat:
		return nil, damaged(text, errors.New("it states no format"))
	}
	file, decoder := &File{}, json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(file); err != nil {
		return nil, damaged(text, err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, damaged(text, errors.New("there is text after its end"))
	}
	return file, nil
}

func damaged(text string, err error) *Fault {
	cause, offset := strings.TrimPrefix(err.Error(), "json: "), 0
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = int(syntax.Offset) - 1
	} else if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		cause, offset = fmt.Sprintf("a JSON %s does not belong here", misfit.Value), int(misfit.Offset)-1
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		cause, offset = "it ends too early", len(text)
	}
	offset = min(max(offset, 0), len(text))
	if strings.HasPrefix(text[offset:], "<<<<<<<") {
		cause = "it holds a merge conflict"
	}
	line := strings.Count(text[:offset], "\n") + 1
	return &Fault{Pos: diag.Pos{File: Name, Line: line, Column: 1}, Cause: "the lockfile is damaged: " + cause}
}
