package children

import (
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

const defaultPath = `C:\Windows\System32`

func isPathVariable(name string) bool { return strings.EqualFold(name, "PATH") }

// executable tries the extensions that Node does. Batch files need a shell there too.
func executable(path string) (string, error) {
	for _, candidate := range []string{path, path + ".com", path + ".exe"} {
		lower := strings.ToLower(candidate)
		if info, err := os.Stat(candidate); err == nil && !info.IsDir() && (strings.HasSuffix(lower, ".exe") || strings.HasSuffix(lower, ".com")) {
			return candidate, nil
		}
	}
	return "", syscall.ENOENT
}

func systemAttributes(in command, _ bool) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{}
	if in.Detached {
		attributes.CreationFlags = windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP
	}
	if in.Verbatim {
		attributes.CmdLine = strings.Join(in.Args, " ")
	}
	return attributes
}

// signal kills for any signal but 0, which only tests for the process.
func (c *child) signal(number int) error {
	if number == 0 {
		return nil
	}
	return c.process.Kill()
}

func (c *child) destroy() { _ = c.process.Kill() }
