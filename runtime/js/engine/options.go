package engine

import (
	"cmp"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"time"
)

// The limits of a VM whose options name none.
const (
	DefaultMemoryLimit = 256 << 20
	DefaultDeadline    = 10 * time.Second
)

// Options describe a VM. The zero value is a VM with the language alone.
type Options struct {
	// Ops are the Go functions that JavaScript can call through internal/host.
	Ops Ops
	// Scripts are CommonJS modules by the name that require takes. They are found before Modules.
	Scripts map[string]Script
	// Modules are folders of CommonJS modules. The first that has a name wins.
	Modules []Folder
	// Preload names the modules that run when the VM starts.
	Preload []string

	// Logger gets uncaught errors, and console output when Stdout is nil. Nil discards them.
	Logger *slog.Logger
	// Stdin, Stdout and Stderr are the streams of a command. A gateway leaves them nil.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Env is process.env, as KEY=value. Changes that JavaScript makes stay in the VM.
	Env []string
	// Args is process.argv from its third element on.
	Args []string
	// Dir is the first working directory. The default is that of the process.
	Dir string
	// Root is the plugin's own folder, which may be read during a capture.
	Root string
	// HTTP is the client behind fetch. Nil means a default one.
	HTTP *http.Client

	// MemoryLimit is the most that the VM's heap may hold, in bytes.
	MemoryLimit int
	// Deadline is the longest that JavaScript may run without returning to the event loop. Time spent in a synchronous
	// operation does not count.
	Deadline time.Duration
	// Capture refuses operations that reach outside, and notes them and each look at the environment. See VM.Notes.
	Capture bool
	// CrossBuild says that a capture is for another system or processor, so that asking for either is noted too.
	CrossBuild bool
}

// Folder serves require("<Prefix>/x") from x.js or x/index.js. With no Prefix it serves require("x").
type Folder struct {
	Prefix string
	FS     fs.FS
}

// Script is a CommonJS module that is not part of the runtime, such as a plugin's bundle.
type Script struct {
	// File is its __filename, and its name in a stack where there is no source map. The default is its name.
	File string
	// Source is its text.
	Source string
	// SourceMap is called at most once, when a stack is first read. It may be nil.
	SourceMap func() ([]byte, error)
}

func (o Options) withDefaults() Options {
	o.MemoryLimit = cmp.Or(o.MemoryLimit, DefaultMemoryLimit)
	o.Deadline = cmp.Or(o.Deadline, DefaultDeadline)
	if o.Logger == nil {
		o.Logger = slog.New(slog.DiscardHandler)
	}
	if o.Dir == "" {
		o.Dir, _ = os.Getwd() // A deleted directory leaves relative paths to fail one by one.
	}
	return o
}
