package postgrestest

import (
	"errors"
	"os/exec"
	"syscall"
)

const (
	fast        = syscall.SIGINT
	immediately = syscall.SIGQUIT
)

type account struct{}

func serverAccount() (account, error) {
	return account{}, errors.New("this test stops PostgreSQL with signals, which Windows lacks")
}

func (account) apply(*exec.Cmd) {}

func (account) own(...string) error { return nil }
