package settings

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// maxViews bounds the cache against a plugin that makes its paths up.
const maxViews = 1024

// views remembers the answers of View, since plugins ask in each turn and the config never changes.
type views struct {
	mu    sync.Mutex
	known map[viewKey]json.RawMessage
}

type viewKey struct {
	path   string
	reveal bool
}

// View returns the JSON at a dotted path of the config, or nil. Secrets stay
// references unless the path lies under one of the owned paths.
func (s *Settings) View(path string, owned []string) json.RawMessage {
	key, steps := viewKey{path: path}, strings.FieldsFunc(path, func(r rune) bool { return r == '.' })
	if len(steps) > 3 && steps[0] == "agents" && steps[1] == "entries" {
		path = strings.Join(steps[3:], ".")
	}
	key.reveal = slices.ContainsFunc(owned, func(own string) bool { return strings.HasPrefix(path+".", own+".") })
	s.views.mu.Lock()
	defer s.views.mu.Unlock()
	view, known := s.views.known[key]
	if !known {
		if view = s.view(steps, key.reveal); len(s.views.known) < maxViews {
			s.views.known[key] = view
		}
	}
	return bytes.Clone(view)
}

func (s *Settings) view(steps []string, reveal bool) json.RawMessage {
	found := find(reflect.ValueOf(&s.Plan.Config).Elem(), steps)
	if found == nil {
		return nil
	}
	return expandJSON(found, func(name string) string {
		if s.secret[name] && !reveal {
			return "${" + name + "}"
		}
		return s.value(name)
	})
}
