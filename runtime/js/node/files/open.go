package files

import (
	"context"
	"io/fs"
	"os"
	"time"
)

// openFile is os.OpenFile that gives up on a named pipe, whose other end may never come, when ctx ends.
func openFile(ctx context.Context, path string, flags int, mode fs.FileMode) (*os.File, error) {
	if !isPipe(path) {
		return os.OpenFile(path, flags, mode)
	}
	var file *os.File
	var err error
	opened := make(chan struct{})
	go func() {
		defer close(opened)
		file, err = os.OpenFile(path, flags, mode)
	}()
	select {
	case <-opened:
		return file, err
	case <-ctx.Done():
	}
	go func() {
		// Being the other end frees the call. If the pipe has been removed, nothing can.
		if other, failed := os.OpenFile(path, os.O_RDWR, 0); failed == nil {
			defer other.Close()
		}
		<-opened
		file.Close()
	}()
	return nil, ctx.Err()
}

// interrupt makes reading and writing a pipe or a terminal fail when ctx ends. A plain file ignores it, and so is
// never left half written.
func interrupt(ctx context.Context, file *os.File) (stop func() bool) {
	return context.AfterFunc(ctx, func() { _ = file.SetDeadline(time.Now()) })
}
