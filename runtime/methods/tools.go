package methods

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/httpapi"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/rpc"
	"github.com/openclaw-go/openclaw/runtime/session"
	"github.com/openclaw-go/openclaw/runtime/toolbox"
)

// directlyDenied are the tools that run programs or steer the gateway. They need gateway.tools.allow to be called without a model.
const directlyDenied = "exec process spawn shell fs_write fs_delete fs_move apply_patch sessions_spawn sessions_send cron gateway nodes"

const maxInvokeBytes = 2 << 20

type toolList struct {
	AgentID string      `json:"agentId"`
	Groups  []toolGroup `json:"groups"`
}

type toolGroup struct {
	toolEntry
	Tools []toolEntry `json:"tools"`
}

type toolEntry struct {
	ID          string `json:"id"`
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
	Source      string `json:"source"`
	PluginID    string `json:"pluginId,omitempty"`
}

func sourceOf(facts plan.Tool) string {
	if facts.Core {
		return "core"
	}
	return "plugin"
}

func (l *toolList) add(facts plan.Tool, name, description string) {
	group := toolEntry{ID: "core", Label: "Built in", Source: sourceOf(facts)}
	if !facts.Core {
		group.ID, group.Label, group.PluginID = "plugin:"+facts.Plugin, facts.Plugin, facts.Plugin
	}
	i := slices.IndexFunc(l.Groups, func(g toolGroup) bool { return g.ID == group.ID })
	if i < 0 {
		i, l.Groups = len(l.Groups), append(l.Groups, toolGroup{toolEntry: group})
	}
	l.Groups[i].Tools = append(l.Groups[i].Tools, toolEntry{name, name, description, group.Source, group.PluginID})
}

// toolCatalog lists every linked tool, whatever the agent's policy.
func (s *Service) toolCatalog(_ context.Context, target Target) (toolList, error) {
	a, _, err := s.Roster.Session(target.AgentID, target.SessionKey)
	if err != nil {
		return toolList{}, err
	}
	descriptions := map[string]string{}
	for _, tool := range s.Registry.Tools {
		descriptions[tool.Name] = tool.Description
	}
	list := toolList{AgentID: a.ID, Groups: []toolGroup{}}
	for _, facts := range s.declaredTools() {
		list.add(facts, facts.Name, descriptions[facts.Name])
	}
	return list, nil
}

// effectiveTools lists what a run in the session would be offered.
func (s *Service) effectiveTools(ctx context.Context, target Target) (toolList, error) {
	a, key, err := s.Roster.Session(target.AgentID, target.SessionKey)
	if err != nil {
		return toolList{}, err
	}
	tools, model, err := s.Tools(ctx, key, "", Origin(rpc.CallerOf(ctx).Scopes))
	if err != nil {
		return toolList{}, err
	}
	list := toolList{AgentID: a.ID, Groups: []toolGroup{}}
	for _, spec := range tools.Offer(model) {
		list.add(tools.Facts(spec.Name), spec.Name, spec.Description)
	}
	return list, nil
}

type invocation struct {
	Target
	Name string `json:"name"`
	// Tool is another spelling of Name.
	Tool           string        `json:"tool"`
	Action         string        `json:"action"`
	Args           toolArguments `json:"args"`
	IdempotencyKey string        `json:"idempotencyKey"`

	accountID string
}

// toolArguments keeps an object as it was written, since a tool can see the order of its keys.
type toolArguments struct {
	members map[string]json.RawMessage
	text    json.RawMessage
}

func (a *toolArguments) UnmarshalJSON(data []byte) error {
	a.text = slices.Clone(data)
	return json.Unmarshal(data, &a.members)
}

// toolFailure is why an invocation gave no result.
type toolFailure struct {
	status int
	httpapi.Problem
}

func failed(status int, kind, message string) *toolFailure {
	return &toolFailure{status, httpapi.Problem{Type: kind, Message: message}}
}

func (s *Service) deniedDirectly(name string, owner bool) bool {
	names := func(entry string) bool {
		return plugin.MatchName(plan.CanonicalToolName(entry), plan.CanonicalToolName(name))
	}
	config := s.Settings.Config.Gateway.Tools
	lifted := owner && slices.ContainsFunc(config.Allow, names)
	return slices.ContainsFunc(config.Deny, names) || slices.ContainsFunc(strings.Fields(directlyDenied), names) && !lifted
}

func (s *Service) invoke(ctx context.Context, scopes rpc.Scopes, call invocation) (result plugin.ToolResult, source string, _ *toolFailure) {
	name, origin := cmp.Or(call.Name, call.Tool), Origin(scopes)
	_, key, err := s.Roster.Session(call.AgentID, call.SessionKey)
	if name == "" {
		err = errors.New("name the tool")
	}
	if err != nil {
		return result, "", failed(http.StatusBadRequest, "invalid_request", err.Error())
	}
	if s.deniedDirectly(name, origin.Owner) {
		return result, "", failed(http.StatusNotFound, "not_found", fmt.Sprintf("the tool %q is not available to direct calls; see gateway.tools", name))
	}
	tools, model, err := s.Tools(ctx, key, call.accountID, origin)
	if err != nil {
		return result, "", failed(http.StatusInternalServerError, "tool_error", err.Error())
	}
	result, err = tools.Call(ctx, model, plugin.Part{ID: cmp.Or(call.IdempotencyKey, session.NewID()), Name: name, Arguments: call.arguments(tools.Offer(model))})
	switch {
	case errors.Is(err, toolbox.ErrNotOffered):
		return result, "", failed(http.StatusNotFound, "not_found", result.Text())
	case errors.Is(err, toolbox.ErrBlocked):
		return result, "", failed(http.StatusForbidden, "tool_call_blocked", result.Text())
	case err != nil:
		return result, "", failed(http.StatusBadRequest, "tool_error", result.Text())
	case result.IsError:
		return result, "", failed(http.StatusInternalServerError, "tool_error", result.Text())
	}
	return result, sourceOf(tools.Facts(name)), nil
}

// arguments adds Action for a tool that takes one.
func (call invocation) arguments(offered []plugin.ToolSpec) json.RawMessage {
	args := map[string]json.RawMessage{}
	for _, spec := range offered {
		var parameters struct{ Properties map[string]json.RawMessage }
		if call.Action != "" && spec.Name == cmp.Or(call.Name, call.Tool) && json.Unmarshal(spec.Parameters, &parameters) == nil && parameters.Properties["action"] != nil {
			args["action"] = rpc.Encode(call.Action)
		}
	}
	if len(args) == 0 && len(call.Args.members) > 0 {
		return call.Args.text
	}
	maps.Copy(args, call.Args.members)
	return rpc.Encode(args)
}

type invoked struct {
	OK       bool               `json:"ok"`
	ToolName string             `json:"toolName"`
	Output   *plugin.ToolResult `json:"output,omitempty"`
	Source   string             `json:"source,omitempty"`
	Error    *rpc.Error         `json:"error,omitempty"`
}

func (s *Service) invokeTool(ctx context.Context, call invocation) (invoked, error) {
	result, source, failure := s.invoke(ctx, rpc.CallerOf(ctx).Scopes, call)
	answer := invoked{ToolName: cmp.Or(call.Name, call.Tool)}
	if failure != nil {
		codes := map[int]string{http.StatusNotFound: "not_found", http.StatusForbidden: "forbidden", http.StatusBadRequest: "validation_error"}
		answer.Error = &rpc.Error{Code: cmp.Or(codes[failure.status], "internal_error"), Message: failure.Message}
		return answer, nil
	}
	answer.OK, answer.Output, answer.Source = true, &result, source
	return answer, nil
}

type invokeResponse struct {
	OK     bool               `json:"ok"`
	Result *plugin.ToolResult `json:"result,omitempty"`
	Error  *httpapi.Problem   `json:"error,omitempty"`
}

// InvokeRoute serves /tools/invoke.
func (s *Service) InvokeRoute() plugin.Route {
	return plugin.Route{Path: "/tools/invoke", Auth: plugin.AuthGateway, Handler: rpc.Needing(rpc.Write, func(w http.ResponseWriter, r *http.Request) {
		call, ok := httpapi.ReadJSON[invocation](w, r, maxInvokeBytes)
		if !ok {
			return
		}
		call.accountID = r.Header.Get("X-Openclaw-Account-Id")
		result, _, failure := s.invoke(r.Context(), rpc.ScopesOf(r), call)
		if failure != nil {
			httpapi.WriteJSON(w, failure.status, invokeResponse{Error: &failure.Problem})
			return
		}
		httpapi.WriteJSON(w, http.StatusOK, invokeResponse{OK: true, Result: &result})
	})}
}
