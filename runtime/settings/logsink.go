package settings

import (
	"bytes"
	"io"
	"log/slog"
	"time"
)

// logPatience is how long a line may hold up the work that logs it.
const logPatience = time.Second

// logSink keeps a full disk or a stalled reader of the log from stopping the gateway.
// It drops lines meanwhile, and then says how many. A log handler makes its writes one at a time.
type logSink struct {
	to     io.Writer
	format func(io.Writer) *slog.Logger

	// stalled gives the result of a write that was not waited for.
	stalled chan error
	lost    int
	// torn is true after a failed write, which may have left half a line.
	torn bool
}

func (s *logSink) Write(line []byte) (int, error) {
	if s.stalled != nil {
		select {
		case err := <-s.stalled:
			s.stalled, s.torn = nil, err != nil
		default:
			s.lost++
			return len(line), nil
		}
	}
	text, written := s.withNotice(line), make(chan error, 1)
	go func() {
		_, err := s.to.Write(text)
		written <- err
	}()
	select {
	case err := <-written:
		if s.lost++; err == nil {
			s.lost = 0
		}
		s.torn = err != nil
	case <-time.After(logPatience):
		s.stalled, s.lost = written, 0
	}
	return len(line), nil
}

func (s *logSink) withNotice(line []byte) []byte {
	var text bytes.Buffer
	if s.torn {
		text.WriteByte('\n')
	}
	if s.lost > 0 {
		s.format(&text).Error("the log could not be written, and lines were lost", "lines", s.lost)
	}
	return append(text.Bytes(), line...)
}
