// Package files is the Go side of Node's fs module. An open file is a handle on an *os.File.
package files

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// Ops returns the operations of fs. Those that only read may run during a capture, inside the plugin's folder.
func Ops() engine.Ops {
	return engine.Ops{
		"fs.constants": engine.Pure(constants),

		"fs.access":   engine.Reads(access, request.path),
		"fs.glob":     engine.Reads(glob, globRequest.root),
		"fs.open":     engine.Reads(open, request.pathIfReading),
		"fs.readFile": engine.Reads(readFile, request.pathIfReading),
		"fs.readdir":  engine.Reads(readdir, request.path),
		"fs.readlink": engine.Reads(readlink, request.path),
		"fs.realpath": engine.Reads(realpath, request.path),
		"fs.stat":     engine.Reads(stat, request.path),

		"fs.chmod":     change("chmod", func(path string, in request) error { return os.Chmod(path, in.mode()) }),
		"fs.chown":     change("chown", func(path string, in request) error { return os.Chown(path, in.UID, in.GID) }),
		"fs.lchown":    change("lchown", func(path string, in request) error { return os.Lchown(path, in.UID, in.GID) }),
		"fs.lutimes":   change("lutime", func(path string, in request) error { return setLinkTimes(path, in.Atime.time(), in.Mtime.time()) }),
		"fs.rm":        change("rm", func(path string, _ request) error { return os.RemoveAll(path) }),
		"fs.rmdir":     change("rmdir", removeFolder),
		"fs.truncate":  change("open", func(path string, in request) error { return os.Truncate(path, in.Length) }),
		"fs.unlink":    change("unlink", unlink),
		"fs.utimes":    change("utime", setTimes),
		"fs.copyFile":  engine.Outside(copyFile),
		"fs.link":      changeBoth("link", func(from, to string, _ request) error { return os.Link(from, to) }),
		"fs.rename":    changeBoth("rename", func(from, to string, _ request) error { return rename(from, to) }),
		"fs.symlink":   changeBoth("symlink", func(_, to string, in request) error { return os.Symlink(in.Path, to) }),
		"fs.mkdir":     engine.Outside(mkdir),
		"fs.mkdtemp":   engine.Outside(mkdtemp),
		"fs.statfs":    engine.Outside(statfs),
		"fs.watch":     engine.Outside(watch),
		"fs.writeFile": engine.Outside(writeFile),

		"fs.close":     engine.Pure(closeHandle),
		"fs.fstat":     engine.Pure(fstat),
		"fs.nextEvent": engine.Pure(nextEvent),
		"fs.read":      engine.Pure(read),
		"fs.readRest":  engine.Pure(readRest),
		"fs.write":     engine.Outside(write),
		"fs.fchmod":    changeOpen("fchmod", func(file *os.File, in request) error { return file.Chmod(in.mode()) }),
		"fs.fchown":    changeOpen("fchown", func(file *os.File, in request) error { return file.Chown(in.UID, in.GID) }),
		"fs.fsync":     changeOpen("fsync", func(file *os.File, _ request) error { return file.Sync() }),
		"fs.ftruncate": changeOpen("ftruncate", func(file *os.File, in request) error { return file.Truncate(in.Length) }),
		"fs.futimes":   changeOpen("futime", func(file *os.File, in request) error { return setOpenTimes(file, in.Atime.time(), in.Mtime.time()) }),
	}
}

// request holds the arguments of a call. Each operation uses those that Node's function of its name has.
type request struct {
	Path, Dest string
	Handle     int
	Flags      int
	Mode       uint32
	UID, GID   int
	Atime      seconds
	Mtime      seconds
	Length     int64
	// Position is nil for the file's own position.
	Position            *int64
	Recursive, NoFollow bool
	// AsText asks for a string, which is cheaper to pass than bytes.
	AsText bool
	Flush  bool
	content
}

func (r request) path() string { return r.Path }

func (r request) pathIfReading() string {
	if r.Flags&(os.O_WRONLY|os.O_RDWR|os.O_CREATE|os.O_TRUNC) != 0 {
		return ""
	}
	return r.Path
}

// mode converts Unix permission bits.
func (r request) mode() fs.FileMode {
	mode := fs.FileMode(r.Mode) & fs.ModePerm
	for bit, flag := range map[uint32]fs.FileMode{0o4000: fs.ModeSetuid, 0o2000: fs.ModeSetgid, 0o1000: fs.ModeSticky} {
		if r.Mode&bit != 0 {
			mode |= flag
		}
	}
	return mode
}

// Locate resolves a path against the VM's working folder. It does not clean it, since the system gives
// "", "link/.." and "file/" meanings of their own.
func Locate(host *engine.Host, path string) string {
	switch {
	case path == "":
		return ""
	case runtime.GOOS == "windows":
		return host.Abs(path)
	case filepath.IsAbs(path):
		return path
	}
	return host.Dir() + "/" + path
}

// failure words an error as Node does, with the paths as the caller spelled them. It passes nil on.
func failure(err error, syscall string, in request) error {
	if err == nil {
		return nil
	}
	return engine.SystemError(err, syscall, in.Path, in.Dest)
}

func change(syscall string, do func(path string, in request) error) engine.Op {
	return changeBoth(syscall, func(path, _ string, in request) error { return do(path, in) })
}

func changeBoth(syscall string, do func(from, to string, in request) error) engine.Op {
	return engine.Outside(func(_ context.Context, host *engine.Host, in request) (engine.None, error) {
		return engine.None{}, failure(do(Locate(host, in.Path), Locate(host, in.Dest), in), syscall, in)
	})
}

func changeOpen(syscall string, do func(file *os.File, in request) error) engine.Op {
	return engine.Outside(func(_ context.Context, host *engine.Host, in request) (engine.None, error) {
		file, err := opened(host, in, syscall)
		if err != nil {
			return engine.None{}, err
		}
		return engine.None{}, failure(do(file, in), syscall, in)
	})
}

// constants returns the flags of open, whose values differ between systems.
func constants(context.Context, *engine.Host, engine.None) (map[string]int, error) {
	flags := systemFlags()
	flags["O_RDONLY"], flags["O_WRONLY"], flags["O_RDWR"] = os.O_RDONLY, os.O_WRONLY, os.O_RDWR
	flags["O_CREAT"], flags["O_EXCL"], flags["O_TRUNC"] = os.O_CREATE, os.O_EXCL, os.O_TRUNC
	flags["O_APPEND"], flags["O_SYNC"] = os.O_APPEND, os.O_SYNC
	return flags, nil
}
