package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/openclaw-go/openclaw/runtime/plan"
)

// Masked stands for a secret.
const Masked = "[secret]"

// Masker hides secret values in text. It is safe for concurrent use.
type Masker struct {
	// patterns are set before the first use.
	patterns []*regexp.Regexp

	adding    sync.Mutex
	spellings atomic.Pointer[[]string]
}

func (m *Masker) known() []string { return *cmp.Or(m.spellings.Load(), new([]string)) }

// Add takes more secrets, in the spellings that JSON, logs and URLs give them.
func (m *Masker) Add(secrets ...string) {
	m.adding.Lock()
	defer m.adding.Unlock()
	spellings := slices.Clone(m.known())
	for _, secret := range secrets {
		if isPlaceholder(secret) {
			continue
		}
		quoted := strconv.Quote(secret)
		spellings = append(spellings, secret, escapeJSON(secret), quoted[1:len(quoted)-1], url.QueryEscape(secret), url.PathEscape(secret), url.User(secret).String())
		// A value from a file or a shell often ends in a line break, which its users cut off.
		if trimmed := strings.TrimSpace(secret); !isPlaceholder(trimmed) {
			spellings = append(spellings, trimmed)
		}
	}
	// The longest goes first, in case one secret holds another.
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	m.spellings.Store(new(slices.Compact(spellings)))
}

func (m *Masker) addPatterns(entries []string) error {
	var faults []error
	for i, entry := range entries {
		if pattern, err := plan.ParseRedaction(entry); err != nil {
			faults = append(faults, fmt.Errorf("logging.redactPatterns.%d: %w", i, err))
		} else {
			m.patterns = append(m.patterns, pattern)
		}
	}
	return errors.Join(faults...)
}

// isPlaceholder spots keys such as "ollama" and "not-needed", which local
// servers ignore. Masking those would garble ordinary text.
func isPlaceholder(secret string) bool {
	return len(secret) < 8 || len(secret) <= 12 && strings.Trim(secret, "abcdefghijklmnopqrstuvwxyz-") == ""
}

// Text returns text with every secret, and every match of logging.redactPatterns, replaced.
func (m *Masker) Text(text string) string {
	text = m.Values(text)
	for _, pattern := range m.patterns {
		text = pattern.ReplaceAllStringFunc(text, func(match string) string {
			if match == "" {
				return ""
			}
			return Masked
		})
	}
	return text
}

// Values is Text without the patterns, which could break the syntax of JSON or of a log line.
func (m *Masker) Values(text string) string {
	for _, spelling := range m.known() {
		text = strings.ReplaceAll(text, spelling, Masked)
	}
	return text
}

// Writer masks each write, so it suits whole log lines.
func (m *Masker) Writer(w io.Writer) io.Writer { return maskingWriter{m, w} }

type maskingWriter struct {
	masker *Masker
	to     io.Writer
}

func (w maskingWriter) Write(line []byte) (int, error) {
	_, err := io.WriteString(w.to, w.masker.Values(string(line)))
	return len(line), err
}
