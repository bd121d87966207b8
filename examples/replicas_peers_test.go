package examples

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Each replica calls the mocks under a path of its own, so they know who is calling.

// botServer is as much of Telegram as a polling bot needs.
type botServer struct {
	mu        sync.Mutex
	updates   []string
	confirmed int
	// polling counts each replica's open polls, and holders lists who polled, in turn.
	polling  map[string]int
	holders  []string
	overlaps int
	replies  map[string][]string
}

func (b *botServer) write(chat, text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.updates = append(b.updates, fmt.Sprintf(`{"update_id":%d,"message":{"message_id":%[1]d,"date":%d,"text":%q,"from":{"id":%s,"first_name":"A"},"chat":{"id":%[4]s,"type":"private"}}}`,
		len(b.updates)+1, time.Now().Unix(), text, chat))
}

func (b *botServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var call struct {
		Offset int
		Chat   json.Number `json:"chat_id"`
		Text   string
	}
	// Only once the body has been read does the context end with the connection.
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, &call)
	result := "true"
	switch r.PathValue("method") {
	case "getMe":
		result = `{"id":7,"username":"testbot"}`
	case "getUpdates":
		result = "[" + strings.Join(b.poll(r, call.Offset), ",") + "]"
	case "sendMessage":
		b.mu.Lock()
		b.replies[call.Chat.String()] = append(b.replies[call.Chat.String()], tagOf(call.Text))
		b.mu.Unlock()
		result = `{"message_id":1}`
	}
	fmt.Fprintf(w, `{"ok":true,"result":%s}`, result)
}

func (b *botServer) poll(r *http.Request, offset int) []string {
	replica := r.PathValue("replica")
	b.mu.Lock()
	defer b.mu.Unlock()
	for other, open := range b.polling {
		if other != replica && open > 0 {
			b.overlaps++
		}
	}
	b.polling[replica]++
	defer func() { b.polling[replica]-- }()
	b.holders, b.confirmed = slices.Compact(append(b.holders, replica)), max(b.confirmed, offset-1)
	for began := time.Now(); b.confirmed == len(b.updates) && r.Context().Err() == nil && time.Since(began) < 10*time.Second; {
		b.mu.Unlock()
		time.Sleep(5 * time.Millisecond)
		b.mu.Lock()
	}
	return slices.Clone(b.updates[b.confirmed:])
}

// holder returns the replica that polled last, or -1.
func (b *botServer) holder() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.holders) == 0 {
		return -1
	}
	number, _ := strconv.Atoi(b.holders[len(b.holders)-1])
	return number
}

func (b *botServer) sent(chat string) []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.replies[chat])
}

// countingModel answers with the message's tag, and can keep one replica waiting.
type countingModel struct {
	mu sync.Mutex
	// asked lists the replicas that asked about each tag.
	asked map[string][]string
	// stalled is the replica that gets no answer, and caught the tags that it asked about.
	stalled string
	caught  []string
}

func (m *countingModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request modelRequest
	if body, _ := io.ReadAll(r.Body); json.Unmarshal(body, &request) != nil {
		return
	}
	replica, tag := r.PathValue("replica"), tagOf(request.prompt())
	m.mu.Lock()
	m.asked[tag] = append(m.asked[tag], replica)
	stalls := replica == m.stalled
	if stalls {
		m.caught = append(m.caught, tag)
	}
	m.mu.Unlock()
	if stalls {
		<-r.Context().Done()
		return
	}
	time.Sleep(10 * time.Millisecond)
	modelWriter{w, r.Context()}.say(tag)
}

// look runs a function that reads or changes the model's fields.
func (m *countingModel) look(at func() bool) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return at()
}
