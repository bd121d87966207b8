package files

import (
	"context"
	"io/fs"
	"math"
	"os"
	"time"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// seconds is a time as Node's utimes takes it.
type seconds float64

func (s seconds) time() time.Time { return time.UnixMicro(int64(math.Round(float64(s) * 1e6))) }

// instant is seconds and nanoseconds, which together do not fit a JavaScript number.
type instant [2]int64

func instantOf(seconds, nanoseconds int64) instant { return instant{seconds, nanoseconds} }

type status struct {
	Dev       uint64  `json:"dev"`
	Mode      uint32  `json:"mode"`
	Nlink     uint64  `json:"nlink"`
	UID       uint32  `json:"uid"`
	GID       uint32  `json:"gid"`
	Rdev      uint64  `json:"rdev"`
	Blksize   int64   `json:"blksize"`
	Ino       uint64  `json:"ino,string"`
	Size      int64   `json:"size"`
	Blocks    int64   `json:"blocks"`
	Atime     instant `json:"atime"`
	Mtime     instant `json:"mtime"`
	Ctime     instant `json:"ctime"`
	Birthtime instant `json:"birthtime"`
}

// capacity describes a file system.
type capacity struct {
	Type   uint64 `json:"type"`
	Bsize  uint64 `json:"bsize"`
	Blocks uint64 `json:"blocks"`
	Bfree  uint64 `json:"bfree"`
	Bavail uint64 `json:"bavail"`
	Files  uint64 `json:"files"`
	Ffree  uint64 `json:"ffree"`
}

func stat(_ context.Context, host *engine.Host, in request) (status, error) {
	path, look, call := Locate(host, in.Path), os.Stat, "stat"
	if in.NoFollow {
		look, call = os.Lstat, "lstat"
	}
	info, err := look(path)
	if err != nil {
		return status{}, failure(err, call, in)
	}
	return describe(info, path), nil
}

func fstat(_ context.Context, host *engine.Host, in request) (status, error) {
	file, err := opened(host, in, "fstat")
	if err != nil {
		return status{}, err
	}
	info, err := file.Stat()
	if err != nil {
		return status{}, failure(err, "fstat", in)
	}
	return describe(info, file.Name()), nil
}

func statfs(_ context.Context, host *engine.Host, in request) (capacity, error) {
	result, err := measure(Locate(host, in.Path))
	return result, failure(err, "statfs", in)
}

func access(_ context.Context, host *engine.Host, in request) (engine.None, error) {
	return engine.None{}, failure(permits(Locate(host, in.Path), in.Mode), "access", in)
}

func setTimes(path string, in request) error {
	return os.Chtimes(path, in.Atime.time(), in.Mtime.time())
}

// typeBits returns the S_IFMT bits of a mode.
func typeBits(mode fs.FileMode) uint32 {
	switch {
	case mode.IsDir():
		return 0o040000
	case mode&fs.ModeSymlink != 0:
		return 0o120000
	case mode&fs.ModeNamedPipe != 0:
		return 0o010000
	case mode&fs.ModeSocket != 0:
		return 0o140000
	case mode&fs.ModeCharDevice != 0:
		return 0o020000
	case mode&fs.ModeDevice != 0:
		return 0o060000
	}
	return 0o100000
}
