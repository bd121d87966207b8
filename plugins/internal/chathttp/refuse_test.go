package chathttp

import (
	"fmt"
	"io"
	"net/http/httptest"
	"testing"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

func TestAMessageThatIsNotStoredIsAskedForAgain(t *testing.T) {
	for cause, want := range map[error]string{fmt.Errorf("receiving: %w", plugin.ErrBusy): "429 5", io.ErrShortWrite: "503 5"} {
		answer := httptest.NewRecorder()
		Answer(answer, NotStored(cause))
		if got := fmt.Sprint(answer.Code, " ", answer.Header().Get("Retry-After")); got != want {
			t.Errorf("for %v: got %s, want %s", cause, got, want)
		}
	}
}
