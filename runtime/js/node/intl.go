package node

import (
	"context"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

func intlOps() engine.Ops { return engine.Ops{"intl.compare": engine.Pure(compareText)} }

// collator is the last one used, since comparisons come in runs. Only synchronous calls use it.
type collator struct {
	tag string
	*collate.Collator
}

// compareText takes a language tag, which holds the options too, and two strings.
func compareText(_ context.Context, host *engine.Host, in [3]string) (int, error) {
	last := engine.State[collator](host)
	if last.Collator == nil || last.tag != in[0] {
		*last = collator{in[0], collate.New(language.Make(in[0]))}
	}
	return last.CompareString(in[1], in[2]), nil
}
