package files

import "syscall"

func addTimes(result *status, raw *syscall.Stat_t, _ string) {
	result.Atime, result.Mtime = instantOf(raw.Atimespec.Unix()), instantOf(raw.Mtimespec.Unix())
	result.Ctime, result.Birthtime = instantOf(raw.Ctimespec.Unix()), instantOf(raw.Birthtimespec.Unix())
}
