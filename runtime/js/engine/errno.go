package engine

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
)

// Errno is a system error as Node names and words it.
type Errno struct {
	Code string `json:"code"`
	// Number is negative.
	Number int    `json:"number"`
	Text   string `json:"text"`
}

const unknownCode = "UNKNOWN"

// ErrnoOf gives Node's code and errno for a Go error: "UNKNOWN" and -4094 when it is not a system error.
func ErrnoOf(err error) (code string, errno int) {
	known := errnoOf(err)
	return known.Code, known.Number
}

func errnoOf(err error) Errno {
	all := Errnos()
	find := func(errno syscall.Errno) int {
		return slices.IndexFunc(all, func(e Errno) bool { return e.Number == -int(errno) })
	}
	errno, _ := errors.AsType[syscall.Errno](err)
	if runtime.GOOS == "windows" {
		errno = fromWindows(errno)
	}
	if i := find(errno); i >= 0 {
		return all[i]
	}
	if i := find(errnoByKind(err)); i >= 0 {
		return all[i]
	}
	return Errno{unknownCode, -4094, err.Error()}
}

func errnoByKind(err error) syscall.Errno {
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, exec.ErrNotFound):
		return syscall.ENOENT
	case errors.Is(err, fs.ErrExist):
		return syscall.EEXIST
	case errors.Is(err, fs.ErrPermission):
		return syscall.EACCES
	case errors.Is(err, fs.ErrClosed), errors.Is(err, net.ErrClosed):
		return syscall.EBADF
	case errors.Is(err, fs.ErrInvalid):
		return syscall.EINVAL
	case errors.Is(err, os.ErrProcessDone):
		return syscall.ESRCH
	case os.IsTimeout(err):
		return syscall.ETIMEDOUT
	}
	return 0
}

// fromWindows translates the numbers of Win32 and Winsock that Go does not sort into kinds.
func fromWindows(errno syscall.Errno) syscall.Errno {
	translated, ok := map[syscall.Errno]syscall.Errno{
		3: syscall.ENOENT, 17: syscall.EXDEV, 32: syscall.EBUSY, 109: syscall.EPIPE, 112: syscall.ENOSPC,
		145: syscall.ENOTEMPTY, 267: syscall.ENOTDIR, 1225: syscall.ECONNREFUSED, 10048: syscall.EADDRINUSE,
		10049: syscall.EADDRNOTAVAIL, 10051: syscall.ENETUNREACH, 10053: syscall.ECONNABORTED,
		10054: syscall.ECONNRESET, 10060: syscall.ETIMEDOUT, 10061: syscall.ECONNREFUSED, 10065: syscall.EHOSTUNREACH,
	}[errno]
	if ok {
		return translated
	}
	return errno
}

// Errnos lists the system errors that have a code.
func Errnos() []Errno {
	return []Errno{
		{"E2BIG", -int(syscall.E2BIG), "argument list too long"},
		{"EACCES", -int(syscall.EACCES), "permission denied"},
		{"EADDRINUSE", -int(syscall.EADDRINUSE), "address already in use"},
		{"EADDRNOTAVAIL", -int(syscall.EADDRNOTAVAIL), "address not available"},
		{"EAFNOSUPPORT", -int(syscall.EAFNOSUPPORT), "address family not supported"},
		{"EAGAIN", -int(syscall.EAGAIN), "resource temporarily unavailable"},
		{"EALREADY", -int(syscall.EALREADY), "connection already in progress"},
		{"EBADF", -int(syscall.EBADF), "bad file descriptor"},
		{"EBUSY", -int(syscall.EBUSY), "resource busy or locked"},
		{"ECANCELED", -int(syscall.ECANCELED), "operation canceled"},
		{"ECONNABORTED", -int(syscall.ECONNABORTED), "software caused connection abort"},
		{"ECONNREFUSED", -int(syscall.ECONNREFUSED), "connection refused"},
		{"ECONNRESET", -int(syscall.ECONNRESET), "connection reset by peer"},
		{"EEXIST", -int(syscall.EEXIST), "file already exists"},
		{"EFBIG", -int(syscall.EFBIG), "file too large"},
		{"EHOSTUNREACH", -int(syscall.EHOSTUNREACH), "host is unreachable"},
		{"EINTR", -int(syscall.EINTR), "interrupted system call"},
		{"EINVAL", -int(syscall.EINVAL), "invalid argument"},
		{"EIO", -int(syscall.EIO), "i/o error"},
		{"EISCONN", -int(syscall.EISCONN), "socket is already connected"},
		{"EISDIR", -int(syscall.EISDIR), "illegal operation on a directory"},
		{"ELOOP", -int(syscall.ELOOP), "too many symbolic links encountered"},
		{"EMFILE", -int(syscall.EMFILE), "too many open files"},
		{"EMLINK", -int(syscall.EMLINK), "too many links"},
		{"EMSGSIZE", -int(syscall.EMSGSIZE), "message too long"},
		{"ENAMETOOLONG", -int(syscall.ENAMETOOLONG), "name too long"},
		{"ENETDOWN", -int(syscall.ENETDOWN), "network is down"},
		{"ENETUNREACH", -int(syscall.ENETUNREACH), "network is unreachable"},
		{"ENFILE", -int(syscall.ENFILE), "file table overflow"},
		{"ENOBUFS", -int(syscall.ENOBUFS), "no buffer space available"},
		{"ENODEV", -int(syscall.ENODEV), "no such device"},
		{"ENOENT", -int(syscall.ENOENT), "no such file or directory"},
		{"ENOEXEC", -int(syscall.ENOEXEC), "exec format error"},
		{"ENOMEM", -int(syscall.ENOMEM), "not enough memory"},
		{"ENOSPC", -int(syscall.ENOSPC), "no space left on device"},
		{"ENOSYS", -int(syscall.ENOSYS), "function not implemented"},
		{"ENOTCONN", -int(syscall.ENOTCONN), "socket is not connected"},
		{"ENOTDIR", -int(syscall.ENOTDIR), "not a directory"},
		{"ENOTEMPTY", -int(syscall.ENOTEMPTY), "directory not empty"},
		{"ENOTSOCK", -int(syscall.ENOTSOCK), "socket operation on non-socket"},
		{"ENOTSUP", -int(syscall.ENOTSUP), "operation not supported on socket"},
		{"ENOTTY", -int(syscall.ENOTTY), "inappropriate ioctl for device"},
		{"ENXIO", -int(syscall.ENXIO), "no such device or address"},
		{"EPERM", -int(syscall.EPERM), "operation not permitted"},
		{"EPIPE", -int(syscall.EPIPE), "broken pipe"},
		{"ERANGE", -int(syscall.ERANGE), "result too large"},
		{"EROFS", -int(syscall.EROFS), "read-only file system"},
		{"ESPIPE", -int(syscall.ESPIPE), "invalid seek"},
		{"ESRCH", -int(syscall.ESRCH), "no such process"},
		{"ETIMEDOUT", -int(syscall.ETIMEDOUT), "connection timed out"},
		{"ETXTBSY", -int(syscall.ETXTBSY), "text file is busy"},
		{"EXDEV", -int(syscall.EXDEV), "cross-device link not permitted"},
	}
}
