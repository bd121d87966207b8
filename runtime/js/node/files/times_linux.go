package files

import (
	"syscall"

	"golang.org/x/sys/unix"
)

func addTimes(result *status, raw *syscall.Stat_t, path string) {
	result.Atime, result.Mtime, result.Ctime = instantOf(raw.Atim.Unix()), instantOf(raw.Mtim.Unix()), instantOf(raw.Ctim.Unix())
	result.Birthtime = result.Ctime
	flags := 0
	if raw.Mode&unix.S_IFMT == unix.S_IFLNK {
		flags = unix.AT_SYMLINK_NOFOLLOW
	}
	var more unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, flags, unix.STATX_BTIME|unix.STATX_INO, &more) == nil && more.Mask&unix.STATX_BTIME != 0 && more.Ino == raw.Ino {
		result.Birthtime = instant{more.Btime.Sec, int64(more.Btime.Nsec)}
	}
}
