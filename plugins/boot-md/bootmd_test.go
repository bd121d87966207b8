package bootmd

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/plugintest"
)

func TestEachWorkspaceBootsOnce(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"broken/BOOT.md/x": {}, "a/BOOT.md": {Data: []byte("Check the disks.\n")}, "blank/BOOT.md": {Data: []byte(" \n")}, "b/BOOT.md": {Data: []byte("Say hi.")},
	}); err != nil {
		t.Fatal(err)
	}
	agents := []plugin.Agent{}
	for i, workspace := range []string{"broken", "a", "a", "blank", "absent", "b"} {
		agents = append(agents, plugin.Agent{ID: fmt.Sprint("agent", i), Workspace: dir + "/" + workspace})
	}
	h := plugintest.Load(t, Register, plugintest.Options{Agents: agents})
	h.Hooks.Emit(t.Context(), plugin.HookEvent{Name: plugin.EventGatewayStartup, Time: time.UnixMilli(42)})
	h.Hooks.Emit(plugin.WithJoined(t.Context(), true), plugin.HookEvent{Name: plugin.EventGatewayStartup, Time: time.UnixMilli(43)})
	want := []plugin.Input{
		{AgentID: "agent1", SessionKey: "agent:agent1:boot:42", Text: instruction + "Check the disks."},
		{AgentID: "agent5", SessionKey: "agent:agent5:boot:42", Text: instruction + "Say hi."},
	}
	if got := h.Enqueued(); !slices.Equal(got, want) {
		t.Errorf("enqueued %+v", got)
	}
	if got := fmt.Sprint(h.HookErrors()); got != `[gateway:startup: BOOT.md of the agent "agent0": BOOT.md is not a regular file]` {
		t.Errorf("the errors are %s", got)
	}
}
