package bridge

import "github.com/openclaw-go/openclaw/runtime/plugin"

func promptFacts(e plugin.PromptEvent) facts {
	return facts{Scope: scopeOf(e.Scope), Text: e.Prompt, Messages: e.Messages}
}

func replyFacts(e plugin.ReplyEvent) facts { return facts{Scope: scopeOf(e.Scope), Text: e.Prompt} }

func agentEndFacts(e plugin.AgentEndEvent) facts {
	return facts{Scope: scopeOf(e.Scope), Messages: e.Messages, Error: errorText(e.Err), DurationMs: e.Duration.Milliseconds()}
}

func llmInputFacts(e plugin.LLMInputEvent) facts {
	return facts{Scope: scopeOf(e.Scope), Provider: e.Provider, Model: e.Model, System: e.SystemPrompt, Messages: e.Messages}
}

func llmOutputFacts(e plugin.LLMOutputEvent) facts {
	return facts{Scope: scopeOf(e.Scope), Provider: e.Message.Provider, Model: e.Message.Model, Message: &e.Message}
}

func modelCallFacts(e plugin.ModelCallEvent) facts {
	return facts{Scope: scopeOf(e.Scope), Provider: e.Provider, Model: e.Model, Usage: e.Usage, DurationMs: e.Duration.Milliseconds(), Error: errorText(e.Err)}
}

func compactionFacts(e plugin.CompactionEvent) facts {
	return facts{Scope: scopeOf(e.Scope), MessageCount: e.MessageCount, TokenCount: e.TokenCount, CompactedCount: e.CompactedCount}
}

func subagentFacts(e plugin.SubagentEvent) facts {
	return facts{Scope: scopeOf(e.Scope), Previous: e.ParentKey, Name: e.Label, Error: errorText(e.Err)}
}

func toolDoneFacts(e plugin.ToolDoneEvent) facts {
	f := facts{Scope: scopeOf(e.Scope), Name: e.ToolName, ID: e.ToolCallID, Params: e.Params, Result: &e.Result, DurationMs: e.Duration.Milliseconds()}
	if e.Result.IsError {
		f.Error = e.Result.Text()
	}
	return f
}

func persistFacts(e plugin.ToolResultEvent) facts {
	return facts{Scope: scopeOf(e.Scope), Name: e.Message.ToolName, ID: e.Message.ToolCallID, Message: &e.Message}
}

func receivedFacts(e plugin.MessageReceivedEvent) facts {
	return facts{Scope: scope{SessionKey: e.SessionKey, Chat: e.Chat, Sender: e.Sender}, Text: e.Content, Time: e.Time.UnixMilli()}
}

func sendingFacts(e plugin.MessageSendingEvent) facts {
	return facts{Scope: scope{Chat: e.Chat}, Text: e.Content}
}

func sentFacts(e plugin.MessageSentEvent) facts {
	return facts{Scope: scope{Chat: e.Chat}, Text: e.Content, Error: errorText(e.Err)}
}

func resetFacts(e plugin.ResetEvent) facts {
	return facts{Scope: scopeOf(e.Scope), Reason: e.Reason, Messages: e.Messages}
}

func sessionFacts(e plugin.SessionEvent) facts {
	return facts{Scope: scopeOf(e.Scope), Previous: e.ResumedFrom, Reason: e.Reason, MessageCount: e.MessageCount, DurationMs: e.Duration.Milliseconds()}
}

func gatewayFacts(e plugin.GatewayEvent) facts { return facts{Port: e.Port, Reason: e.Reason} }
