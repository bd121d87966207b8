package gateway_test

import (
	"strings"
	"testing"
)

func TestStatusDoesNotDenyThatOtherReplicasRun(t *testing.T) {
	inMemory(t, func(s site) {
		all := s.build(2, config(""))
		all[0].Start()
		_, output := all[1].Command("status")
		first, _, _ := strings.Cut(output, "\n")
		want(s.T, "the first line", first, "No replica runs on this state folder. To ask another, set OPENCLAW_STATE_DIR to its folder, or get its /readyz.")
	})
}
