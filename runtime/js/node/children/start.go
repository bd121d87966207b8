package children

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// command is a program to start. Args begins with the name that the program sees as its own.
type command struct {
	File, Cwd          string
	Args, Env          []string
	Stdio              []descriptor
	Detached, Verbatim bool
	UID, GID           *uint32
}

// descriptor says what one of the child's descriptors is.
type descriptor struct {
	// Kind is "pipe", "ignore", "file" (with a handle) or "inherit" (with 0, 1 or 2).
	Kind   string
	Number int
}

func start(host *engine.Host, in command) (*child, error) {
	folder := host.Abs(cmp.Or(in.Cwd, "."))
	// A program with a terminal must leave its children in the foreground group, or they could not prompt.
	c := &child{detached: in.Detached, ownGroup: host.Options().Stdout == nil, pipes: make([]*os.File, len(in.Stdio))}
	attributes := &os.ProcAttr{Dir: folder, Env: append([]string{}, in.Env...), Sys: systemAttributes(in, c.ownGroup)}
	for i, wanted := range in.Stdio {
		file, borrowed, err := c.connect(host, i, wanted)
		if err != nil {
			c.closePipes()
			return nil, err
		}
		if !borrowed {
			defer file.Close()
		}
		attributes.Files = append(attributes.Files, file)
	}
	program, err := find(in, folder)
	if err == nil {
		c.process, err = launch(program, in.Args, attributes, attributes.Files)
	}
	if errors.Is(err, syscall.ENOEXEC) {
		// A script without a first line that names its interpreter.
		c.process, err = launch("/bin/sh", slices.Concat([]string{"/bin/sh", program}, in.Args[1:]), attributes, attributes.Files)
	}
	if err != nil {
		c.closePipes()
		return nil, err
	}
	c.reap()
	return c, nil
}

// launch starts a process while it holds files open. If one were closed meanwhile, as at the VM's end, the child could
// get whatever file took its number.
func launch(program string, args []string, attributes *os.ProcAttr, files []*os.File) (process *os.Process, err error) {
	if len(files) == 0 {
		return os.StartProcess(program, args, attributes)
	}
	raw, err := files[0].SyscallConn()
	if err != nil {
		return nil, err
	}
	closed := raw.Control(func(uintptr) { process, err = launch(program, args, attributes, files[1:]) })
	return process, cmp.Or(closed, err)
}

// connect returns the child's end of a descriptor. An inherited output that is no file becomes a pipe, which
// JavaScript forwards to its own.
func (c *child) connect(host *engine.Host, index int, wanted descriptor) (file *os.File, borrowed bool, err error) {
	if wanted.Kind == "file" {
		file, err = engine.Handle[*os.File](host, wanted.Number)
		return file, true, err
	}
	if wanted.Kind == "inherit" {
		if file = standardFile(host, wanted.Number); file != nil {
			return file, true, nil
		}
	}
	if wanted.Kind == "ignore" || wanted.Kind == "inherit" && index == 0 {
		file, err = os.OpenFile(os.DevNull, os.O_RDWR, 0)
		return file, false, err
	}
	if index == 0 {
		file, c.pipes[index], err = os.Pipe()
	} else {
		c.pipes[index], file, err = os.Pipe()
	}
	return file, false, err
}

// standardFile returns the VM's standard input, output or error, if that is a file.
func standardFile(host *engine.Host, number int) *os.File {
	options := host.Options()
	var file *os.File
	switch number {
	case 0:
		file, _ = options.Stdin.(*os.File)
	case 1, 2:
		file, _ = []io.Writer{options.Stdout, options.Stderr}[number-1].(*os.File)
	}
	return file
}

// find looks a program up as Node does: on the child's PATH, and from the child's folder.
func find(in command, folder string) (string, error) {
	places := []string{""}
	if filepath.Base(in.File) == in.File {
		places = filepath.SplitList(searchPath(in.Env))
	}
	var failure error = syscall.ENOENT
	for _, place := range places {
		path := filepath.Join(place, in.File)
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		program, err := executable(path)
		if err == nil {
			return program, nil
		}
		if errors.Is(err, syscall.EACCES) {
			failure = err
		}
	}
	return "", failure
}

func searchPath(environment []string) string {
	for _, variable := range environment {
		if name, value, _ := strings.Cut(variable, "="); isPathVariable(name) {
			return value
		}
	}
	return defaultPath
}
