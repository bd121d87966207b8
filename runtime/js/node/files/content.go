package files

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"syscall"
	"unicode/utf8"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// maxWholeFile bounds what is read in one piece. It is held in Go's memory first, where the VM's cap does not reach.
const maxWholeFile = 256 << 20

// content is text or bytes.
type content struct {
	Text string `json:"text,omitempty"`
	Data []byte `json:"data,omitempty"`
}

func (c content) bytes() []byte {
	if c.Data != nil {
		return c.Data
	}
	return []byte(c.Text)
}

func openPath(ctx context.Context, host *engine.Host, in request) (*os.File, error) {
	file, err := openFile(ctx, Locate(host, in.Path), in.Flags, in.mode())
	return file, failure(err, "open", in)
}

func open(ctx context.Context, host *engine.Host, in request) (int, error) {
	file, err := openPath(ctx, host, in)
	if err != nil {
		return 0, err
	}
	return host.Add(file), nil
}

func opened(host *engine.Host, in request, call string) (*os.File, error) {
	file, err := engine.Handle[*os.File](host, in.Handle)
	if err != nil {
		return nil, failure(syscall.EBADF, call, request{})
	}
	return file, nil
}

func closeHandle(_ context.Context, host *engine.Host, in request) (engine.None, error) {
	if _, err := engine.Handle[io.Closer](host, in.Handle); err != nil {
		return engine.None{}, failure(syscall.EBADF, "close", request{})
	}
	return engine.None{}, failure(host.Release(in.Handle), "close", request{})
}

func readFile(ctx context.Context, host *engine.Host, in request) (content, error) {
	file, err := openPath(ctx, host, in)
	if err != nil {
		return content{}, err
	}
	defer file.Close()
	defer interrupt(ctx, file)()
	return readAll(file, in.AsText)
}

func readRest(_ context.Context, host *engine.Host, in request) (content, error) {
	file, err := opened(host, in, "fstat")
	if err != nil {
		return content{}, err
	}
	return readAll(file, in.AsText)
}

func readAll(source io.Reader, asText bool) (content, error) {
	data, err := io.ReadAll(io.LimitReader(source, maxWholeFile+1))
	switch {
	case err != nil:
		return content{}, failure(err, "read", request{})
	case len(data) > maxWholeFile:
		return content{}, &engine.Error{Name: "RangeError", Code: "ERR_FS_FILE_TOO_LARGE", Message: "File size is greater than 256 MiB: read it as a stream"}
	case asText && utf8.Valid(data):
		return content{Text: string(data)}, nil
	}
	return content{Data: data}, nil
}

func read(_ context.Context, host *engine.Host, in request) ([]byte, error) {
	file, err := opened(host, in, "read")
	if err != nil {
		return nil, err
	}
	if in.Position == nil {
		return readOnce(file.Read, in.Length)
	}
	return readOnce(func(buffer []byte) (int, error) { return file.ReadAt(buffer, *in.Position) }, in.Length)
}

// readOnce returns no bytes at the end.
func readOnce(read func([]byte) (int, error), length int64) ([]byte, error) {
	buffer := make([]byte, min(max(length, 0), maxWholeFile))
	n, err := read(buffer)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buffer[:n], failure(err, "read", request{})
}

func write(_ context.Context, host *engine.Host, in request) (n int, err error) {
	file, err := opened(host, in, "write")
	if err != nil {
		return 0, err
	}
	if in.Position == nil || appends(file) {
		n, err = file.Write(in.bytes())
	} else {
		n, err = file.WriteAt(in.bytes(), *in.Position)
	}
	return n, failure(err, "write", request{})
}

// appends reports whether a file was opened for appending, where Node ignores a position and Go refuses one.
func appends(file *os.File) bool {
	_, err := file.WriteAt(nil, 0)
	return err != nil
}

func writeFile(ctx context.Context, host *engine.Host, in request) (engine.None, error) {
	file, err := openPath(ctx, host, in)
	if err != nil {
		return engine.None{}, err
	}
	defer interrupt(ctx, file)()
	if _, err = file.Write(in.bytes()); err == nil && in.Flush {
		err = file.Sync()
	}
	return engine.None{}, failure(cmp.Or(err, file.Close()), "write", request{})
}

// copyFile takes COPYFILE_EXCL as the lowest bit of its mode.
func copyFile(ctx context.Context, host *engine.Host, in request) (engine.None, error) {
	err := duplicate(ctx, Locate(host, in.Path), Locate(host, in.Dest), in.Mode&1 != 0)
	return engine.None{}, failure(err, "copyfile", in)
}

func duplicate(ctx context.Context, from, to string, exclusive bool) error {
	source, err := openFile(ctx, from, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	defer source.Close()
	defer interrupt(ctx, source)()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return syscall.EISDIR
	}
	flags := os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	if exclusive {
		flags |= os.O_EXCL
	} else if existing, statErr := os.Stat(to); statErr == nil && os.SameFile(info, existing) {
		return nil
	}
	target, err := openFile(ctx, to, flags, info.Mode())
	if err != nil {
		return err
	}
	defer interrupt(ctx, target)()
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Chmod(info.Mode()), target.Close())
}
