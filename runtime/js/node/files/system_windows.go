package files

import (
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

func systemFlags() map[string]int { return map[string]int{} }

func rename(from, to string) error { return os.Rename(from, to) }

// unlink leaves the work to os.Remove, which also takes read-only files and links to folders.
func unlink(path string, _ request) error {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		return syscall.EPERM
	}
	return os.Remove(path)
}

func removeFolder(path string, _ request) error { return syscall.Rmdir(path) }

// permits knows only the read-only attribute, as Node does on Windows.
func permits(path string, mode uint32) error {
	const writable = 2
	info, err := os.Stat(path)
	if err == nil && mode&writable != 0 && !info.IsDir() && info.Mode()&0o200 == 0 {
		return syscall.EPERM
	}
	return err
}

func setLinkTimes(string, time.Time, time.Time) error { return syscall.ENOSYS }

func setOpenTimes(file *os.File, accessed, modified time.Time) error {
	return os.Chtimes(file.Name(), accessed, modified)
}

// isPipe is false because opening a pipe never waits here.
func isPipe(string) bool { return false }

func describe(info fs.FileInfo, _ string) status {
	at := func(nanoseconds int64) instant { return instantOf(nanoseconds/1e9, nanoseconds%1e9) }
	modified := at(info.ModTime().UnixNano())
	result := status{
		Mode: typeBits(info.Mode()) | uint32(info.Mode().Perm()), Nlink: 1, Blksize: 4096, Size: info.Size(), Blocks: (info.Size() + 511) / 512,
		Atime: modified, Mtime: modified, Ctime: modified, Birthtime: modified,
	}
	if raw, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		result.Atime, result.Birthtime = at(raw.LastAccessTime.Nanoseconds()), at(raw.CreationTime.Nanoseconds())
	}
	return result
}

func measure(path string) (capacity, error) {
	const block = 4096
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return capacity{}, err
	}
	var available, total, free uint64
	err = windows.GetDiskFreeSpaceEx(name, &available, &total, &free)
	return capacity{Bsize: block, Blocks: total / block, Bfree: free / block, Bavail: available / block}, err
}
