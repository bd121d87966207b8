//go:build unix

package postgrestest

import (
	"errors"
	"os"
	"os/exec"
	users "os/user"
	"strconv"
	"syscall"
)

// The signals for PostgreSQL's ways to shut down.
const (
	fast        = syscall.SIGINT
	immediately = syscall.SIGQUIT
)

// account is who runs the server. It is the test's own user, unless that is root, which PostgreSQL refuses.
type account struct{ other *syscall.Credential }

func serverAccount() (account, error) {
	if os.Geteuid() != 0 {
		return account{}, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		if found, err := users.Lookup(name); err == nil {
			uid, badUser := strconv.ParseUint(found.Uid, 10, 32)
			gid, badGroup := strconv.ParseUint(found.Gid, 10, 32)
			return account{&syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}, errors.Join(badUser, badGroup)
		}
	}
	return account{}, errors.New("PostgreSQL does not run as root, and there is no user named postgres or nobody")
}

func (a account) apply(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Credential: a.other}
}

func (a account) own(paths ...string) (err error) {
	for _, path := range paths {
		if a.other != nil {
			err = errors.Join(err, os.Chown(path, int(a.other.Uid), int(a.other.Gid)))
		}
	}
	return err
}
