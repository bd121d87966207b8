//go:build unix

package children

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const defaultPath = "/usr/local/bin:/bin:/usr/bin"

func isPathVariable(name string) bool { return name == "PATH" }

func executable(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return "", syscall.EACCES
	}
	return path, unix.Access(path, unix.X_OK)
}

func systemAttributes(in command, ownGroup bool) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setsid: in.Detached, Setpgid: ownGroup && !in.Detached}
	if in.UID == nil && in.GID == nil {
		return attributes
	}
	attributes.Credential = &syscall.Credential{Uid: uint32(os.Getuid()), Gid: uint32(os.Getgid()), NoSetGroups: os.Getuid() != 0}
	if in.UID != nil {
		attributes.Credential.Uid = *in.UID
	}
	if in.GID != nil {
		attributes.Credential.Gid = *in.GID
	}
	return attributes
}

func (c *child) signal(number int) error { return c.process.Signal(syscall.Signal(number)) }

// destroy kills the child and its group. The group's number is certain to be ours only while the child is unreaped.
func (c *child) destroy() {
	if c.ownGroup && c.signal(0) == nil {
		_ = syscall.Kill(-c.process.Pid, syscall.SIGKILL)
	}
	_ = c.process.Kill()
}
