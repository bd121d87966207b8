package anthropic

import (
	"strings"

	"github.com/openclaw-go/openclaw/plugins/internal/modelapi"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const leastBudget = 1024

// generation is 406 for Claude 4.6, and 0 for another maker's model.
func generation(model plugin.Model) int {
	if strings.Contains(model.ID, "mythos-preview") {
		return 407
	}
	return modelapi.Generation(model.ID, "claude")
}

func alwaysThinks(model plugin.Model) bool {
	return generation(model) >= 505 || strings.Contains(model.ID, "fable") || strings.Contains(model.ID, "mythos")
}

func wantsThinking(model plugin.Model, level string) bool {
	return alwaysThinks(model) || level != "" && level != "off"
}

// bindsThinking is true for models that tie thinking to all that came before it, on Anthropic's own server, which can drop what no longer fits.
func bindsThinking(model plugin.Model, level string) bool {
	return wantsThinking(model, level) && generation(model) >= 501 && strings.HasPrefix(model.BaseURL+"/", "https://api.anthropic.com/") && !setsBeta(model)
}

// turnAllowsBudget is false in the middle of a turn that began without thinking, as after a fallback.
func turnAllowsBudget(history []plugin.Message) bool {
	turn := history[modelapi.TurnStart(history):]
	return len(turn) == 0 || turn[0].Content[0].Type == plugin.PartThinking
}

// addThinking reports whether it turned thinking on. Claude takes a budget up to 4.5, and an effort from 4.6.
func addThinking(body modelapi.Object, model plugin.Model, level string, maxTokens int, budgetAllowed bool) bool {
	version := generation(model)
	if level == "off" && alwaysThinks(model) {
		level = "low"
	}
	switch budget := modelapi.Budget(level, maxTokens); {
	case level == "off" && version >= 500:
		body["thinking"] = modelapi.Object{"type": "disabled"}
	case !wantsThinking(model, level):
	case version >= 406:
		addAdaptive(body, model, level, version)
		return true
	case budgetAllowed && budget >= leastBudget && (version >= 307 || model.Reasoning):
		body["thinking"] = modelapi.Object{"type": "enabled", "budget_tokens": budget}
		return true
	}
	return false
}

func addAdaptive(body modelapi.Object, model plugin.Model, level string, version int) {
	thinking := modelapi.Object{"type": "adaptive"}
	body["thinking"] = thinking
	if bindsThinking(model, level) {
		thinking["block_binding"] = modelapi.Object{"prefix_mismatch_behavior": "drop_block"}
	}
	effort := modelapi.Effort(level)
	if level == "xhigh" && version >= 407 {
		effort = "xhigh"
	} else if level == "max" || level == "ultra" {
		effort = "max"
	}
	if effort != "" {
		body["output_config"] = modelapi.Object{"effort": effort}
	}
}

// setsBeta reports whether the config has its own beta header, which would replace ours.
func setsBeta(model plugin.Model) bool {
	for name := range model.Headers {
		if strings.EqualFold(name, "Anthropic-Beta") {
			return true
		}
	}
	return false
}
