// Package google speaks the Gemini API's generateContent and embedding protocols.
package google

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/openclaw-go/openclaw/plugins/internal/modelapi"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Register offers the protocol.
func Register(api *plugin.API) error {
	c := client{http: api.HTTP}
	api.Provider(plugin.Provider{ID: "google-generative-ai", Complete: c.complete, Embed: c.embed})
	return nil
}

type client struct{ http *http.Client }

type declaration struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// The older field, parameters, takes only a subset of OpenAPI, without $ref, const or additionalProperties.
	Schema json.RawMessage `json:"parametersJsonSchema"`
}

func modelName(model plugin.Model) string { return strings.TrimPrefix(model.ID, "models/") }

func (c client) call(model plugin.Model, method string, body func() modelapi.Object) modelapi.Call {
	return modelapi.Call{
		Client: c.http, Model: model, KeyHeader: "X-Goog-Api-Key", Body: body,
		Version: "/v1beta", Path: "/models/" + url.PathEscape(modelName(model)) + ":" + method,
	}
}

func (c client) complete(ctx context.Context, request plugin.ModelRequest, stream func(plugin.Delta)) (plugin.Message, error) {
	call := c.call(request.Model, "streamGenerateContent", func() modelapi.Object { return requestBody(request) })
	call.Query = "alt=sse"
	decoder := &decoder{Reply: modelapi.Reply{Stream: stream}}
	if err := call.Stream(ctx, decoder); err != nil {
		return plugin.Message{}, err
	}
	return decoder.Message(request.Model)
}

func requestBody(request plugin.ModelRequest) modelapi.Object {
	params := modelapi.ParamsOf(request.Model)
	maxTokens := params.MaxTokens(request.Model)
	config := modelapi.Object{"maxOutputTokens": maxTokens}
	params.Copy(config, "temperature", "topP", "topK", "seed", "presencePenalty", "frequencyPenalty")
	params.CopyStop(config, "stopSequences")
	if thinking := thinkingConfig(request.Model, params.Thinking(request), maxTokens); thinking != nil {
		config["thinkingConfig"] = thinking
	}
	body := modelapi.Object{"contents": contents(request), "generationConfig": config}
	if request.System != "" {
		body["systemInstruction"] = content{Parts: []part{{Text: request.System}}}
	}
	if modelapi.OffersTools(request) {
		declarations := make([]declaration, len(request.Tools))
		for i, tool := range request.Tools {
			declarations[i] = declaration{Name: tool.Name, Description: tool.Description, Schema: modelapi.Schema(tool)}
		}
		body["tools"] = []modelapi.Object{{"functionDeclarations": declarations}}
	}
	params.Copy(body, "safetySettings", "cachedContent")
	return params.Override(body)
}

// generation is 205 for Gemini 2.5, and 0 for another family. An alias such as gemini-flash-latest counts as recent.
func generation(model plugin.Model) int {
	version := modelapi.Generation(model.ID, "gemini")
	if version == 0 && strings.HasPrefix(modelName(model), "gemini") && strings.HasSuffix(model.ID, "-latest") {
		return 301
	}
	return version
}

// thinkingConfig gives Gemini 2.5 a budget and later models a level. Only 2.5 Flash can stop thinking.
func thinkingConfig(model plugin.Model, level string, maxTokens int) modelapi.Object {
	const leastForPro, leastForAll, dynamic = 128, 512, -1
	version, pro := generation(model), strings.Contains(model.ID, "-pro")
	switch {
	case level == "" || version < 205:
		return nil
	case level == "off" && version >= 300:
		return modelapi.Object{"thinkingLevel": "LOW"}
	case level == "off" && pro:
		return modelapi.Object{"thinkingBudget": leastForPro}
	case level == "off":
		return modelapi.Object{"thinkingBudget": 0}
	}
	config := modelapi.Object{"includeThoughts": true}
	switch {
	case version < 300 && level == "adaptive":
		config["thinkingBudget"] = dynamic
	case version < 300:
		config["thinkingBudget"] = max(modelapi.Budget(level, maxTokens), leastForAll)
	case version == 300 && pro && level == "medium":
		config["thinkingLevel"] = "HIGH"
	case level != "adaptive":
		config["thinkingLevel"] = strings.ToUpper(modelapi.Effort(level))
	}
	return config
}

func (c client) embed(ctx context.Context, model plugin.Model, texts []string) ([][]float32, error) {
	return modelapi.Embed(model, texts, func(batch []string) ([][]float32, error) {
		dimensions := modelapi.ParamsOf(model).Get("dimensions")
		requests := make([]modelapi.Object, len(batch))
		for i, text := range batch {
			requests[i] = modelapi.Object{"model": "models/" + modelName(model), "content": content{Parts: []part{{Text: text}}}}
			if dimensions != nil {
				requests[i]["outputDimensionality"] = dimensions
			}
		}
		type embeddings struct{ Embeddings []struct{ Values []float32 } }
		answer, err := modelapi.Fetch[embeddings](ctx, c.call(model, "batchEmbedContents", modelapi.Fixed(modelapi.Object{"requests": requests})))
		var vectors [][]float32
		for _, embedding := range answer.Embeddings {
			vectors = append(vectors, embedding.Values)
		}
		return vectors, err
	})
}
