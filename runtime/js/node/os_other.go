//go:build !linux && !darwin

package node

import (
	"runtime"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

func readSystemLoad() (systemLoad, error) {
	return systemLoad{}, &engine.Error{
		Code:    "ERR_NOT_IMPLEMENTED",
		Message: "os.totalmem, os.freemem, os.uptime and os.loadavg are not available on " + runtime.GOOS,
	}
}
