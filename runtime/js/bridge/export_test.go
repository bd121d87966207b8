package bridge

import (
	"context"
	"runtime"
)

// CaptureOnce is half the work of Capture, for the tests of what happens after the build.
func CaptureOnce(ctx context.Context, subject Subject) (Record, error) {
	subject.OS, subject.Arch = runtime.GOOS, runtime.GOARCH
	return captureIn(ctx, subject, 0)
}
