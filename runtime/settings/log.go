package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Logger returns the gateway's log, as the logging keys describe it and with secrets masked.
func (s *Settings) Logger(w io.Writer, atLeast slog.Level) *slog.Logger {
	config := s.Config.Logging
	level := slog.LevelInfo
	switch cmp.Or(config.ConsoleLevel, config.Level) {
	case "silent":
		return slog.New(slog.DiscardHandler)
	case "fatal", "error":
		level = slog.LevelError
	case "warn":
		level = slog.LevelWarn
	case "debug", "trace":
		level = slog.LevelDebug
	}
	options := &slog.HandlerOptions{Level: max(level, atLeast), ReplaceAttr: s.Mask.attribute}
	format := func(to io.Writer) *slog.Logger {
		if config.ConsoleStyle == "json" {
			return slog.New(slog.NewJSONHandler(to, options))
		}
		return slog.New(slog.NewTextHandler(to, options))
	}
	return format(s.Mask.Writer(&logSink{to: w, format: format}))
}

// attribute masks a value before the log's format can escape or encode it, and shows where a caught panic came from.
func (m *Masker) attribute(_ []string, attr slog.Attr) slog.Attr {
	if attr.Value.Kind() == slog.KindString {
		return slog.String(attr.Key, m.Text(attr.Value.String()))
	}
	if attr.Value.Kind() != slog.KindAny {
		return attr
	}
	var text string
	switch value := attr.Value.Any().(type) {
	case slog.Level:
		return attr
	case []byte:
		text = string(value)
	case json.RawMessage:
		text = string(value)
	case error:
		if caught, ok := errors.AsType[*plugin.PanicError](value); ok {
			return slog.String(attr.Key, m.Text(value.Error()+"\n"+caught.Stack))
		}
		text = fmt.Sprint(value)
	default:
		text = fmt.Sprintf("%+v", value)
	}
	if masked := m.Text(text); masked != text {
		return slog.String(attr.Key, masked)
	}
	return attr
}
