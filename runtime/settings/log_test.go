package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/schema"
)

func logging(t *testing.T, config schema.ConfigLogging) (*Settings, error) {
	return Resolve(t.Context(), &plan.Plan{Config: schema.Config{Logging: config}}, Sources{StateDir: t.TempDir()})
}

func TestNoFormOfASecretReachesTheLog(t *testing.T) {
	const secret = `Zq7"a/b c<d\9Kx`
	for _, style := range []string{"pretty", "json"} {
		s, _ := logging(t, schema.ConfigLogging{ConsoleStyle: style})
		s.Mask.Add(secret+"\n", secret)
		encoded, _ := json.Marshal(secret)
		for name, value := range map[string]any{
			"text": secret, "bytes": []byte(secret), "JSON": json.RawMessage(encoded), "a list": []string{secret}, "a struct": struct{ Key string }{secret},
			"a group": slog.GroupValue(slog.String("key", secret)), "a quoted error": fmt.Errorf("bad key %q", secret), "an error with JSON": errors.New(string(encoded)),
			"a path": url.PathEscape(secret), "a password": &url.URL{Host: "h", User: url.UserPassword("u", secret)},
			"a panic": plugin.Protect(func() error { panic(secret) }),
		} {
			var log strings.Builder
			s.Logger(&log, slog.LevelInfo).With("earlier", value).Info(secret, "value", value)
			if line := log.String(); strings.Count(line, Masked) != 3 || strings.Contains(line, "Zq7") || style == "json" && !json.Valid([]byte(line)) {
				t.Errorf("%s as %s: %s", name, style, line)
			}
		}
	}
}

func TestRedactPatterns(t *testing.T) {
	s, err := logging(t, schema.ConfigLogging{ConsoleStyle: "json", RedactPatterns: []string{"sk-.*", `/PIN\d+/g`, "/^two$/im", "/etc/x", "q*"}})
	if err != nil {
		t.Fatal(err)
	}
	if got := s.Mask.Text("PIN12 pin12 /etc/x SK-1 rest\nTWO\nend"); got != "[secret] pin12 [secret] [secret]\n[secret]\nend" {
		t.Errorf("got %q", got)
	}
	var log strings.Builder
	s.Logger(&log, slog.LevelInfo).Info("a sk-1", "next", 1)
	if !strings.HasSuffix(log.String(), `"msg":"a [secret]","next":1}`+"\n") {
		t.Errorf("the log is %s", log.String())
	}
	if _, err := logging(t, schema.ConfigLogging{RedactPatterns: []string{"a", "("}}); err == nil || !strings.Contains(err.Error(), "logging.redactPatterns.1: ") {
		t.Errorf("got %v", err)
	}
}

func TestAStalledLogHoldsUpNoWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := logging(t, schema.ConfigLogging{})
		reader, writer := io.Pipe()
		log, began := s.Logger(writer, slog.LevelInfo), time.Now()
		for number := range 100 {
			log.Info("line", "number", number)
		}
		if waited := time.Since(began); waited != logPatience {
			t.Errorf("the lines took %s", waited)
		}
		var read strings.Builder
		go io.Copy(&read, reader) //nolint:errcheck // a pipe that is closed below
		synctest.Wait()
		log.Info("after")
		writer.Close()
		synctest.Wait()
		lines := strings.Split(read.String(), "\n")
		if len(lines) != 4 || !strings.HasSuffix(lines[0], "number=0") || !strings.HasSuffix(lines[1], `lines were lost" lines=99`) || !strings.HasSuffix(lines[2], "after") {
			t.Errorf("the log is:\n%s", read.String())
		}
	})
}
