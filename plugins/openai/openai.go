// Package openai speaks OpenAI's Chat Completions, Responses and Embeddings
// protocols, and tolerates the ways in which compatible servers depart from them.
package openai

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/http"
	"slices"

	"github.com/openclaw-go/openclaw/plugins/internal/modelapi"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Register offers both protocols.
func Register(api *plugin.API) error {
	c := client{http: api.HTTP}
	api.Provider(plugin.Provider{ID: "openai-completions", Complete: c.chat, Embed: c.embed})
	api.Provider(plugin.Provider{ID: "openai-responses", Complete: c.respond, Embed: c.embed})
	return nil
}

type client struct{ http *http.Client }

type embedding struct {
	Index     int
	Embedding []float32
}

func (c client) embed(ctx context.Context, model plugin.Model, texts []string) ([][]float32, error) {
	return modelapi.Embed(model, texts, func(batch []string) ([][]float32, error) {
		body := modelapi.Object{"model": model.ID, "input": batch}
		modelapi.ParamsOf(model).Copy(body, "dimensions")
		answer, err := modelapi.Fetch[struct{ Data []embedding }](ctx, modelapi.Call{Client: c.http, Model: model, Path: "/embeddings", Body: modelapi.Fixed(body)})
		slices.SortStableFunc(answer.Data, func(a, b embedding) int { return cmp.Compare(a.Index, b.Index) })
		vectors := make([][]float32, len(answer.Data))
		for i, item := range answer.Data {
			vectors[i] = item.Embedding
		}
		return vectors, err
	})
}

func dataURL(image plugin.Part) string {
	return "data:" + image.MIMEType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}

type cacheDetails struct {
	Read  int `json:"cached_tokens"`
	Write int `json:"cache_write_tokens"`
}

// usage takes the cached tokens out of the input, in which these protocols count them.
func (d cacheDetails) usage(input, output int) plugin.Usage {
	return plugin.Usage{Input: max(input-d.Read-d.Write, 0), Output: output, CacheRead: d.Read, CacheWrite: d.Write}
}
