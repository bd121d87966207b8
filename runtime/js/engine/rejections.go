package engine

import (
	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// rejections are the promises that were rejected in this turn of the loop and have no handler yet.
type rejections struct {
	order     []value
	unhandled map[value]string // The raw stack at the rejection, for a reason that has no stack of its own.
}

func (r *realm) trackRejections() {
	r.rejections.unhandled = map[value]string{}
	track := func(_ *libc.TLS, _ uintptr, promise, reason value, handled lib.TBOOL, _ uintptr) {
		if handled != 0 {
			r.forgetRejection(promise)
			return
		}
		stack := ""
		if lib.XJS_IsError(r.tls, r.ctx, reason) == 0 {
			stack = r.rawStack()
		}
		r.rejections.order = append(r.rejections.order, r.dup(promise))
		r.rejections.unhandled[promise] = stack
	}
	lib.XJS_SetHostPromiseRejectionTracker(r.tls, r.runtime, r.callback(track), 0)
}

func (r *realm) forgetRejection(promise value) {
	delete(r.rejections.unhandled, promise)
	// An await of a call that has just failed is the common case, and a long loop of those must not pile up.
	if last := len(r.rejections.order) - 1; last >= 0 && r.rejections.order[last] == promise {
		r.rejections.order = r.rejections.order[:last]
		r.free(promise)
	}
}

// reportRejections hands what is still unhandled to JavaScript, and reports whether it ran any.
func (r *realm) reportRejections(run func(hook string, args ...value)) (reported bool) {
	order := r.rejections.order
	r.rejections.order = nil
	for _, promise := range order {
		if stack, ok := r.rejections.unhandled[promise]; ok {
			delete(r.rejections.unhandled, promise)
			run("rejected", lib.XJS_PromiseResult(r.tls, r.ctx, promise), r.dup(promise), r.string(stack))
			reported = true
		}
		r.free(promise)
	}
	return reported
}
