//go:build unix

package files

import (
	"cmp"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func systemFlags() map[string]int {
	return map[string]int{
		"O_DIRECTORY": unix.O_DIRECTORY, "O_DSYNC": unix.O_DSYNC, "O_NOCTTY": unix.O_NOCTTY, "O_NOFOLLOW": unix.O_NOFOLLOW, "O_NONBLOCK": unix.O_NONBLOCK,
	}
}

// rename may replace an empty folder, which os.Rename refuses.
func rename(from, to string) error { return unix.Rename(from, to) }

func unlink(path string, _ request) error { return unix.Unlink(path) }

func removeFolder(path string, _ request) error { return unix.Rmdir(path) }

func permits(path string, mode uint32) error { return unix.Access(path, mode) }

func isPipe(path string) bool {
	var raw unix.Stat_t
	return unix.Stat(path, &raw) == nil && raw.Mode&unix.S_IFMT == unix.S_IFIFO
}

func timevals(accessed, modified time.Time) []unix.Timeval {
	return []unix.Timeval{unix.NsecToTimeval(accessed.UnixNano()), unix.NsecToTimeval(modified.UnixNano())}
}

func setLinkTimes(path string, accessed, modified time.Time) error {
	return unix.Lutimes(path, timevals(accessed, modified))
}

// setOpenTimes goes by the descriptor, since the name may be another file's by now.
func setOpenTimes(file *os.File, accessed, modified time.Time) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	closed := raw.Control(func(fd uintptr) { err = unix.Futimes(int(fd), timevals(accessed, modified)) })
	return cmp.Or(closed, err)
}

// integer covers the widths that a field of a system's structure has on one target or another.
type integer interface {
	int32 | int64 | uint16 | uint32 | uint64
}

func wide[T integer](n T) uint64 { return uint64(n) }

func describe(info fs.FileInfo, path string) status {
	raw := info.Sys().(*syscall.Stat_t)
	result := status{
		Dev: wide(raw.Dev), Mode: uint32(wide(raw.Mode)), Nlink: wide(raw.Nlink), UID: raw.Uid, GID: raw.Gid, Rdev: wide(raw.Rdev),
		Blksize: int64(wide(raw.Blksize)), Ino: raw.Ino, Size: raw.Size, Blocks: raw.Blocks,
	}
	addTimes(&result, raw, path)
	return result
}

func measure(path string) (capacity, error) {
	var raw unix.Statfs_t
	err := unix.Statfs(path, &raw)
	return capacity{wide(raw.Type), wide(raw.Bsize), raw.Blocks, raw.Bfree, raw.Bavail, raw.Files, raw.Ffree}, err
}
